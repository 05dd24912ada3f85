import { randomBytes } from 'node:crypto';
import type { Books, Merchant, Transaction, TransactionState } from '../books.ts';
import type { Answer, ApiRequest, Claim, Exchange, Json, Protocol, World } from './protocol.ts';
import { compactClock, isBetween, isHttpUrl, mac, signingSecret, str, toQuery } from './values.ts';

export const vnpayPayPath = '/paymentv2/vpcpay.html';

const statuses: Record<TransactionState, string> = {
  open: '01',
  paid: '00',
  declined: '02',
  cancelled: '02',
  expired: '08',
};

function hashOfQuery(secret: string, query: URLSearchParams): string {
  const pairs = [...query]
    .filter(([name, value]) => /^vnp_(?!SecureHash)/.test(name) && value !== '')
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, value]) => `${name}=${encodeURIComponent(value).replaceAll('%20', '+')}`);
  return mac(512, secret, pairs, '&');
}

/** Epoch milliseconds, or NaN. */
function readClock(value: unknown): number {
  const iso = str(value).replace(/^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)$/, '$1-$2-$3T$4:$5:$6+07:00');
  return iso.includes('T') ? Date.parse(iso) : Number.NaN;
}

function isWellFormedLink(link: Record<string, string>): boolean {
  return (
    link.vnp_Version === '2.1.0' &&
    link.vnp_Command === 'pay' &&
    link.vnp_CurrCode === 'VND' &&
    ['vn', 'en'].includes(str(link.vnp_Locale)) &&
    /^[A-Za-z0-9-]{1,100}$/.test(str(link.vnp_TxnRef)) &&
    /^[\w .,:-]{1,255}$/.test(str(link.vnp_OrderInfo)) &&
    str(link.vnp_OrderType) !== '' &&
    str(link.vnp_IpAddr).length >= 7 &&
    isHttpUrl(link.vnp_ReturnUrl) &&
    readClock(link.vnp_CreateDate) <= readClock(link.vnp_ExpireDate)
  );
}

/** VNPay learns of a payment when its link is opened. Gives the transaction, or the error that its page shows. */
export function openVnpayLink(query: URLSearchParams, books: Books): Transaction | string {
  const link = Object.fromEntries(query);
  const merchant = books.merchant('vnpay', str(link.vnp_TmnCode));
  if (!merchant) return 'Không tìm thấy website · Unknown terminal';
  if (link.vnp_SecureHash !== hashOfQuery(merchant.key('hashSecret'), query)) return 'Sai chữ ký · Wrong signature';
  if (!isWellFormedLink(link)) return 'Dữ liệu không đúng định dạng · Malformed request';
  const amount = Number(link.vnp_Amount) / 100;
  if (!isBetween(amount, 5_000, 999_999_999)) return 'Số tiền không hợp lệ · Amount out of range';

  const known = merchant.byTxnRef.get(str(link.vnp_TxnRef));
  if (known) return known.order.echo.hash === link.vnp_SecureHash ? known : 'Trùng mã giao dịch · Duplicate reference';
  return books.open(merchant, {
    txnRef: str(link.vnp_TxnRef),
    amount,
    oneTouch: false,
    expiresAtMs: readClock(link.vnp_ExpireDate),
    returnUrl: str(link.vnp_ReturnUrl),
    ipnUrl: null,
    echo: { hash: str(link.vnp_SecureHash), createDate: str(link.vnp_CreateDate), info: str(link.vnp_OrderInfo) },
  });
}

function unsigned(code: string, message: string): Answer {
  return { status: 200, json: { vnp_ResponseCode: code, vnp_Message: message } };
}

interface Outcome {
  amount?: number;
  number?: string;
  type?: string;
  status?: string;
  info?: string;
}

function signed(merchant: Merchant, request: Json, code: string, message: string, outcome: Outcome = {}): Answer {
  // Written in the order in which it is signed. JSON leaves out what is undefined.
  const json = {
    vnp_ResponseId: randomBytes(16).toString('hex'),
    vnp_Command: request.vnp_Command,
    vnp_ResponseCode: code,
    vnp_Message: message,
    vnp_TmnCode: merchant.id,
    vnp_TxnRef: request.vnp_TxnRef,
    vnp_Amount: outcome.amount && String(outcome.amount * 100),
    vnp_BankCode: outcome.status && 'NCB',
    vnp_PayDate: outcome.status && compactClock(Date.now()),
    vnp_TransactionNo: outcome.number,
    vnp_TransactionType: outcome.type,
    vnp_TransactionStatus: outcome.status,
    vnp_OrderInfo: outcome.info,
  };
  const promotion = request.vnp_Command === 'querydr' ? ['', ''] : [];
  const hash = mac(512, merchant.key('hashSecret'), [...Object.values(json), ...promotion], '|');
  return { status: 200, json: { ...json, vnp_SecureHash: hash } };
}

