import { z } from 'zod';
import type { RefundReport, Report } from '../../model/report.ts';
import type { Attempt, IpnOutcome, IpnRequest, Link, Merchant, Notice, Provider, RefundAttempt } from '../provider.ts';
import { isSignature, randomReference } from '../wire/crypto.ts';
import { contradicts, type Fields, resultCode, text } from '../wire/fields.ts';
import { addressOf, callProvider, type Endpoint, type Reply } from '../wire/http.ts';
import { jsonReply } from '../wire/reports.ts';
import { vietnamTimestamp } from '../wire/vietnam-time.ts';
import { ipnReport, notFoundCode, queryReport, refundReport } from './codes.ts';
import { canonicalQuery, signMessage, signQuery } from './signing.ts';

const credentials = z.object({ tmnCode: z.string().min(1), hashSecret: z.string().min(1) });
type Credentials = z.infer<typeof credentials>;

const payPage: Endpoint = {
  production: 'https://pay.vnpay.vn/vpcpay.html',
  sandbox: 'https://sandbox.vnpayment.vn/paymentv2/vpcpay.html',
};
const merchantApi: Endpoint = {
  production: 'https://merchant.vnpay.vn/merchant_webapi/api/transaction',
  sandbox: 'https://sandbox.vnpayment.vn/merchant_webapi/api/transaction',
};

const amountMax = 999_999_999;

const ipnAnswers: Record<IpnOutcome, { RspCode: string; Message: string }> = {
  recorded: { RspCode: '00', Message: 'Confirm Success' },
  repeated: { RspCode: '02', Message: 'Order already confirmed' },
  unknownReference: { RspCode: '01', Message: 'Order not found' },
  wrongAmount: { RspCode: '04', Message: 'Invalid amount' },
  forged: { RspCode: '97', Message: 'Invalid signature' },
  error: { RspCode: '99', Message: 'Unknown error' },
};

function commonFields(merchant: Merchant<Credentials>, command: string, attempt: Attempt): Fields {
  return {
    vnp_Version: '2.1.0',
    vnp_Command: command,
    vnp_TmnCode: merchant.credentials.tmnCode,
    vnp_TxnRef: attempt.txnRef,
    // Required, but at a till the link is made before any customer's device is involved.
    vnp_IpAddr: '127.0.0.1',
  };
}

/** VNPay's own samples encode these six characters in different ways, so none may reach a signature. */
function withoutDisputedCharacters(url: string): string {
  return url.replace(/[!'()*~]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Calls nobody: VNPay first hears of a payment when its link is opened. */
async function create(merchant: Merchant<Credentials>, attempt: Attempt): Promise<Link> {
  const address = addressOf(merchant, payPage);
  if (address === null) return { state: 'failed', code: 'no-address' };
  const fields = {
    ...commonFields(merchant, 'pay', attempt),
    vnp_Amount: attempt.amount * 100,
    vnp_CurrCode: 'VND',
    vnp_Locale: 'vn',
    vnp_OrderInfo: `Thanh toan ${attempt.txnRef}`,
    vnp_OrderType: 'other',
    vnp_ReturnUrl: withoutDisputedCharacters(attempt.returnUrl),
    vnp_CreateDate: vietnamTimestamp(attempt.createdAt),
    vnp_ExpireDate: vietnamTimestamp(attempt.expiresAt),
  };
  const payUrl = `${address}?${canonicalQuery(fields)}&vnp_SecureHash=${signQuery(merchant.credentials.hashSecret, fields)}`;
  return { state: 'created', payUrl, qr: null, linkId: null };
}

/** Calls the merchant API, and gives back only a reply that can be believed. */
async function ask(
  merchant: Merchant<Credentials>,
  command: 'querydr' | 'refund',
  payment: Attempt,
  details: Fields,
): Promise<Reply> {
  const { tmnCode, hashSecret } = merchant.credentials;
  const fields = {
    ...commonFields(merchant, command, payment),
    vnp_TransactionDate: vietnamTimestamp(payment.createdAt),
    vnp_CreateDate: vietnamTimestamp(new Date()),
    ...details,
  };
  const body = { ...fields, vnp_SecureHash: signMessage(hashSecret, command, fields) };
  const reply = await callProvider(merchant, merchantApi, { body });
  if (!reply.fields) return reply;

  const code = resultCode(reply.fields.vnp_ResponseCode);
  const signed = isSignature(reply.fields.vnp_SecureHash, signMessage(hashSecret, `${command}Reply`, reply.fields));
  if (!signed && code !== notFoundCode) return { fields: null, code: `${code} unsigned` };
  // A refusal may leave out the reference. A record may not.
  const unnamed = code === '00' && text(reply.fields.vnp_TxnRef) === '';
  if (unnamed || contradicts(reply.fields, { vnp_TmnCode: tmnCode, vnp_TxnRef: payment.txnRef })) {
    return { fields: null, code: `${code} mismatch` };
  }
  return reply;
}

async function lookUp(merchant: Merchant<Credentials>, attempt: Attempt): Promise<Report> {
  const reply = await ask(merchant, 'querydr', attempt, {
    vnp_RequestId: randomReference(),
    vnp_OrderInfo: `Truy van ${attempt.txnRef}`,
  });
  return reply.fields ? queryReport(reply.fields) : { state: 'unknown', code: reply.code };
}

async function sendRefund(merchant: Merchant<Credentials>, refund: RefundAttempt): Promise<RefundReport> {
  const reply = await ask(merchant, 'refund', refund.payment, {
    vnp_RequestId: refund.refundRef,
    vnp_TransactionType: refund.whole ? '02' : '03',
    vnp_Amount: refund.amount * 100,
    vnp_TransactionNo: refund.transactionId,
    vnp_CreateBy: 'chot',
    vnp_OrderInfo: `Hoan tien ${refund.refundRef}`,
  });
  return reply.fields ? refundReport(reply.fields, refund.amount) : { state: 'unknown', code: reply.code };
}

function readIpn({ tmnCode, hashSecret }: Credentials, request: IpnRequest): Notice {
  const ipn: Fields = Object.fromEntries(new URLSearchParams(request.query));
  if (!isSignature(ipn.vnp_SecureHash, signQuery(hashSecret, ipn))) return { kind: 'forged' };
  // Our own pay link is signed in the same way, and the customer has it. Only a result has a response code.
  if (ipn.vnp_TmnCode !== tmnCode || !ipn.vnp_ResponseCode) return { kind: 'forged' };
  return { kind: 'verified', txnRef: text(ipn.vnp_TxnRef), linkId: null, report: ipnReport(ipn) };
}

export const vnpay: Provider<Credentials> = {
  method: 'VNPAY',
  credentials,
  merchantId: ({ tmnCode }) => tmnCode,
  oneIpnAddress: true,
  // VNPay answers 94 to a query repeated within five minutes.
  lookupGapSeconds: 305,
  newTxnRef: randomReference,
  link: { range: { min: 5_000, max: amountMax }, create },
  lookUp,
  refund: { range: { min: 1, max: amountMax }, newRef: randomReference, send: sendRefund },
  readIpn,
  answerIpn: (outcome) => jsonReply(200, ipnAnswers[outcome]),
};
