import { randomBytes } from 'node:crypto';
import type { Merchant, Refund, Transaction, TransactionState } from '../books.ts';
import type { Operation } from '../faults.ts';
import { isWalletCode } from '../wallet-key.ts';
import type { Answer, ApiRequest, Claim, Exchange, Json, Protocol, World } from './protocol.ts';
import { defaultLifetimeMs, isBetween, isHttpUrl, mac, signingSecret, str, toQuery } from './values.ts';

const resultCodes: Record<TransactionState, number> = {
  open: 1000,
  paid: 0,
  declined: 1006,
  cancelled: 1017,
  expired: 1005,
};

const messages: Record<number, string> = {
  0: 'Thành công.',
  10: 'Hệ thống đang được bảo trì.',
  13: 'Xác thực doanh nghiệp thất bại.',
  20: 'Yêu cầu sai định dạng.',
  22: 'Số tiền không hợp lệ.',
  40: 'Trùng requestId.',
  41: 'Trùng orderId.',
  42: 'Không tìm thấy orderId.',
  1000: 'Đang chờ người dùng xác nhận.',
  1005: 'Liên kết đã hết hạn.',
  1006: 'Người dùng đã từ chối.',
};

/** An authentic request, about to take effect. */
interface Context {
  merchant: Merchant;
  body: Json;
  approve: boolean;
  walletCode: string | null;
  world: World;
}

/** MoMo's field lists are all in alphabetical order, with `accessKey` among them. */
function signature(merchant: Merchant, secret: string, fields: Json, names: readonly string[]): string {
  const values: Json = { ...fields, accessKey: merchant.key('accessKey') };
  const pairs = ['accessKey', ...names].sort().map((name) => `${name}=${str(values[name])}`);
  return mac(256, secret, pairs, '&');
}

function outcome(resultCode: number): Json {
  return { resultCode, message: messages[resultCode] ?? 'Giao dịch thất bại.', responseTime: Date.now() };
}

function answer({ partnerCode, orderId, requestId }: Json, resultCode: number, details: Json = {}): Answer {
  const status = resultCode >= 10 && resultCode < 50 ? 400 : 200;
  return { status, json: { partnerCode, orderId, requestId, ...outcome(resultCode), ...details } };
}

/** The code that refuses a new order or refund, if any does. */
function refusal({ merchant, body }: Context, amountMax: number): number | undefined {
  const orderId = str(body.orderId);
  if (!/^[0-9A-Za-z]([-_.0-9A-Za-z]{0,48}[0-9A-Za-z])?$/.test(orderId)) return 20;
  if (!isBetween(body.amount, 1_000, amountMax)) return 22;
  return merchant.byTxnRef.has(orderId) || merchant.refunds.has(orderId) ? 41 : undefined;
}

function open({ merchant, body, world }: Context, oneTouch: boolean): Transaction {
  return world.books.open(merchant, {
    txnRef: str(body.orderId),
    amount: Number(body.amount),
    oneTouch,
    expiresAtMs: Date.now() + (Number(body.orderExpireTime) * 60_000 || defaultLifetimeMs),
    returnUrl: oneTouch ? null : str(body.redirectUrl),
    ipnUrl: isHttpUrl(body.ipnUrl) ? str(body.ipnUrl) : null,
    echo: { requestId: str(body.requestId), orderInfo: str(body.orderInfo), extraData: str(body.extraData) },
  });
}

function create(context: Context): Answer {
  const { body, approve, world } = context;
  const wellFormed = body.requestType === 'captureWallet' && isHttpUrl(body.ipnUrl) && isHttpUrl(body.redirectUrl);
  const refused = wellFormed ? refusal(context, 50_000_000) : 20;
  if (refused || !approve) return answer(body, refused ?? 10);
  const payUrl = world.pageUrl(open(context, false));
  return answer(body, 0, { amount: Number(body.amount), payUrl, qrCodeUrl: payUrl });
}

function charge(context: Context): Answer {
  const { body, approve, walletCode, world } = context;
  const refused = walletCode !== null && isWalletCode(walletCode) ? refusal(context, 5_000_000) : 20;
  if (refused) return answer(body, refused);
  const transaction = open(context, true);
  if (approve) world.books.takeMoney(transaction, transaction.order.amount);
  transaction.close(approve ? 'paid' : 'declined');
  const details = { amount: transaction.order.amount, transId: Number(transaction.id) };
  return { ...answer(body, resultCodes[transaction.state], details), notify: transaction };
}

function refundEntry({ ref, id, amount, state }: Refund): Json {
  return { orderId: ref, amount, resultCode: state === 'refunded' ? 0 : 1080, transId: Number(id) };
}

