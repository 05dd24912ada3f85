import { randomInt } from 'node:crypto';
import type { Merchant, Transaction } from '../books.ts';
import type { Operation } from '../faults.ts';
import { isWalletCode } from '../wallet-key.ts';
import type { Answer, ApiRequest, Claim, Exchange, Ipn, Json, Protocol, World } from './protocol.ts';
import {
  clockSkewMs,
  compactClock,
  defaultLifetimeMs,
  isBetween,
  isHttpUrl,
  mac,
  parseJson,
  signingSecret,
  str,
  toQuery,
} from './values.ts';

/** An authentic request, about to take effect. */
interface Context {
  merchant: Merchant;
  body: Json;
  approve: boolean;
  walletCode: string;
  world: World;
}

function answer(code: 1 | 2 | 3, subCode: number, details: Json = {}): Answer {
  const message = { 1: 'Giao dịch thành công', 2: 'Giao dịch thất bại', 3: 'Giao dịch đang xử lý' }[code];
  const json = { return_code: code, return_message: message, sub_return_code: subCode, sub_return_message: message };
  return { status: 200, json: { ...json, ...details } };
}

function failure(subCode: number): Answer {
  return answer(2, subCode);
}

function isRecent(epochMs: unknown): boolean {
  return isBetween(epochMs, Date.now() - clockSkewMs, Date.now() + clockSkewMs);
}

/** Whether an id starts with the date in Vietnam. One made just before midnight is still good just after it. */
function isOfToday(id: string): boolean {
  return [0, clockSkewMs].some((age) => id.startsWith(`${compactClock(Date.now() - age).slice(2, 8)}_`));
}

/** The sub-code that refuses a new order, if any does. */
function refusal({ merchant, body }: Context): number | undefined {
  const txnRef = str(body.app_trans_id);
  const wellFormed =
    isOfToday(txnRef) &&
    txnRef.length <= 40 &&
    str(body.app_user) !== '' &&
    isRecent(body.app_time) &&
    isBetween(body.amount, 1, Number.MAX_SAFE_INTEGER) &&
    isBetween(body.expire_duration_seconds ?? 300, 300, 2_592_000) &&
    Array.isArray(parseJson(str(body.item))) &&
    parseJson(str(body.embed_data)) instanceof Object;
  if (!wellFormed) return -401;
  return merchant.byTxnRef.has(txnRef) ? -68 : undefined;
}

function open({ merchant, body, world }: Context, oneTouch: boolean): Transaction {
  const { redirecturl } = parseJson(str(body.embed_data)) as Json;
  return world.books.open(merchant, {
    txnRef: str(body.app_trans_id),
    amount: Number(body.amount),
    oneTouch,
    expiresAtMs: Date.now() + (Number(body.expire_duration_seconds) * 1000 || defaultLifetimeMs),
    returnUrl: isHttpUrl(redirecturl) ? str(redirecturl) : null,
    ipnUrl: isHttpUrl(body.callback_url) ? str(body.callback_url) : null,
    echo: Object.fromEntries(['app_time', 'app_user', 'embed_data', 'item'].map((name) => [name, str(body[name])])),
  });
}

function status(transaction: Transaction): Answer {
  switch (transaction.state) {
    case 'paid':
      return answer(1, 1, { is_processing: false, amount: transaction.charged, zp_trans_id: Number(transaction.id) });
    case 'open':
      return transaction.lacksFunds ? failure(-63) : answer(3, 3, { is_processing: true, amount: 0, zp_trans_id: 0 });
    case 'declined':
      return failure(-329);
    default:
      return failure(-54);
  }
}

function create(context: Context): Answer {
  const refused = refusal(context);
  if (refused || !context.approve) return failure(refused ?? -999);
  const transaction = open(context, false);
  const page = context.world.pageUrl(transaction);
  return answer(1, 1, { order_url: page, zp_trans_token: transaction.pageId, qr_code: page });
}

function charge(context: Context): Answer {
  const refused = isWalletCode(context.walletCode) ? refusal(context) : -401;
  if (refused) return failure(refused);
  const transaction = open(context, true);
  if (context.approve) context.world.books.takeMoney(transaction, transaction.order.amount);
  transaction.close(context.approve ? 'paid' : 'declined');
  return { ...status(transaction), notify: transaction };
}

function query({ merchant, body, approve }: Context): Answer {
  const transaction = merchant.byTxnRef.get(str(body.app_trans_id));
  return approve && transaction ? status(transaction) : failure(approve ? -101 : -429);
}

function cancel({ merchant, body, approve }: Context): Answer {
  const transaction = merchant.byTxnRef.get(str(body.app_trans_id));
  if (!transaction) return failure(-101);
  // The real sub-codes of a refused cancellation are not published.
  if (!approve || transaction.state !== 'open') return failure(-500);
  transaction.close('cancelled');
  return answer(1, 1);
}

