// Money that was reported and turns out never to have come. However many discrepancies say so, it leaves the books once.
import { assetAccount, type Leg, post } from '../ledger/posting.ts';
import { feeOn, type Payment } from '../model/payment.ts';
import type { Scope, Source } from '../platform/rows.ts';

interface Missing {
  /** Taken off the provider's receivable so far. */
  gone: number;
  /** The part of that which stands as the store's loss. */
  lost: number;
}

/** By payment. It sums the ledger, so a command that needs it must run alone. */
export const missingMoney: Source<Missing> = {
  select: `SELECT json_build_object(
      'gone', coalesce(-sum(e."amount") FILTER (WHERE e."account" LIKE 'receivable:%'), 0),
      'lost', coalesce(sum(e."amount") FILTER (WHERE e."account" = 'losses'), 0))
    FROM "Payment" p JOIN "LedgerEntry" e ON e."orderId" = p."orderId" AND e."paymentId" = p."id"
    WHERE p."id" = k.id AND e."kind" = 'RESOLUTION'`,
};

function missingOn(scope: Scope, payment: Payment): Missing {
  return scope.get(missingMoney, payment.id) as Missing;
}

export function withFee(scope: Scope, payment: Payment, fee: number, memo: string): Payment {
  post(scope, 'FEE', { orderId: payment.orderId, paymentId: payment.id, memo }, [
    ['fees', fee - payment.fee],
    [assetAccount(payment), payment.fee - fee],
  ]);
  return { ...payment, fee };
}

/** A provider charges nothing for money that it never had, so that part of the fee goes too. */
function takeOut(scope: Scope, payment: Payment, amount: number, against: Leg[], memo: string): Payment {
  const subject = { orderId: payment.orderId, paymentId: payment.id, memo };
  post(scope, 'RESOLUTION', subject, [...against, [assetAccount(payment), -amount]]);
  const had = Math.max(0, payment.received - missingOn(scope, payment).gone);
  const left = Math.max(0, had - amount);
  const fee = left && Math.max(0, payment.fee - feeOn(payment, had) + feeOn(payment, left));
  return withFee(scope, payment, fee, memo);
}

/** The provider has only `figure` of what the payment received. */
export function bookLoss(scope: Scope, payment: Payment, figure: number, memo: string): Payment {
  const loss = payment.received - missingOn(scope, payment).gone - figure;
  return loss > 0 ? takeOut(scope, payment, loss, [['losses', loss]], memo) : payment;
}

/** Nobody is owed money that never came. If it was already booked as a loss, it is no loss either. */
export function dismissOwed(scope: Scope, payment: Payment, amount: number, memo: string): Payment {
  const noLoss = Math.min(amount, missingOn(scope, payment).lost);
  const against: Leg[] = [
    ['owed', amount],
    ['losses', -noLoss],
  ];
  return takeOut(scope, payment, amount - noLoss, against, memo);
}