function query(transaction: Transaction, request: Json, approve: boolean): Answer {
  if (!approve) return unsigned('94', 'Request is duplicated');
  return signed(transaction.merchant, request, '00', 'QueryDR Success', {
    amount: transaction.charged || transaction.order.amount,
    number: transaction.charged ? transaction.id : '0',
    type: '01',
    status: statuses[transaction.state],
    info: transaction.order.echo.info,
  });
}

function refund(transaction: Transaction, request: Json, approve: boolean, books: Books): Answer {
  const { merchant } = transaction;
  const type = str(request.vnp_TransactionType);
  const amount = Number(request.vnp_Amount) / 100;
  if (!['02', '03'].includes(type) || !request.vnp_CreateBy) return signed(merchant, request, '03', 'Invalid format');
  if (!['', '0', transaction.id].includes(str(request.vnp_TransactionNo))) return unsigned('91', 'Not found');
  if (transaction.charged === 0) return signed(merchant, request, '95', 'The payment was not successful');
  const least = type === '02' ? transaction.charged : 1;
  if (!isBetween(amount, least, transaction.charged - transaction.refunded)) {
    return signed(merchant, request, '93', 'Invalid refund amount');
  }
  const { id, state } = books.refund(transaction, str(request.vnp_RequestId), amount, approve);
  const status = state === 'refunded' ? '05' : '09';
  return signed(merchant, request, '00', 'Refund', {
    amount,
    number: id,
    type,
    status,
    info: str(request.vnp_OrderInfo),
  });
}

function receive({ method, path, body }: ApiRequest, { books }: World): Exchange | Answer | null {
  if (method !== 'POST' || path !== '/merchant_webapi/api/transaction') return null;
  const merchant = books.merchant('vnpay', str(body.vnp_TmnCode));
  if (!merchant) return unsigned('02', 'Invalid TmnCode');
  const isRefund = body.vnp_Command === 'refund';
  if (!isRefund && body.vnp_Command !== 'querydr') return unsigned('03', 'Invalid format');

  const subject = isRefund
    ? [body.vnp_TransactionType, body.vnp_TxnRef, body.vnp_Amount, body.vnp_TransactionNo]
    : [body.vnp_TxnRef];
  const parts = [
    ...[body.vnp_RequestId, body.vnp_Version, body.vnp_Command, body.vnp_TmnCode, ...subject, body.vnp_TransactionDate],
    ...(isRefund ? [body.vnp_CreateBy] : []),
    ...[body.vnp_CreateDate, body.vnp_IpAddr, body.vnp_OrderInfo],
  ];
  if (body.vnp_SecureHash !== mac(512, merchant.key('hashSecret'), parts, '|'))
    return unsigned('97', 'Invalid checksum');

  const txnRef = str(body.vnp_TxnRef);
  const requestId = str(body.vnp_RequestId);
  const perform = (approve: boolean): Answer => {
    if (!/^[A-Za-z0-9]{1,32}$/.test(requestId)) return signed(merchant, body, '03', 'Invalid format');
    if (merchant.requestIds.has(requestId)) return signed(merchant, body, '94', 'Request is duplicated');
    merchant.requestIds.add(requestId);
    const transaction = merchant.byTxnRef.get(txnRef);
    if (transaction?.order.echo.createDate !== str(body.vnp_TransactionDate)) return unsigned('91', 'Not found');
    return isRefund ? refund(transaction, body, approve, books) : query(transaction, body, approve);
  };
  return { merchant, operation: isRefund ? 'refund' : 'query', txnRef, perform };
}

function result(transaction: Transaction, claim: Claim): URLSearchParams {
  const expired = transaction.state === 'expired';
  const code = claim.code ?? (claim.success ? '00' : expired ? '11' : '24');
  const fields = toQuery({
    vnp_Amount: claim.amount * 100,
    vnp_BankCode: claim.success ? 'NCB' : 'VNPAY',
    ...(claim.success && { vnp_BankTranNo: `VNP${claim.transactionId}` }),
    vnp_CardType: 'QRCODE',
    vnp_OrderInfo: transaction.order.echo.info,
    vnp_PayDate: compactClock(Date.now()),
    vnp_ResponseCode: code,
    vnp_TmnCode: transaction.merchant.id,
    vnp_TransactionNo: claim.success ? claim.transactionId : '0',
    vnp_TransactionStatus: ['00', '07'].includes(code) ? code : expired ? '08' : '02',
    vnp_TxnRef: claim.txnRef,
  });
  fields.set('vnp_SecureHash', hashOfQuery(signingSecret(transaction.merchant.key('hashSecret'), claim), fields));
  return fields;
}

export const vnpay: Protocol = {
  title: 'VNPay',
  credentialNames: ['tmnCode', 'hashSecret'],
  newMerchantId: () => randomBytes(4).toString('hex').toUpperCase(),
  oneTouch: false,
  partialTransfers: false,
  decline: (transaction) => transaction.close('declined'),
  notifiesFailure: () => true,
  receive,
  ipn: (transaction, claim) => ({ query: result(transaction, claim).toString(), body: '' }),
  returnQuery: result,
};
