import {
  type Discrepancy,
  type DiscrepancyKind,
  type Evidence,
  isOwed,
  type Resolution,
} from '../model/discrepancy.ts';
import { newId } from '../model/id.ts';
import { owedOn, type Payment, put, type Refund } from '../model/payment.ts';
import type { Scope } from '../platform/rows.ts';
import { announceDiscrepancy } from '../webhooks/payloads.ts';

export type Finding = Pick<Discrepancy, 'kind' | 'amount'> & { evidence: Omit<Evidence, 'at'> };
export type About = Pick<Discrepancy, 'key' | 'orderId' | 'paymentId' | 'method' | 'txnRef'>;

const UNRESOLVED = { resolvedAt: null, resolution: null, reason: null, resolvedBy: null };

/** A new discrepancy, or the earlier one with this amount and more evidence, open again if it had been resolved. */
export function raised(scope: Scope, about: About, finding: Finding, earlier?: Discrepancy): Discrepancy {
  const discrepancy: Discrepancy = {
    ...(earlier ?? { id: newId(), storeId: scope.store.id, kind: finding.kind, createdAt: scope.at, ...about }),
    ...UNRESOLVED,
    amount: finding.amount,
    evidence: [...(earlier?.evidence ?? []), { at: scope.at, ...finding.evidence }],
  };
  announceDiscrepancy(scope, discrepancy);
  return discrepancy;
}

export function resolved(
  scope: Scope,
  discrepancy: Discrepancy,
  resolution: Resolution,
  reason: string | null,
): Discrepancy {
  const done = { ...discrepancy, resolution, reason, resolvedAt: scope.at, resolvedBy: scope.by };
  announceDiscrepancy(scope, done);
  return done;
}

/** `subject` tells apart discrepancies of one kind on one payment, such as those about its refunds. */
export function keyOf(payment: Payment, kind: DiscrepancyKind, subject = ''): string {
  return `${payment.id}/${kind}/${subject}`;
}

export function flagged(payment: Payment, kind: DiscrepancyKind, subject?: string): Discrepancy | undefined {
  return payment.discrepancies.find(({ key }) => key === keyOf(payment, kind, subject));
}

export function withDiscrepancy(payment: Payment, discrepancy: Discrepancy): Payment {
  return { ...payment, discrepancies: put(payment.discrepancies, discrepancy) };
}

/** Raises the payment's discrepancy of this kind. Owed money adds to what is already open there. */
export function flag(scope: Scope, payment: Payment, finding: Finding, subject?: string): Payment {
  const { id: paymentId, orderId, method, txnRef } = payment;
  const earlier = flagged(payment, finding.kind, subject);
  const amount = finding.amount + (earlier && !earlier.resolvedAt && isOwed(finding) ? earlier.amount : 0);
  const about = { key: keyOf(payment, finding.kind, subject), orderId, paymentId, method, txnRef };
  return withDiscrepancy(payment, raised(scope, about, { ...finding, amount }, earlier));
}

/** For news that can be repeated without being new. */
export function flagOnce(scope: Scope, payment: Payment, finding: Finding, subject?: string): Payment {
  return flagged(payment, finding.kind, subject) ? payment : flag(scope, payment, finding, subject);
}

/** Several discrepancies can be about the same owed money. Once it is gone, none has anything left to decide. */
export function unflagRepaid(scope: Scope, payment: Payment): Payment {
  return owedOn(payment) === 0 ? unflag(scope, payment, isOwed) : payment;
}

/** Closes the open discrepancies that events have overtaken. */
export function unflag(scope: Scope, payment: Payment, overtaken: (discrepancy: Discrepancy) => boolean): Payment {
  return payment.discrepancies
    .filter((discrepancy) => !discrepancy.resolvedAt && overtaken(discrepancy))
    .reduce((next, discrepancy) => withDiscrepancy(next, resolved(scope, discrepancy, 'SETTLED', null)), payment);
}

/** The refund that it is about, if it is about one. */
export function refundOf(payment: Payment, { key }: Discrepancy): Refund | undefined {
  return payment.refunds.find(({ id }) => key.endsWith(id));
}
