import { randomUUID } from 'node:crypto';
import type { Merchant, Transaction, TransactionState } from '../books.ts';
import type { Answer, ApiRequest, Claim, Exchange, Ipn, Json, Protocol, World } from './protocol.ts';
import { defaultLifetimeMs, isBetween, isHttpUrl, mac, signingSecret, str, toQuery, wallClock } from './values.ts';

const accountNumber = '0000000000';

const statuses: Record<TransactionState, string> = {
  open: 'PENDING',
  paid: 'PAID',
  declined: 'CANCELLED',
  cancelled: 'CANCELLED',
  expired: 'EXPIRED',
};

function signature(secret: string, data: Json): string {
  const pairs = Object.keys(data)
    .sort()
    .map((name) => {
      const value = data[name];
      // A list of keys makes JSON.stringify write them in that order.
      return `${name}=${Array.isArray(value) ? JSON.stringify(value, Object.keys(value[0] ?? {}).sort()) : str(value)}`;
    });
  return mac(256, secret, pairs, '&');
}

function success(merchant: Merchant, data: Json): Answer {
  const json = { code: '00', desc: 'success', data, signature: signature(merchant.key('checksumKey'), data) };
  return { status: 200, json };
}

/** payOS refuses with HTTP 200 unless it says otherwise. */
function refusal(code: string, desc: string, status = 200): Answer {
  return { status, json: { code, desc, data: null } };
}

const busy = refusal('429', 'Quá nhiều yêu cầu', 429);

function statusOf(transaction: Transaction): string {
  return transaction.state === 'open' && transaction.charged > 0 ? 'UNDERPAID' : statuses[transaction.state];
}

function describe(transaction: Transaction): Answer {
  const { order, charged } = transaction;
  const createdAt = `${wallClock(transaction.createdAt).replace(' ', 'T')}+07:00`;
  return success(transaction.merchant, {
    id: transaction.pageId,
    orderCode: Number(order.txnRef),
    amount: order.amount,
    amountPaid: charged,
    amountRemaining: Math.max(0, order.amount - charged),
    status: statusOf(transaction),
    createdAt,
    transactions: transaction.transfers.map(({ id, amount }) => ({
      reference: id,
      amount,
      accountNumber,
      description: order.echo.description,
      transactionDateTime: createdAt,
      counterAccountName: 'NGUYỄN VĂN A',
      virtualAccountNumber: null,
    })),
    canceledAt: null,
    cancellationReason: null,
  });
}

function create(merchant: Merchant, body: Json, world: World): Answer {
  const description = str(body.description);
  const wellFormed =
    [body.orderCode, body.amount].every((value) => Number.isSafeInteger(value) && Number(value) > 0) &&
    isBetween(description.length, 1, 9) &&
    isBetween(body.expiredAt ?? 2 ** 31 - 1, Math.floor(Date.now() / 1000), 2 ** 31 - 1) &&
    [body.returnUrl, body.cancelUrl].every(isHttpUrl);
  if (!wellFormed) return refusal('20', 'Thông tin truyền lên không đúng');
  if (merchant.byTxnRef.has(str(body.orderCode))) return refusal('231', 'Đơn thanh toán đã tồn tại');

  const transaction = world.books.open(merchant, {
    txnRef: str(body.orderCode),
    amount: Number(body.amount),
    oneTouch: false,
    expiresAtMs: Number(body.expiredAt) * 1000 || Date.now() + defaultLifetimeMs,
    returnUrl: str(body.returnUrl),
    ipnUrl: null,
    echo: { description },
  });
  const page = world.pageUrl(transaction);
  return success(merchant, {
    bin: '000000',
    accountNumber,
    accountName: 'SIMULATOR',
    amount: body.amount,
    description,
    orderCode: body.orderCode,
    currency: 'VND',
    paymentLinkId: transaction.pageId,
    status: 'PENDING',
    expiredAt: body.expiredAt ?? null,
    checkoutUrl: page,
    qrCode: page,
  });
}

