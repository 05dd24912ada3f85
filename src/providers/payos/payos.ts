import { randomInt } from 'node:crypto';
import { z } from 'zod';
import type { Report } from '../../model/report.ts';
import type { Attempt, IpnOutcome, IpnRequest, Link, Merchant, Notice, Provider } from '../provider.ts';
import { isSignature } from '../wire/crypto.ts';
import { asFields, contradicts, type Fields, parseFields, resultCode, text } from '../wire/fields.ts';
import { callProvider, isWebAddress, type Reply } from '../wire/http.ts';
import { anyAmount, jsonReply } from '../wire/reports.ts';
import { linkReport, notFoundCode, webhookReport } from './codes.ts';
import { signCreate, signData } from './signing.ts';

const credentials = z.object({
  clientId: z.string().min(1),
  apiKey: z.string().min(1),
  checksumKey: z.string().min(1),
});
type Credentials = z.infer<typeof credentials>;

const webhookStatuses: Record<IpnOutcome, number> = {
  recorded: 200,
  repeated: 200,
  unknownReference: 200,
  wrongAmount: 200,
  forged: 400,
  error: 500,
};

/** 48 random bits in 15 digits, which is as many as Excel keeps in a statement. Never the sample's 123. */
function newOrderCode(): string {
  return String(10 ** 14 + randomInt(2 ** 48 - 1));
}

function verifiedData(checksumKey: string, envelope: Fields | null): Fields | null {
  const data = asFields(envelope?.data);
  try {
    return data && isSignature(envelope?.signature, signData(checksumKey, data)) ? data : null;
  } catch {
    // JSON can be nested more deeply than it can be written back.
    return null;
  }
}

/** Gives back a reply's `data`, if it is signed and is about this payment. */
async function ask(merchant: Merchant<Credentials>, attempt: Attempt, path: string, body?: Fields): Promise<Reply> {
  const { clientId, apiKey, checksumKey } = merchant.credentials;
  const endpoint = { production: `https://api-merchant.payos.vn/v2/payment-requests${path}`, sandbox: null };
  const headers = { 'x-client-id': clientId, 'x-api-key': apiKey };
  const reply = await callProvider(merchant, endpoint, { body, headers });
  if (!reply.fields) return reply;

  const code = resultCode(reply.fields.code);
  if (code !== '00') return { fields: null, code };
  const data = verifiedData(checksumKey, reply.fields);
  if (!data) return { fields: null, code: '00 unsigned' };
  return text(data.orderCode) === attempt.txnRef ? { fields: data } : { fields: null, code: '00 mismatch' };
}

async function create(merchant: Merchant<Credentials>, attempt: Attempt): Promise<Link> {
  const request = {
    orderCode: Number(attempt.txnRef),
    amount: attempt.amount,
    // Nine characters is the limit for a bank account that is not linked through payOS.
    description: attempt.txnRef.slice(-9),
    returnUrl: attempt.returnUrl,
    cancelUrl: attempt.returnUrl,
    expiredAt: Math.ceil(attempt.expiresAt.getTime() / 1000),
  };
  const signature = signCreate(merchant.credentials.checksumKey, request);
  const reply = await ask(merchant, attempt, '', { ...request, signature });
  if (!reply.fields) return { state: 'failed', code: reply.code };
  const { checkoutUrl, qrCode, paymentLinkId } = reply.fields;
  if (!isWebAddress(checkoutUrl) || contradicts(reply.fields, { amount: attempt.amount })) {
    return { state: 'failed', code: '00 mismatch' };
  }
  return { state: 'created', payUrl: checkoutUrl, qr: text(qrCode) || null, linkId: text(paymentLinkId) || null };
}

function reportOf(reply: Reply): Report {
  if (reply.fields) return linkReport(reply.fields);
  return { state: reply.code === notFoundCode ? 'notFound' : 'unknown', code: reply.code };
}

async function lookUp(merchant: Merchant<Credentials>, attempt: Attempt): Promise<Report> {
  return reportOf(await ask(merchant, attempt, `/${attempt.txnRef}`));
}

async function cancel(merchant: Merchant<Credentials>, attempt: Attempt): Promise<Report> {
  return reportOf(await ask(merchant, attempt, `/${attempt.txnRef}/cancel`, { cancellationReason: 'Huy tai quay' }));
}

function readIpn({ checksumKey }: Credentials, request: IpnRequest): Notice {
  const data = verifiedData(checksumKey, parseFields(request.body));
  if (!data) return { kind: 'forged' };
  const txnRef = text(data.orderCode);
  // payOS posts this sample when the address is registered.
  if (txnRef === '123' && data.description === 'VQRIO123') return { kind: 'probe' };
  return { kind: 'verified', txnRef, linkId: text(data.paymentLinkId) || null, report: webhookReport(data) };
}

export const payos: Provider<Credentials> = {
  method: 'PAYOS',
  credentials,
  merchantId: ({ clientId }) => clientId,
  oneIpnAddress: true,
  lookupGapSeconds: 0,
  newTxnRef: newOrderCode,
  link: { range: anyAmount, create },
  lookUp,
  cancel,
  readIpn,
  answerIpn: (outcome) => jsonReply(webhookStatuses[outcome], { success: webhookStatuses[outcome] === 200 }),
};
