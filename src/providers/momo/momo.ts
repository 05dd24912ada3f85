import { z } from 'zod';
import type { RefundReport, Report } from '../../model/report.ts';
import type { Attempt, IpnOutcome, IpnRequest, Link, Merchant, Notice, Provider, RefundAttempt } from '../provider.ts';
import { encryptPaymentCode, isSignature, randomReference } from '../wire/crypto.ts';
import { asFields, contradicts, type Fields, parseFields, resultCode, text, wholeNumber } from '../wire/fields.ts';
import { callProvider, isWebAddress, type Reply } from '../wire/http.ts';
import { lifetimeSeconds } from '../wire/reports.ts';
import { chargeReport, ipnReport, notFoundCode, queryReport, refundReport } from './codes.ts';
import { type Message, sign } from './signing.ts';

const credentials = z.object({
  partnerCode: z.string().min(1),
  accessKey: z.string().min(1),
  secretKey: z.string().min(1),
});
type Credentials = z.infer<typeof credentials>;

const ipnStatuses: Record<IpnOutcome, number> = {
  recorded: 204,
  repeated: 204,
  unknownReference: 204,
  wrongAmount: 204,
  forged: 400,
  error: 500,
};

/** MoMo's replies are unsigned, so all that can be checked is what they echo. */
async function ask(
  merchant: Merchant<Credentials>,
  message: Exclude<Message, 'ipn'>,
  orderId: string,
  details: Fields = {},
): Promise<Reply> {
  const { partnerCode } = merchant.credentials;
  const fields = { partnerCode, orderId, requestId: randomReference(), lang: 'vi', ...details };
  const endpoint = {
    production: `https://payment.momo.vn/v2/gateway/api/${message}`,
    sandbox: `https://test-payment.momo.vn/v2/gateway/api/${message}`,
  };
  const body = { ...fields, signature: sign(merchant.credentials, message, fields) };
  const reply = await callProvider(merchant, endpoint, { body });
  if (reply.fields && contradicts(reply.fields, { partnerCode, orderId })) {
    return { fields: null, code: `${resultCode(reply.fields.resultCode)} mismatch` };
  }
  return reply;
}

function paymentFields(merchant: Merchant<Credentials>, attempt: Attempt): Fields {
  return {
    // MoMo's idempotency key: should anything on the way repeat the request, it still charges once.
    requestId: attempt.txnRef,
    amount: attempt.amount,
    orderInfo: `Thanh toán ${attempt.txnRef}`,
    extraData: '',
    ipnUrl: merchant.ipnUrl,
    autoCapture: true,
  };
}

async function create(merchant: Merchant<Credentials>, attempt: Attempt): Promise<Link> {
  const reply = await ask(merchant, 'create', attempt.txnRef, {
    ...paymentFields(merchant, attempt),
    requestType: 'captureWallet',
    redirectUrl: attempt.returnUrl,
    orderExpireTime: Math.ceil(lifetimeSeconds(attempt) / 60),
  });
  if (!reply.fields) return { state: 'failed', code: reply.code };
  const { payUrl, qrCodeUrl } = reply.fields;
  const code = resultCode(reply.fields.resultCode);
  if (code !== '0') return { state: 'failed', code };
  if (!isWebAddress(payUrl) || contradicts(reply.fields, { amount: attempt.amount })) {
    return { state: 'failed', code: '0 mismatch' };
  }
  // In production, `qrCodeUrl` comes only with MoMo's permission.
  return { state: 'created', payUrl, qr: text(qrCodeUrl) || payUrl, linkId: null };
}

async function charge(merchant: Merchant<Credentials>, attempt: Attempt, walletCode: string): Promise<Report> {
  const paymentCode = encryptPaymentCode(merchant.publicKey, walletCode);
  if (paymentCode === null) return { state: 'failed', code: 'not-encrypted' };
  const reply = await ask(merchant, 'pos', attempt.txnRef, { ...paymentFields(merchant, attempt), paymentCode });
  return reply.fields ? chargeReport(reply.fields, attempt.amount) : { state: 'unknown', code: reply.code };
}

async function lookUp(merchant: Merchant<Credentials>, attempt: Attempt, lastCode: string | null): Promise<Report> {
  const reply = await ask(merchant, 'query', attempt.txnRef);
  return reply.fields ? queryReport(reply.fields, lastCode) : { state: 'unknown', code: reply.code };
}

async function sendRefund(merchant: Merchant<Credentials>, refund: RefundAttempt): Promise<RefundReport> {
  const transId = wholeNumber(refund.transactionId);
  if (transId === null) return { state: 'failed', code: 'no-transaction-id' };
  const reply = await ask(merchant, 'refund', refund.refundRef, {
    requestId: refund.refundRef,
    amount: refund.amount,
    transId,
    description: `Hoàn tiền ${refund.payment.txnRef}`,
  });
  return reply.fields ? refundReport(reply.fields, refund.amount) : { state: 'unknown', code: reply.code };
}

function listedRefund(reply: Fields, refund: RefundAttempt): RefundReport | undefined {
  const entries: unknown[] = Array.isArray(reply.refundTrans) ? reply.refundTrans : [];
  const entry = entries.map(asFields).find((candidate) => candidate?.orderId === refund.refundRef);
  return entry ? refundReport(entry, refund.amount) : undefined;
}

/** Only the refund's own entry decides. It is "not found" when neither its query nor the payment's lists it. */
async function lookUpRefund(merchant: Merchant<Credentials>, refund: RefundAttempt): Promise<RefundReport> {
  const deadline = Date.now() + merchant.timeoutMs;
  const own = await ask(merchant, 'refund/query', refund.refundRef);
  if (!own.fields) return { state: 'unknown', code: own.code };
  const listed = listedRefund(own.fields, refund);
  if (listed) return listed;

  const timeoutMs = Math.max(1, deadline - Date.now());
  const payment = await ask({ ...merchant, timeoutMs }, 'query', refund.payment.txnRef);
  if (!payment.fields) return { state: 'unknown', code: payment.code };
  const code = resultCode(own.fields.resultCode);
  const bothAnswered = ['0', notFoundCode].includes(code) && queryReport(payment.fields, null).state === 'paid';
  return listedRefund(payment.fields, refund) ?? { state: bothAnswered ? 'notFound' : 'unknown', code };
}

function readIpn(account: Credentials, request: IpnRequest): Notice {
  const ipn = parseFields(request.body);
  if (!ipn || !isSignature(ipn.signature, sign(account, 'ipn', ipn))) return { kind: 'forged' };
  if (ipn.partnerCode !== account.partnerCode) return { kind: 'forged' };
  return { kind: 'verified', txnRef: text(ipn.orderId), linkId: null, report: ipnReport(ipn) };
}

export const momo: Provider<Credentials> = {
  method: 'MOMO',
  credentials,
  merchantId: ({ partnerCode }) => partnerCode,
  oneIpnAddress: false,
  lookupGapSeconds: 0,
  newTxnRef: randomReference,
  link: { range: { min: 1_000, max: 50_000_000 }, create },
  oneTouch: { range: { min: 1_000, max: 5_000_000 }, ipnNeedsLookup: false, charge },
  lookUp,
  refund: { range: { min: 1_000, max: 50_000_000 }, newRef: randomReference, send: sendRefund, lookUp: lookUpRefund },
  readIpn,
  answerIpn: (outcome) => ({ status: ipnStatuses[outcome], contentType: null, body: '' }),
};