function webhook(secret: string, transfer: Json): Ipn {
  const data = {
    accountNumber,
    transactionDateTime: wallClock(Date.now()),
    currency: 'VND',
    code: '00',
    desc: 'Thành công',
    counterAccountName: null,
    virtualAccountNumber: '',
    ...transfer,
  };
  const body = { code: data.code, desc: data.desc, success: data.code === '00', data };
  return { query: '', body: JSON.stringify({ ...body, signature: signature(secret, data) }) };
}

async function confirmWebhook(merchant: Merchant, webhookUrl: string, world: World): Promise<Answer> {
  const sample = { orderCode: 123, amount: 3000, description: 'VQRIO123', reference: 'TF0', paymentLinkId: '0' };
  const status = isHttpUrl(webhookUrl) && (await world.probe(webhookUrl, webhook(merchant.key('checksumKey'), sample)));
  if (!isBetween(status, 200, 299)) return refusal('20', 'Webhook url không hợp lệ', 400);
  merchant.ipnUrl = webhookUrl;
  return success(merchant, { webhookUrl, accountNumber, accountName: 'SIMULATOR' });
}

function receive(
  { method, path, headers, body }: ApiRequest,
  world: World,
): Exchange | Answer | Promise<Answer> | null {
  const route = `${method} ${path}`;
  const id = /^(?:GET \/v2\/payment-requests\/(\w+)|POST \/v2\/payment-requests\/(\w+)\/cancel)$/.exec(route);
  if (!id && route !== 'POST /v2/payment-requests' && route !== 'POST /confirm-webhook') return null;
  const merchant = world.books.merchant('payos', str(headers['x-client-id']));
  if (!merchant || headers['x-api-key'] !== merchant.key('apiKey')) return refusal('401', 'Unauthorized', 401);
  if (path === '/confirm-webhook') return confirmWebhook(merchant, str(body.webhookUrl), world);

  if (!id) {
    const { amount, cancelUrl, description, orderCode, returnUrl } = body;
    const expected = signature(merchant.key('checksumKey'), { amount, cancelUrl, description, orderCode, returnUrl });
    if (body.signature !== expected) return refusal('20', 'Mã kiểm tra không hợp lệ');
    const perform = (approve: boolean): Answer => (approve ? create(merchant, body, world) : busy);
    return { merchant, operation: 'create', txnRef: str(orderCode), perform };
  }

  const name = str(id[1] ?? id[2]);
  const txnRef = world.books.byPageId.get(name)?.order.txnRef ?? name;
  const operation = method === 'GET' ? 'query' : 'cancel';
  const perform = (approve: boolean): Answer => {
    const transaction = merchant.byTxnRef.get(txnRef);
    if (!approve) return busy;
    if (!transaction) return refusal('101', 'Mã thanh toán không tồn tại');
    if (operation === 'cancel') {
      if (transaction.state !== 'open') return refusal('20', 'Không thể hủy đơn thanh toán');
      transaction.close('cancelled');
    }
    return describe(transaction);
  };
  return { merchant, operation, txnRef, perform };
}

function ipn({ merchant, order, pageId }: Transaction, claim: Claim): Ipn {
  return webhook(signingSecret(merchant.key('checksumKey'), claim), {
    orderCode: /^\d+$/.test(claim.txnRef) ? Number(claim.txnRef) : claim.txnRef,
    amount: claim.amount,
    description: order.echo.description,
    reference: claim.transactionId,
    paymentLinkId: pageId,
    code: claim.code ?? (claim.success ? '00' : '01'),
  });
}

export const payos: Protocol = {
  title: 'payOS',
  credentialNames: ['clientId', 'apiKey', 'checksumKey'],
  newMerchantId: () => randomUUID(),
  oneTouch: false,
  partialTransfers: true,
  decline: (transaction) => transaction.close('declined'),
  notifiesFailure: () => false,
  receive,
  ipn,
  returnQuery: (transaction, claim) => {
    const status = statusOf(transaction);
    return toQuery({
      code: '00',
      id: transaction.pageId,
      cancel: status === 'CANCELLED',
      status,
      orderCode: claim.txnRef,
    });
  },
};
