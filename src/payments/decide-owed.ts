import { post } from '../ledger/posting.ts';
import type { Discrepancy, Resolution } from '../model/discrepancy.ts';
import type { Order } from '../model/order.ts';
import { isOpen, type Payment, paymentInProgress, refundableOn, unclaimedOn, withPayment } from '../model/payment.ts';
import { invalid } from '../model/refusal.ts';
import type { Work } from '../write/work.ts';
import { refundOf, unflagRepaid } from './discrepancies.ts';
import { dismissOwed } from './missing-money.ts';
import { addRefund, type RefundTerms } from './open-refund.ts';

/** Does as the manager says with owed money. Any part that was booked as a loss never came, and is dismissed. */
export function decideOwed(
  work: Work,
  order: Order,
  stored: Payment,
  discrepancy: Discrepancy,
  terms: RefundTerms & { resolution: Resolution },
): Order {
  // The rest of an open payment may still come, and then this money belongs on the order.
  if (isOpen(stored)) throw paymentInProgress(stored);
  const { resolution, reason: memo } = terms;
  const owed = Math.min(discrepancy.amount, unclaimedOn(stored));
  const failed = discrepancy.kind === 'REFUND_FAILED' ? refundOf(stored, discrepancy) : undefined;
  if (failed && resolution === 'DISMISS' && owed > 0)
    return addRefund(work, order, stored, owed, { ...terms, inCash: false, madeAs: failed.refundRef }).order;

  // A failed refund's money was on the order, so it bears only what the order cannot. Money in excess bears a loss first.
  const real = failed ? refundableOn(stored).owed : Math.max(0, owed - stored.lost);
  const amount = resolution === 'DISMISS' ? 0 : Math.min(owed, real);
  if (resolution === 'REFUND' && amount === 0 && owed > 0) {
    const english = 'this money never came, and was booked as a loss. ACCEPT closes it.';
    throw invalid(
      ['resolution'],
      english,
      'khoản này không hề về và đã ghi là mất. Hãy chọn ghi nhận.',
      'AMOUNT_TOO_HIGH',
    );
  }
  const payment = dismissOwed(work, stored, owed - amount, memo);
  if (resolution === 'REFUND' && amount > 0) return addRefund(work, order, payment, amount, terms).order;
  post(work, 'RESOLUTION', { orderId: order.id, paymentId: payment.id, memo }, [
    ['owed', amount],
    ['other-income', -amount],
  ]);
  return withPayment(order, unflagRepaid(work, { ...payment, cleared: payment.cleared + amount }));
}
