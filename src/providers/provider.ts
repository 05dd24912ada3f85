import type { ZodType } from 'zod';
import type { RefundReport, Report } from '../model/report.ts';

/** One merchant account, as an adapter needs it. */
export interface Merchant<Credentials> {
  credentials: Credentials;
  /** A real store's calls go to the production hosts, whatever `baseUrl` says. */
  sandbox: boolean;
  /** Replaces the scheme and host of a sandbox address. */
  baseUrl: string | null;
  /** The provider's RSA key for one-touch charges, as PEM. */
  publicKey: string | null;
  ipnUrl: string;
  /** How long one call may take, reply included. */
  timeoutMs: number;
}

/** The stored facts of a payment. They are the same on every call about it. */
export interface Attempt {
  txnRef: string;
  amount: number;
  oneTouch: boolean;
  createdAt: Date;
  expiresAt: Date;
  returnUrl: string;
}

export interface RefundAttempt {
  refundRef: string;
  amount: number;
  /** Whether this returns everything that the payment received. */
  whole: boolean;
  payment: Attempt;
  /** The provider's own number for the payment. */
  transactionId: string;
}

export type Link =
  | { state: 'created'; payUrl: string; qr: string | null; linkId: string | null }
  /** Refused, timed out or unreadable. Nobody has seen a link, so the three end alike. */
  | { state: 'failed'; code: string };

export interface IpnRequest {
  query: string;
  body: string;
}

/** A notification, read. Only `verified` is about a payment; `probe` is a provider's signed test of the address. */
export type Notice =
  { kind: 'verified'; txnRef: string; linkId: string | null; report: Report } | { kind: 'probe' } | { kind: 'forged' };

export type IpnOutcome = 'recorded' | 'repeated' | 'unknownReference' | 'wrongAmount' | 'forged' | 'error';

export interface IpnReply {
  status: number;
  contentType: string | null;
  body: string;
}

export interface AmountRange {
  min: number;
  max: number;
}

/** A provider's wire protocol. No method throws on anything that the network or the provider does. */
export interface Provider<Credentials = unknown> {
  /** Its value in the API's `PaymentMethod`. In lower case, its name in addresses and commands. */
  method: string;
  credentials: ZodType<Credentials>;
  /** The public part of the credentials, which names the merchant. */
  merchantId(credentials: Credentials): string;
  /** Whether all of a merchant's notifications go to one address, set in the provider's portal. */
  oneIpnAddress: boolean;
  /** The least time between two look-ups of one payment. */
  lookupGapSeconds: number;
  newTxnRef(now: Date): string;

  link: {
    range: AmountRange;
    create(merchant: Merchant<Credentials>, attempt: Attempt): Promise<Link>;
  };
  oneTouch?: {
    range: AmountRange;
    /** Whether a notification of such a charge proves nothing until a look-up agrees. */
    ipnNeedsLookup: boolean;
    charge(merchant: Merchant<Credentials>, attempt: Attempt, paymentCode: string): Promise<Report>;
  };
  /** `lastCode` is the `code` of the previous look-up. */
  lookUp(merchant: Merchant<Credentials>, attempt: Attempt, lastCode: string | null): Promise<Report>;
  /** Closes an unpaid link. Reports `failed` only if it can no longer be paid. */
  cancel?(merchant: Merchant<Credentials>, attempt: Attempt): Promise<Report>;
  /** Absent where refunds are paid by hand. */
  refund?: {
    range: AmountRange;
    newRef(credentials: Credentials, now: Date): string;
    send(merchant: Merchant<Credentials>, refund: RefundAttempt): Promise<RefundReport>;
    /** Absent where the provider has no way to ask. */
    lookUp?(merchant: Merchant<Credentials>, refund: RefundAttempt): Promise<RefundReport>;
  };

  readIpn(credentials: Credentials, request: IpnRequest): Notice;
  answerIpn(outcome: IpnOutcome): IpnReply;
}
