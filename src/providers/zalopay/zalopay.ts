import { z } from 'zod';
import type { RefundReport, Report } from '../../model/report.ts';
import type { Attempt, IpnOutcome, IpnRequest, Link, Merchant, Notice, Provider, RefundAttempt } from '../provider.ts';
import { encryptPaymentCode, isSignature, randomReference } from '../wire/crypto.ts';
import { contradicts, type Fields, parseFields, text, transactionId, wholeNumber } from '../wire/fields.ts';
import { callProvider, isWebAddress, type Reply } from '../wire/http.ts';
import { anyAmount, jsonReply, lifetimeSeconds, transferReport } from '../wire/reports.ts';
import { vietnamDay } from '../wire/vietnam-time.ts';
import { chargeReport, queryReport, refundQueryReport, refundReport, resultOf } from './codes.ts';
import { type Operation, signCallback, signRequest } from './signing.ts';

const credentials = z.object({
  appId: z.union([z.int32().positive(), z.string().regex(/^[1-9]\d{0,9}$/)]),
  key1: z.string().min(1),
  key2: z.string().min(1),
});
type Credentials = z.infer<typeof credentials>;

const lifetimeSecondsMin = 300;
const lifetimeSecondsMax = 2_592_000;

const callbackAnswers: Record<IpnOutcome, { return_code: number; return_message: string }> = {
  recorded: { return_code: 1, return_message: 'success' },
  repeated: { return_code: 1, return_message: 'success' },
  unknownReference: { return_code: 2, return_message: 'order not found' },
  wrongAmount: { return_code: 2, return_message: 'invalid amount' },
  forged: { return_code: -1, return_message: 'mac not equal' },
  error: { return_code: 0, return_message: 'try again' },
};

async function ask(
  merchant: Merchant<Credentials>,
  operation: Operation,
  details: Fields,
  plainCode?: string,
): Promise<Reply> {
  const fields: Fields = { app_id: Number(merchant.credentials.appId), ...details };
  const endpoint = {
    production: `https://openapi.zalopay.vn/v2/${operation}`,
    sandbox: `https://sb-openapi.zalopay.vn/v2/${operation}`,
  };
  const body = { ...fields, mac: signRequest(merchant.credentials.key1, operation, fields, plainCode) };
  const reply = await callProvider(merchant, endpoint, { body });
  // Replies are unsigned, and are not documented to echo anything. One that does must echo this request.
  const echoes = ['app_id', 'app_trans_id', 'm_refund_id'].filter((name) => name in fields);
  if (reply.fields && contradicts(reply.fields, Object.fromEntries(echoes.map((name) => [name, text(fields[name])])))) {
    return { fields: null, code: `${resultOf(reply.fields).code} mismatch` };
  }
  return reply;
}

function orderFields(merchant: Merchant<Credentials>, attempt: Attempt, embedded: Fields): Fields {
  return {
    app_trans_id: attempt.txnRef,
    app_user: 'chot',
    app_time: attempt.createdAt.getTime(),
    amount: attempt.amount,
    description: `Thanh toán ${attempt.txnRef}`,
    item: '[]',
    embed_data: JSON.stringify(embedded),
    callback_url: merchant.ipnUrl,
  };
}

async function create(merchant: Merchant<Credentials>, attempt: Attempt): Promise<Link> {
  const reply = await ask(merchant, 'create', {
    ...orderFields(merchant, attempt, { redirecturl: attempt.returnUrl }),
    expire_duration_seconds: Math.min(Math.max(lifetimeSeconds(attempt), lifetimeSecondsMin), lifetimeSecondsMax),
  });
  if (!reply.fields) return { state: 'failed', code: reply.code };
  const { state, code } = resultOf(reply.fields);
  const payUrl = reply.fields.order_url;
  if (state !== 'success' || !isWebAddress(payUrl)) return { state: 'failed', code };
  return { state: 'created', payUrl, qr: text(reply.fields.qr_code) || payUrl, linkId: null };
}