function query({ merchant, body, approve }: Context): Answer {
  const transaction = merchant.byTxnRef.get(str(body.orderId));
  if (!approve || !transaction) return answer(body, approve ? 42 : 10);
  return answer(body, resultCodes[transaction.state], {
    amount: transaction.charged || transaction.order.amount,
    transId: transaction.state === 'open' ? 0 : Number(transaction.id),
    payType: transaction.charged ? 'qr' : '',
    extraData: transaction.order.echo.extraData,
    refundTrans: transaction.refunds.map(refundEntry),
  });
}

function refund(context: Context): Answer {
  const { merchant, body, approve, world } = context;
  const refused = refusal(context, 50_000_000);
  const transaction = merchant.byId.get(str(body.transId));
  if (refused || !transaction?.charged) return answer(body, refused ?? 1088);
  if (Number(body.amount) > transaction.charged - transaction.refunded) return answer(body, 1081);
  const entry = refundEntry(world.books.refund(transaction, str(body.orderId), Number(body.amount), approve));
  return answer(body, Number(entry.resultCode), entry);
}

function refundQuery({ merchant, body, approve }: Context): Answer {
  const found = merchant.refunds.get(str(body.orderId));
  if (!approve || !found) return answer(body, approve ? 42 : 10);
  return answer(body, 0, { refundTrans: [refundEntry(found)] });
}

const orderNames = ['amount', 'extraData', 'orderInfo'];

/** `signs` lists what a call signs besides the keys and its two ids. */
const endpoints = new Map<string, { operation: Operation; signs: string[]; run(context: Context): Answer }>([
  ['create', { operation: 'create', signs: [...orderNames, 'ipnUrl', 'redirectUrl', 'requestType'], run: create }],
  ['pos', { operation: 'charge', signs: [...orderNames, 'paymentCode'], run: charge }],
  ['query', { operation: 'query', signs: [], run: query }],
  ['refund', { operation: 'refund', signs: ['amount', 'description', 'transId'], run: refund }],
  ['refund/query', { operation: 'refundQuery', signs: [], run: refundQuery }],
]);

function paymentRef(merchant: Merchant, operation: Operation, body: Json): string {
  if (operation === 'refund') return merchant.byId.get(str(body.transId))?.order.txnRef ?? '';
  return operation === 'refundQuery' ? (merchant.refunds.get(str(body.orderId))?.txnRef ?? '') : str(body.orderId);
}

function receive({ method, path, body }: ApiRequest, world: World): Exchange | Answer | null {
  const endpoint = endpoints.get(path.replace('/v2/gateway/api/', ''));
  if (method !== 'POST' || !endpoint) return null;
  const merchant = world.books.merchant('momo', str(body.partnerCode));
  if (!merchant) return answer(body, 13);
  const names = ['orderId', 'partnerCode', 'requestId', ...endpoint.signs];
  if (body.signature !== signature(merchant, merchant.key('secretKey'), body, names)) return answer(body, 20);

  const { operation } = endpoint;
  const requestId = str(body.requestId);
  const walletCode = operation === 'charge' ? world.walletKey.decrypt(str(body.paymentCode)) : null;
  const perform = (approve: boolean): Answer => {
    if (requestId === '' || requestId.length > 50) return answer(body, 20);
    if (merchant.requestIds.has(requestId)) return answer(body, 40);
    merchant.requestIds.add(requestId);
    return endpoint.run({ merchant, body, approve, walletCode, world });
  };
  return { merchant, operation, txnRef: paymentRef(merchant, operation, body), walletCode: walletCode ?? '', perform };
}

function result({ merchant, order, state }: Transaction, claim: Claim): Json {
  const failure = resultCodes[state === 'expired' ? state : 'declined'];
  const fields = {
    partnerCode: merchant.id,
    orderId: claim.txnRef,
    ...order.echo,
    amount: claim.amount,
    orderType: 'momo_wallet',
    transId: Number(claim.transactionId),
    payType: claim.success ? 'qr' : '',
    ...outcome(Number(claim.code ?? (claim.success ? 0 : failure))),
  };
  const secret = signingSecret(merchant.key('secretKey'), claim);
  return { ...fields, paymentOption: 'momo', signature: signature(merchant, secret, fields, Object.keys(fields)) };
}

export const momo: Protocol = {
  title: 'MoMo',
  credentialNames: ['partnerCode', 'accessKey', 'secretKey'],
  newMerchantId: () => `MOMO${randomBytes(6).toString('hex').toUpperCase()}`,
  oneTouch: true,
  partialTransfers: false,
  decline: (transaction) => transaction.close('declined'),
  notifiesFailure: () => true,
  receive,
  ipn: (transaction, claim) => ({ query: '', body: JSON.stringify(result(transaction, claim)) }),
  returnQuery: (transaction, claim) => toQuery(result(transaction, claim)),
};
