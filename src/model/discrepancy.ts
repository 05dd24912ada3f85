import type { Who } from './store.ts';
import type { Instant } from './time.ts';

export const DISCREPANCY_KINDS = {
  PAID_AFTER_FAILED: 'Money arrived for a payment that had failed. It is owed.',
  FAILED_AFTER_PAID:
    'The provider reported a failure for a payment that was paid, or less than a manager settled it for.',
  AMOUNT_MISMATCH: "Less or more than the payment's amount arrived. That money is owed.",
  UNKNOWN_REFERENCE: 'A signed notification named no payment of ours. Any money that it reports is owed.',
  OVERPAID: 'The payment succeeded when the order no longer needed all of it. The rest is owed.',
  NEEDS_REVIEW: 'A person must check a payment or refund with the provider.',
  REFUND_FAILED: 'A refund failed, so its money is still owed.',
  MISSING_IN_BOOKS: 'A statement shows money that was never reported to us.',
  MISSING_IN_STATEMENT: 'A statement lacks a payment that we have as received.',
  STATEMENT_AMOUNT: 'A statement shows another amount than we received.',
  STATEMENT_FEE: 'A statement shows another fee than we booked.',
} as const;
export type DiscrepancyKind = keyof typeof DISCREPANCY_KINDS;

export const RESOLUTIONS = {
  REFUND: 'Return owed money to the customer.',
  ACCEPT: "Keep owed money as other income, or book the provider's figure.",
  DISMISS: 'The report was wrong. Owed money never arrived, or a failed refund did go through, so it leaves the books.',
  SETTLED: 'Later events settled it. Set by Chốt, never sent.',
} as const;
export type Resolution = keyof typeof RESOLUTIONS;

export type WordSource = 'IPN' | 'LOOKUP' | 'ANSWER' | 'COUNTER' | 'MANAGER' | 'CLOCK' | 'STATEMENT';

export interface Evidence {
  at: Instant;
  source: WordSource;
  /** The provider's result code, or a person's reason. */
  code: string;
  /** The figure that the source gave. */
  amount: number | null;
}

export interface Discrepancy {
  id: string;
  storeId: string;
  key: string;
  kind: DiscrepancyKind;
  orderId: string | null;
  paymentId: string | null;
  method: string;
  txnRef: string;
  amount: number;
  evidence: Evidence[];
  createdAt: Instant;
  resolvedAt: Instant | null;
  resolution: Resolution | null;
  reason: string | null;
  resolvedBy: Who | null;
}

/** The figure in its latest evidence. */
export function statedIn({ evidence }: Discrepancy): number {
  return evidence.at(-1)?.amount ?? 0;
}

/** Whether its amount is money in the `owed` account. */
export function isOwed({ kind }: Pick<Discrepancy, 'kind'>): boolean {
  return ['PAID_AFTER_FAILED', 'AMOUNT_MISMATCH', 'UNKNOWN_REFERENCE', 'OVERPAID', 'REFUND_FAILED'].includes(kind);
}
