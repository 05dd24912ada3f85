// Money that a provider reports under a reference that is no payment of ours.
import { assetAccount, post } from '../ledger/posting.ts';
import type { Discrepancy, DiscrepancyKind } from '../model/discrepancy.ts';
import { Refusal } from '../model/refusal.ts';
import type { Need, Scope, Source } from '../platform/rows.ts';
import { discrepancyRows } from '../write/order-rows.ts';
import { type Finding, raised } from './discrepancies.ts';

/** Discrepancies that have no order to lock, by key. The key's unique index stops two from being made at once. */
export const strays: Source<Discrepancy> = {
  // As in `BY_ID`, no index serves the store, so the planner cannot choose to scan it.
  select:
    'SELECT to_json(r) FROM "Discrepancy" r WHERE r."key" = k.id AND r."storeId" IS NOT DISTINCT FROM k."storeId"',
  textIds: true,
  lock: { class: 'discrepancy', mode: 'NO KEY UPDATE' },
  writer: discrepancyRows,
};

interface StrayMoney {
  booked: number;
  /** The sum of the transfers that notifications have told of. A statement may have put `booked` ahead of it. */
  notified: number;
}

/** By `referenceOf`. It sums rows, so a command that needs it must run alone. */
const strayMoney: Source<StrayMoney> = {
  select: `SELECT json_build_object('booked', coalesce(sum(r."amount"), 0), 'notified',
      coalesce(sum((r."evidence"->0->>'amount')::bigint) FILTER (WHERE r."evidence"->0->>'source' = 'IPN'), 0))
    FROM "Discrepancy" r
    WHERE r."storeId" = k."storeId" AND r."kind" = 'UNKNOWN_REFERENCE' AND r."resolution" IS DISTINCT FROM 'DISMISS'
      AND upper(r."method" || '/' || r."txnRef") = upper(k.id)`,
  textIds: true,
};

export interface Stray {
  method: string;
  txnRef: string;
  /** Tells apart several under one reference, such as two transfers. */
  subject: string;
}

function referenceOf({ method, txnRef }: Stray): string {
  return `${method}/${txnRef}`;
}

export function strayKey(kind: DiscrepancyKind, { method, txnRef, subject }: Stray): string {
  return `${method}/${txnRef}/${kind}/${subject}`;
}

/** Returns whether it was news. */
export function flagStray(scope: Scope, stray: Stray, finding: Finding): boolean {
  const key = strayKey(finding.kind, stray);
  if (scope.get(strays, key)) return false;
  const { method, txnRef } = stray;
  scope.set(strays, key, raised(scope, { key, method, txnRef, orderId: null, paymentId: null }, finding));
  return true;
}

export function bookingNeeds(stray: Stray, ...otherKeys: string[]): Need[] {
  return [
    [strays, [strayKey('UNKNOWN_REFERENCE', stray), ...otherKeys]],
    [strayMoney, [referenceOf(stray)]],
  ];
}

/**
 * Books an IPN's transfer, or a statement's total, as owed. As on a payment, what has arrived is the larger of the
 * transfers' sum and the best total, and only the increase is booked.
 */
export function bookStray(scope: Scope, stray: Stray, evidence: Finding['evidence'] & { amount: number }): void {
  const { booked, notified } = scope.get(strayMoney, referenceOf(stray)) as StrayMoney;
  const byIpn = evidence.source === 'IPN';
  const amount = Math.max(0, evidence.amount + (byIpn ? notified : 0) - booked);
  if ((byIpn || amount > 0) && flagStray(scope, stray, { kind: 'UNKNOWN_REFERENCE', amount, evidence })) {
    post(scope, 'PAYMENT', { memo: stray.txnRef }, [
      [assetAccount(stray), amount],
      ['owed', -amount],
    ]);
  }
}

/** What is booked under a reference is owed through discrepancies of its own, so a lower figure cannot replace it. */
export function requireNoLess(scope: Scope, stray: Stray, figure: number): void {
  if (figure >= (scope.get(strayMoney, referenceOf(stray)) as StrayMoney).booked) return;
  throw new Refusal(
    'WRONG_STATE',
    `More than this is booked under ${stray.txnRef}. Dismiss its UNKNOWN_REFERENCE first.`,
    `Sổ đang ghi nhiều hơn cho mã ${stray.txnRef}. Hãy bỏ qua sai lệch mã lạ của nó trước.`,
  );
}
