import type { IncomingHttpHeaders } from 'node:http';
import type { Books, Merchant, Transaction } from '../books.ts';
import type { Operation } from '../faults.ts';
import type { WalletKey } from '../wallet-key.ts';

export type Json = Record<string, unknown>;

export interface ApiRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: Json;
}

export interface Answer {
  status: number;
  json: Json;
  /** A transaction whose result the merchant should now be told. */
  notify?: Transaction;
}

/** An authentic call that has not yet taken effect. */
export interface Exchange {
  merchant: Merchant;
  operation: Operation;
  txnRef: string;
  walletCode?: string;
  perform(approve: boolean): Answer;
}

/** What a notification claims, which a test may set apart from the truth. */
export interface Claim {
  success: boolean;
  txnRef: string;
  amount: number;
  transactionId: string;
  /** The provider's result code, in place of the usual one. */
  code?: string;
  badSignature?: boolean;
}

/** With a `body` it is a POST of JSON; without, a GET of `query`. */
export interface Ipn {
  query: string;
  body: string;
}

export interface World {
  books: Books;
  walletKey: WalletKey;
  pageUrl(transaction: Transaction): string;
  /** Resolves with the HTTP status of the reply, or 0 if there was none. */
  probe(url: string, ipn: Ipn): Promise<number>;
}

export interface Protocol {
  title: string;
  /** The names of its credentials. The first names the merchant. */
  credentialNames: readonly [string, ...string[]];
  newMerchantId(): string | number;
  oneTouch: boolean;
  /** Whether a short transfer leaves the payment open for another. */
  partialTransfers: boolean;
  /** What the customer's refusal does to an open link. */
  decline(transaction: Transaction): void;
  notifiesFailure(transaction: Transaction): boolean;
  /** Null if the address is not one of this provider's; an `Answer` if the call is refused at the door. */
  receive(request: ApiRequest, world: World): Exchange | Answer | Promise<Answer> | null;
  ipn(transaction: Transaction, claim: Claim): Ipn;
  /** What the customer's browser carries back to the merchant. */
  returnQuery(transaction: Transaction, claim: Claim): URLSearchParams;
}