async function charge(merchant: Merchant<Credentials>, attempt: Attempt, walletCode: string): Promise<Report> {
  const encrypted = encryptPaymentCode(merchant.publicKey, walletCode);
  if (encrypted === null) return { state: 'failed', code: 'not-encrypted' };
  const fields = { ...orderFields(merchant, attempt, {}), payment_code: encrypted };
  const reply = await ask(merchant, 'quick_pay', fields, walletCode);
  return reply.fields ? chargeReport(reply.fields, attempt.amount) : { state: 'unknown', code: reply.code };
}

async function lookUp(merchant: Merchant<Credentials>, attempt: Attempt): Promise<Report> {
  const reply = await ask(merchant, 'query', { app_trans_id: attempt.txnRef });
  return reply.fields ? queryReport(reply.fields, attempt.oneTouch) : { state: 'unknown', code: reply.code };
}

async function cancel(merchant: Merchant<Credentials>, attempt: Attempt): Promise<Report> {
  const reply = await ask(merchant, 'cancel', { app_trans_id: attempt.txnRef });
  if (!reply.fields) return { state: 'unknown', code: reply.code };
  const { state, code } = resultOf(reply.fields);
  return state === 'success' ? { state: 'failed', code: 'cancelled' } : { state: 'unknown', code };
}

async function sendRefund(merchant: Merchant<Credentials>, refund: RefundAttempt): Promise<RefundReport> {
  const reply = await ask(merchant, 'refund', {
    m_refund_id: refund.refundRef,
    zp_trans_id: refund.transactionId,
    amount: refund.amount,
    timestamp: Date.now(),
    description: `Hoàn tiền ${refund.payment.txnRef}`,
  });
  return reply.fields ? refundReport(reply.fields) : { state: 'unknown', code: reply.code };
}

async function lookUpRefund(merchant: Merchant<Credentials>, refund: RefundAttempt): Promise<RefundReport> {
  const reply = await ask(merchant, 'query_refund', { m_refund_id: refund.refundRef, timestamp: Date.now() });
  return reply.fields ? refundQueryReport(reply.fields) : { state: 'unknown', code: reply.code };
}

function readIpn({ appId, key2 }: Credentials, request: IpnRequest): Notice {
  const { data, mac } = parseFields(request.body) ?? {};
  if (typeof data !== 'string' || !isSignature(mac, signCallback(key2, data))) return { kind: 'forged' };
  const order = parseFields(data);
  if (!order || text(order.app_id) !== String(appId)) return { kind: 'forged' };
  // An agreement's callback (type 2) has no amount, and is not about a payment.
  if (order.amount === undefined) return { kind: 'probe' };
  const report = transferReport('callback', wholeNumber(order.amount), transactionId(order.zp_trans_id));
  return { kind: 'verified', txnRef: text(order.app_trans_id), linkId: null, report };
}

export const zalopay: Provider<Credentials> = {
  method: 'ZALOPAY',
  credentials,
  merchantId: ({ appId }) => String(appId),
  oneIpnAddress: false,
  // ZaloPay advises a query a minute but sets no limit, and a cashier is waiting on a one-touch charge.
  lookupGapSeconds: 0,
  newTxnRef: (now) => `${vietnamDay(now)}_${randomReference()}`,
  link: { range: anyAmount, create },
  // A callback has no status, and ZaloPay's pages disagree on whether a failed charge sends one.
  oneTouch: { range: anyAmount, ipnNeedsLookup: true, charge },
  lookUp,
  cancel,
  refund: {
    range: anyAmount,
    newRef: ({ appId }, now) => `${vietnamDay(now)}_${appId}_${randomReference()}`,
    send: sendRefund,
    lookUp: lookUpRefund,
  },
  readIpn,
  answerIpn: (outcome) => jsonReply(200, callbackAnswers[outcome]),
};
