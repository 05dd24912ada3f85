/** What somebody says about a payment. Provider codes stop at the adapter; `code` is kept only as evidence. */
export type Report = { code: string } & (
  | /** A notification that this much arrived. More may follow, and the same transfer may be told again. */
  { state: 'transfer'; transactionId: string; amount: number }
  /** The provider has finished with the payment and took `total` in all. */
  | { state: 'paid'; total: number; transactionId?: string }
  /** It can never be paid now. `total` is what arrived before it closed. */
  | { state: 'failed'; total?: number }
  /** It may still be paid. `total` is what has arrived so far. */
  | { state: 'open'; total?: number }
  /** The customer was debited, and the provider wants a person to decide. */
  | { state: 'review' }
  | { state: 'notFound' }
  /** A timeout, a 5xx, an unreadable or unsigned reply, or an unlisted code. */
  | { state: 'unknown' }
);

/** What somebody says about a refund. */
export interface RefundReport {
  state: 'refunded' | 'failed' | 'notFound' | 'unknown';
  code: string;
}
