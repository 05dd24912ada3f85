import { assetAccount, post } from '../ledger/posting.ts';
import type { WordSource } from '../model/discrepancy.ts';
import { cashRounding } from '../model/money.ts';
import type { Order } from '../model/order.ts';
import { isOpen, type Payment, put, type Refund, withPayment } from '../model/payment.ts';
import { found } from '../model/refusal.ts';
import type { RefundReport } from '../model/report.ts';
import { move, REFUND_STATES } from '../model/states.ts';
import { hasPassed } from '../model/time.ts';
import type { Scope } from '../platform/rows.ts';
import type { Settings } from '../platform/settings.ts';
import type { RefundAttempt } from '../providers/provider.ts';
import { announceRefund } from '../webhooks/payloads.ts';
import type { Command } from '../write/command.ts';
import { type AttemptFacts, attemptOf } from './attempt.ts';
import { refundDeadline, reviewAt } from './deadlines.ts';
import { flag, flagOnce, keyOf, unflag, unflagRepaid } from './discrepancies.ts';
import { onPayment } from './payment-command.ts';

export function refundAttemptOf(
  settings: Settings,
  payment: AttemptFacts & { received: number | bigint; transactionId: string | null },
  refund: { refundRef: string | null; amount: number | bigint },
): RefundAttempt {
  return {
    refundRef: refund.refundRef as string,
    amount: Number(refund.amount),
    whole: Number(refund.amount) === Number(payment.received),
    payment: attemptOf(settings, payment),
    transactionId: payment.transactionId as string,
  };
}

export function refundIn(payment: Payment, refundId: string): Refund {
  return found(
    payment.refunds.find(({ id }) => id === refundId),
    'refundId',
  );
}

/** The drawer has no coins, so cash goes out rounded as it came in. */
export function payoutRounding({ store }: Scope, method: string, amount: number): number {
  return method === 'CASH' ? cashRounding(amount, store.cashRounding) : 0;
}

/** Owed money leaves by this method. */
export function postPayout(
  scope: Scope,
  subject: Parameters<typeof post>[2],
  by: Pick<Payment, 'method' | 'tender'>,
  amount: number,
): void {
  const rounding = payoutRounding(scope, by.method, amount);
  post(scope, 'REFUND', subject, [
    ['owed', amount],
    ['rounding', rounding],
    [assetAccount(by), -amount - rounding],
  ]);
}

/** Takes word of a refund, as `settle` does of a payment. A failed refund's money stays owed. */
export function settleRefund(
  scope: Scope,
  order: Order,
  before: Payment,
  stored: Refund,
  source: WordSource,
  report: RefundReport,
): Order {
  const finding = { amount: stored.amount, evidence: { source, code: report.code, amount: null } };
  const review = (payment: Payment, subject: string): Payment =>
    flagOnce(scope, payment, { kind: 'NEEDS_REVIEW', ...finding }, subject);
  const certain = report.state === 'refunded' ? 'REFUNDED' : report.state === 'failed' ? 'FAILED' : undefined;

  if (!isOpen(stored)) {
    const payment = certain && certain !== stored.status ? review(before, `${stored.id}/${certain}`) : before;
    return payment === before ? order : withPayment(order, payment);
  }

  const refund = {
    ...stored,
    status: move(REFUND_STATES, stored.status, certain ?? 'UNKNOWN'),
    settledAt: certain ? scope.at : null,
  };
  let payment = { ...before, refunds: put(before.refunds, refund) };
  if (certain) {
    announceRefund(scope, refund);
    payment = unflag(scope, payment, ({ key }) => key === keyOf(before, 'NEEDS_REVIEW', refund.id));
  }
  if (certain === 'REFUNDED') {
    const subject = { orderId: order.id, paymentId: payment.id, memo: refund.reason };
    postPayout(scope, subject, { method: refund.method, tender: payment.tender }, refund.amount);
    payment = unflagRepaid(scope, payment);
  } else if (certain === 'FAILED') {
    payment = flag(scope, payment, { kind: 'REFUND_FAILED', ...finding }, refund.id);
  } else if (stored.lookupAt === null || hasPassed(reviewAt(stored), scope.now)) {
    // The provider has no way to ask, or has not said in a day.
    payment = review(payment, refund.id);
  }
  refund.deadlineAt = refundDeadline(payment, refund);
  const same = refund.status === stored.status && payment.discrepancies === before.discrepancies;
  return same && !hasPassed(stored.deadlineAt, scope.now) ? order : withPayment(order, payment);
}

export function hearRefund(
  name: string,
  refund: Pick<Refund, 'id' | 'orderId' | 'paymentId'>,
  source: WordSource,
  report: RefundReport,
): Command {
  const command = onPayment(
    name,
    { id: refund.paymentId, orderId: refund.orderId },
    {
      decide: (work, order, payment) =>
        settleRefund(work, order, payment, refundIn(payment, refund.id), source, report),
    },
  );
  return { ...command, urgent: true };
}
