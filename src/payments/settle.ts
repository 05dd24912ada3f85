// The one function that takes word of a payment, whoever gives it. It never refuses, and a repeat changes nothing.
import { assetAccount, post } from '../ledger/posting.ts';
import { type Discrepancy, type Evidence, statedIn, type WordSource } from '../model/discrepancy.ts';
import { sum } from '../model/money.ts';
import type { Order } from '../model/order.ts';
import { balance, feeOn, isOpen, type Payment, paid, put, standing, withPayment } from '../model/payment.ts';
import type { Report } from '../model/report.ts';
import { move, PAYMENT_STATES, type PaymentStatus } from '../model/states.ts';
import { complete, release } from '../orders/lifecycle.ts';
import type { Scope } from '../platform/rows.ts';
import { paymentDeadline } from './deadlines.ts';
import { flag, flagged, flagOnce, keyOf, unflag } from './discrepancies.ts';
import { checkVouched } from './missing-money.ts';

export interface Word {
  source: WordSource;
  /** A certain "not found" is given as `failed`. */
  report: Report;
}

/** Returns the very same order if the word is not news. */
export function settle(scope: Scope, order: Order, before: Payment, word: Word): Order {
  const counted = count(before, word);
  const status = nextStatus(counted, word);
  let payment = counted;
  if (status !== before.status) {
    payment = { ...counted, status: move(PAYMENT_STATES, before.status, status) };
    if (!isOpen(payment)) payment.settledAt = scope.at;
    if (status === 'PAID' && order.status === 'PROCESSING') payment.applied = Math.min(payment.amount, balance(order));
  }
  book(scope, before, payment);
  payment = flagContradictions(scope, before, payment, word);
  if (payment === before) return order;

  const next = withPayment(order, { ...payment, deadlineAt: paymentDeadline(payment) });
  if (next.status !== 'PROCESSING' || !isOpen(before) || isOpen(payment)) return next;
  if (balance(next) === 0) return complete(scope, next);
  return paid(next) === 0 && !next.payments.some(isOpen) ? release(scope, next) : next;
}

/** What has arrived is the larger of the distinct transfers' sum and the best total that anyone has given. */
function count(payment: Payment, { source, report }: Word): Payment {
  let { transfers } = payment;
  if (report.state === 'transfer') {
    const known = transfers.find(({ id }) => id === report.transactionId);
    if (!known || known.amount < report.amount)
      transfers = put(transfers, { id: report.transactionId, amount: report.amount });
  }
  const total = 'total' in report ? (report.total ?? 0) : 0;
  const reported = Math.max(
    payment.received - payment.vouched,
    source === 'MANAGER' ? 0 : total,
    sum(transfers, ({ amount }) => amount),
  );
  const received = Math.max(payment.received, total, reported);
  const vouched = received - reported;
  const transactionId = payment.transactionId ?? ('transactionId' in report ? (report.transactionId ?? null) : null);
  const debitReported = payment.debitReported || report.state === 'review';
  const same =
    transfers === payment.transfers &&
    received === payment.received &&
    vouched === payment.vouched &&
    transactionId === payment.transactionId &&
    debitReported === payment.debitReported;
  if (same) return payment;
  const counted = { ...payment, transfers, received, vouched, transactionId, debitReported };
  return { ...counted, fee: payment.fee + feeOn(payment, standing(counted)) - feeOn(payment, standing(payment)) };
}

function nextStatus(payment: Payment, { source, report }: Word): PaymentStatus {
  if (!isOpen(payment)) return payment.status;
  if (payment.received >= payment.amount) return 'PAID';
  // `paid` here is a payment that the provider closed short.
  if (report.state === 'failed' || report.state === 'paid') return 'FAILED';
  // A look-up or notification that leaves a link open only says that the customer is taking their time.
  const unsure = report.state === 'review' || source === 'ANSWER' || source === 'CLOCK';
  return unsure ? 'UNKNOWN' : payment.status;
}

/** Only the increase is booked. What does not go on the order is owed. */
function book(scope: Scope, before: Payment, payment: Payment): void {
  const subject = { orderId: payment.orderId, paymentId: payment.id };
  const asset = assetAccount(payment);
  const arrived = payment.received - before.received;
  const applied = payment.applied - before.applied;
  const rounding = arrived > 0 ? payment.rounding : 0;
  post(scope, 'PAYMENT', subject, [
    [asset, arrived + rounding],
    ['rounding', -rounding],
    ['deposits', -applied],
    ['owed', applied - arrived],
  ]);
  post(scope, 'FEE', subject, [
    ['fees', payment.fee - before.fee],
    [asset, before.fee - payment.fee],
  ]);
}

/** A statement can be ahead of the notification that it is about. */
function nowAgrees(discrepancy: Discrepancy, payment: Payment): boolean {
  const { kind } = discrepancy;
  return (kind === 'MISSING_IN_BOOKS' || kind === 'STATEMENT_AMOUNT') && statedIn(discrepancy) === standing(payment);
}

function flagContradictions(scope: Scope, before: Payment, settled: Payment, { source, report }: Word): Payment {
  const stated = report.state === 'transfer' ? report.amount : 'total' in report ? report.total : undefined;
  const evidence: Omit<Evidence, 'at'> = { source, code: report.code, amount: stated ?? null };
  const checked = checkVouched(scope, before, settled, evidence);
  let payment = checked;
  let stray = payment.received - before.received;

  if (standing(checked) > standing(before))
    payment = unflag(scope, payment, (discrepancy) => nowAgrees(discrepancy, checked));
  if (isOpen(before) && !isOpen(payment)) {
    payment = unflag(scope, payment, ({ key }) => key === keyOf(before, 'NEEDS_REVIEW'));
  }
  if (isOpen(before) && payment.status === 'PAID') {
    // A shortfall has now been made up, and only an excess is left to explain.
    payment = unflag(scope, payment, (discrepancy) => discrepancy === flagged(before, 'AMOUNT_MISMATCH'));
    stray = payment.received - payment.amount;
    const unneeded = payment.amount - payment.applied;
    if (unneeded > 0) payment = flag(scope, payment, { kind: 'OVERPAID', amount: unneeded, evidence });
  }
  if (stray > 0) {
    const kind = before.status === 'FAILED' ? 'PAID_AFTER_FAILED' : 'AMOUNT_MISMATCH';
    payment = flag(scope, payment, { kind, amount: stray, evidence });
  }
  // A link that was closed with all of its money in is paid, however often that is said.
  if (report.state === 'failed' && before.status === 'PAID' && (report.total ?? 0) < payment.amount) {
    payment = flagOnce(scope, payment, { kind: 'FAILED_AFTER_PAID', amount: payment.amount, evidence });
  }
  if (report.state === 'review' && !before.debitReported && payment.status !== 'PAID') {
    payment = flag(scope, payment, { kind: 'NEEDS_REVIEW', amount: payment.amount, evidence });
  }
  return payment;
}
