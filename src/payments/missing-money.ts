// Money that was reported and turns out never to have come. It leaves the books once, and returns if it does come.
import { assetAccount, type Leg, post } from '../ledger/posting.ts';
import type { Evidence } from '../model/discrepancy.ts';
import { feeOn, type Payment, standing } from '../model/payment.ts';
import type { Scope } from '../platform/rows.ts';
import { flag, unflag } from './discrepancies.ts';

type Given = Omit<Evidence, 'at'>;

export function withFee(scope: Scope, payment: Payment, fee: number, memo: string): Payment {
  post(scope, 'FEE', { orderId: payment.orderId, paymentId: payment.id, memo }, [
    ['fees', fee - payment.fee],
    [assetAccount(payment), payment.fee - fee],
  ]);
  return { ...payment, fee };
}

/**
 * Takes money off the provider's receivable, as a loss or as no longer owed; negative figures put it back. A provider
 * charges nothing for money that it never had, so the fee follows.
 */
export function takeOut(scope: Scope, payment: Payment, lost: number, notOwed: number, memo: string): Payment {
  const amount = lost + notOwed;
  const legs: Leg[] = [
    ['losses', lost],
    ['owed', notOwed],
    [assetAccount(payment), -amount],
  ];
  post(scope, 'RESOLUTION', { orderId: payment.orderId, paymentId: payment.id, memo }, legs);
  const next = {
    ...payment,
    missing: payment.missing + amount,
    lost: payment.lost + lost,
    cleared: payment.cleared + notOwed,
  };
  const change = feeOn(next, standing(next)) - feeOn(payment, standing(payment));
  return withFee(scope, next, standing(next) && Math.max(0, payment.fee + change), memo);
}

/** Nobody is owed money that never came. If it was already booked as a loss, it is no loss either. */
export function dismissOwed(scope: Scope, payment: Payment, amount: number, memo: string): Payment {
  return amount > 0 ? takeOut(scope, payment, -Math.min(amount, payment.lost), amount, memo) : payment;
}

/** Up to this much of the missing money came after all. It makes good the loss, and the rest is owed again. */
export function bookFound(scope: Scope, payment: Payment, atMost: number, evidence: Given): Payment {
  const amount = Math.min(atMost, payment.missing);
  if (amount <= 0) return payment;
  const owed = Math.max(0, amount - payment.lost);
  const found = takeOut(scope, payment, owed - amount, -owed, evidence.code);
  const kind = payment.status === 'FAILED' ? 'PAID_AFTER_FAILED' : 'AMOUNT_MISMATCH';
  return owed > 0 ? flag(scope, found, { kind, amount: owed, evidence }) : found;
}

/** Sets the provider's word against what had rested on a manager's alone. */
export function checkVouched(scope: Scope, before: Payment, after: Payment, evidence: Given): Payment {
  const confirmed = before.vouched - after.vouched;
  if (confirmed <= 0) return after;
  const reported = after.received - after.vouched;
  const payment = bookFound(scope, after, Math.min(confirmed, reported - standing(after)), evidence);
  const amount = standing(payment) - reported;
  if (amount <= 0) return unflag(scope, payment, ({ kind }) => kind === 'FAILED_AFTER_PAID');
  return flag(
    scope,
    payment,
    { kind: 'FAILED_AFTER_PAID', amount, evidence: { ...evidence, amount: reported } },
    'short',
  );
}
