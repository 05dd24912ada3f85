// Money that a provider reports under a reference that is no payment of ours.
import { assetAccount, post } from '../ledger/posting.ts';
import type { Discrepancy, DiscrepancyKind } from '../model/discrepancy.ts';
import type { Scope, Source } from '../platform/rows.ts';
import { discrepancyRows } from '../write/order-rows.ts';
import { type Finding, raised } from './discrepancies.ts';

/** Discrepancies that have no order to lock, by key. The key's unique index stops two from being made at once. */
export const strays: Source<Discrepancy> = {
  select: 'SELECT to_json(r) FROM "Discrepancy" r WHERE r."storeId" = k."storeId" AND r."key" = k.id',
  textIds: true,
  lock: { class: 'discrepancy', mode: 'NO KEY UPDATE' },
  writer: discrepancyRows,
};

/** The money booked under an unknown reference, by `method/REFERENCE`. A command that needs it must run alone. */
export const strayMoney: Source<number> = {
  select: `SELECT to_json(coalesce(sum(r."amount"), 0)) FROM "Discrepancy" r
    WHERE r."storeId" = k."storeId" AND r."kind" = 'UNKNOWN_REFERENCE' AND r."method" || '/' || upper(r."txnRef") = k.id`,
  textIds: true,
};

export interface Stray {
  method: string;
  txnRef: string;
  /** Tells apart several under one reference, such as two transfers. */
  subject: string;
}

export function strayKey(kind: DiscrepancyKind, { method, txnRef, subject }: Stray): string {
  return `${method}/${txnRef}/${kind}/${subject}`;
}

/** Returns whether it was news. An unknown reference's money is booked as owed. */
export function flagStray(scope: Scope, stray: Stray, finding: Finding): boolean {
  const key = strayKey(finding.kind, stray);
  if (scope.get(strays, key)) return false;
  const { method, txnRef } = stray;
  scope.set(strays, key, raised(scope, { key, method, txnRef, orderId: null, paymentId: null }, finding));
  if (finding.kind === 'UNKNOWN_REFERENCE') {
    post(scope, 'PAYMENT', { memo: txnRef }, [
      [assetAccount(stray), finding.amount],
      ['owed', -finding.amount],
    ]);
  }
  return true;
}