function refund({ merchant, body, approve, world }: Context): Answer {
  const ref = str(body.m_refund_id);
  const transaction = merchant.byId.get(str(body.zp_trans_id));
  if (!isOfToday(ref) || !ref.startsWith(`${merchant.id}_`, 7) || ref.length > 45) return failure(-401);
  if (!isRecent(body.timestamp)) return failure(-13);
  if (merchant.refunds.has(ref)) return failure(-23);
  if (!transaction?.charged) return failure(-101);
  if (!isBetween(body.amount, 1, transaction.charged - transaction.refunded)) return failure(-14);
  const { id, state } = world.books.refund(transaction, ref, Number(body.amount), approve);
  // A refund is asynchronous: only the query says that it is done.
  return state === 'refunded' ? answer(3, 3, { refund_id: Number(id) }) : failure(-13);
}

function refundQuery({ merchant, body, approve }: Context): Answer {
  const found = merchant.refunds.get(str(body.m_refund_id));
  if (!approve || !found) return failure(approve ? -101 : -429);
  return found.state === 'refunded' ? answer(1, 1) : failure(-13);
}

interface Endpoint {
  operation: Operation;
  /** What the call signs after `app_id`. */
  signs(body: Json, key1: string, walletCode: string): unknown[];
  run(context: Context): Answer;
}

function orderValues(body: Json): unknown[] {
  return [body.app_trans_id, body.app_user, body.amount, body.app_time, body.embed_data, body.item];
}

const endpoints: Record<string, Endpoint> = {
  '/v2/create': { operation: 'create', signs: orderValues, run: create },
  '/v2/quick_pay': { operation: 'charge', signs: (body, _, code) => [...orderValues(body), code], run: charge },
  '/v2/query': { operation: 'query', signs: (body, key1) => [body.app_trans_id, key1], run: query },
  '/v2/cancel': { operation: 'cancel', signs: (body, key1) => [body.app_trans_id, key1], run: cancel },
  '/v2/refund': {
    operation: 'refund',
    signs: (body) => [body.zp_trans_id, body.amount, body.description, body.timestamp],
    run: refund,
  },
  '/v2/query_refund': {
    operation: 'refundQuery',
    signs: (body) => [body.m_refund_id, body.timestamp],
    run: refundQuery,
  },
};

function receive({ method, path, body }: ApiRequest, world: World): Exchange | Answer | null {
  const endpoint = endpoints[path];
  if (method !== 'POST' || !endpoint) return null;
  const merchant = world.books.merchant('zalopay', str(body.app_id));
  if (!merchant) return failure(-402);
  const { operation } = endpoint;
  const key1 = merchant.key('key1');
  const walletCode = (operation === 'charge' && world.walletKey.decrypt(str(body.payment_code))) || '';
  if (body.mac !== mac(256, key1, [body.app_id, ...endpoint.signs(body, key1, walletCode)], '|')) return failure(-402);

  const txnRef =
    merchant.byId.get(str(body.zp_trans_id))?.order.txnRef ??
    merchant.refunds.get(str(body.m_refund_id))?.txnRef ??
    str(body.app_trans_id);
  const perform = (approve: boolean): Answer => endpoint.run({ merchant, body, approve, walletCode, world });
  return { merchant, operation, txnRef, walletCode, perform };
}

function ipn({ merchant, order }: Transaction, claim: Claim): Ipn {
  if (!claim.success && !order.oneTouch) throw new Error('ZaloPay sends no callback for a link that failed');
  const data = JSON.stringify({
    app_id: Number(merchant.id),
    app_trans_id: claim.txnRef,
    ...order.echo,
    app_time: Number(order.echo.app_time),
    amount: claim.amount,
    zp_trans_id: Number(claim.transactionId),
    server_time: Date.now(),
    channel: 38,
    merchant_user_id: 'simulated',
    user_fee_amount: 0,
    discount_amount: 0,
  })
    // An escape that JSON.stringify never writes, to catch a merchant who signs its own copy of `data`.
    .replaceAll('_user"', '\\u005fuser"');
  const secret = signingSecret(merchant.key('key2'), claim);
  return { query: '', body: JSON.stringify({ data, mac: mac(256, secret, [data], ''), type: 1 }) };
}

function returnQuery({ merchant }: Transaction, claim: Claim): URLSearchParams {
  const fields = {
    appid: merchant.id,
    apptransid: claim.txnRef,
    pmcid: 38,
    bankcode: '',
    amount: claim.amount,
    discountamount: 0,
    status: claim.success ? 1 : -63,
  };
  return toQuery({ ...fields, checksum: mac(256, merchant.key('key2'), Object.values(fields), '|') });
}

export const zalopay: Protocol = {
  title: 'ZaloPay',
  credentialNames: ['appId', 'key1', 'key2'],
  newMerchantId: () => randomInt(1_000, 2 ** 31),
  oneTouch: true,
  partialTransfers: false,
  decline: (transaction) => {
    transaction.lacksFunds = true;
  },
  // The worst reading of ZaloPay's pages: a failed one-touch charge calls back exactly like a paid one.
  notifiesFailure: (transaction) => transaction.order.oneTouch,
  receive,
  ipn,
  returnQuery,
};
