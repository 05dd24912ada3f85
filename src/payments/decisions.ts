// A manager's ways to end what would otherwise stay open. Each is on the record, with its reason.
import { z } from 'zod';
import { assetAccount, drawer, openShiftId, post } from '../ledger/posting.ts';
import { id, idempotencyKey, note, reason } from '../model/input.ts';
import { cashRounding } from '../model/money.ts';
import { requireStatus, requireVersion } from '../model/order.ts';
import {
  balance,
  claims,
  isOpen,
  type Payment,
  paymentInProgress,
  type Refund,
  withPayment,
} from '../model/payment.ts';
import { invalid, Refusal } from '../model/refusal.ts';
import type { Report } from '../model/report.ts';
import { complete, paying } from '../orders/lifecycle.ts';
import { expectedVersion, heldStock, orderCommand, orderInput } from '../orders/order-command.ts';
import type { Source } from '../platform/rows.ts';
import { announceSale } from '../webhooks/payloads.ts';
import type { Command } from '../write/command.ts';
import { COUNTER_METHODS, paymentMethod, tenderOf } from './open.ts';
import { onPayment, type PaymentRef, paymentInput } from './payment-command.ts';
import { settle } from './settle.ts';
import { refundIn, settleRefund } from './settle-refund.ts';

function requireOpen(movement: Payment | Refund): void {
  if (!isOpen(movement))
    throw new Refusal('WRONG_STATE', `It is already ${movement.status}.`, 'Khoản này đã có kết quả cuối cùng.');
}

const succeeded = z.boolean().describe('What the provider says, having been asked.');

export const settlePaymentInput = paymentInput.extend({ succeeded, reason });

export function settlePayment(input: z.output<typeof settlePaymentInput>, ref: PaymentRef): Command {
  const code = input.reason;
  const command = onPayment('settlePayment', ref, {
    note: input.reason,
    decide(work, order, payment) {
      requireOpen(payment);
      const report: Report = input.succeeded
        ? { state: 'paid', total: payment.amount, code }
        : { state: 'failed', code };
      return settle(work, order, payment, { source: 'MANAGER', report });
    },
  });
  return { ...command, input };
}

export const settleRefundInput = z.object({ idempotencyKey, refundId: id, succeeded, reason });

export function decideRefund(input: z.output<typeof settleRefundInput>, ref: PaymentRef): Command {
  const command = onPayment('settleRefund', ref, {
    note: input.reason,
    decide(work, order, payment) {
      const refund = refundIn(payment, input.refundId);
      requireOpen(refund);
      return settleRefund(work, order, payment, refund, 'MANAGER', {
        state: input.succeeded ? 'refunded' : 'failed',
        code: input.reason,
      });
    },
  });
  return { ...command, input, decide: (work) => ({ ...command.decide(work), refundIds: [input.refundId] }) };
}

export const writeOffOrderInput = orderInput.extend({ expectedVersion, reason });

export function writeOffOrder(input: z.output<typeof writeOffOrderInput>): Command {
  return orderCommand('writeOffOrder', input, {
    needs: (order) => [heldStock(order)],
    decide(work, order) {
      const [claim] = claims(requireVersion(requireStatus(order, 'PROCESSING'), input.expectedVersion));
      if (claim) throw paymentInProgress(claim);
      work.save(complete(work, paying(order), input.reason), { amount: balance(order), note: input.reason });
    },
  });
}

export const correctPaymentInput = paymentInput.extend({
  method: paymentMethod.describe('CASH or EXTERNAL: how it was really paid.'),
  tender: note(50),
  reference: note(100),
  reason,
});

/** The id of the shift that was open when a payment was taken. */
const shiftOfPayment: Source<string> = {
  select: `SELECT to_json(s."id") FROM "Payment" p JOIN "Shift" s ON s."storeId" = p."storeId"
    WHERE p."id" = k.id AND (s."openedAt", s."id") < (p."createdAt", p."id") AND coalesce(s."closedAt" >= p."createdAt", true)
    ORDER BY s."id" DESC LIMIT 1`,
};

function cashIn(payment: Payment): number {
  return payment.method === 'CASH' ? payment.amount + payment.rounding : 0;
}

export function correctPayment(input: z.output<typeof correctPaymentInput>, ref: PaymentRef): Command {
  const { method } = input;
  const command = onPayment('correctPayment', ref, {
    note: input.reason,
    needs: (_, work) => [drawer(work), [shiftOfPayment, [ref.id]]],
    decide(work, order, wrong) {
      if (!COUNTER_METHODS.includes(method))
        throw invalid(['method'], 'must be CASH or EXTERNAL.', 'phải là CASH hoặc EXTERNAL.');
      if (wrong.accountId || wrong.refunds.length > 0) {
        throw new Refusal(
          'WRONG_STATE',
          'Only a CASH or EXTERNAL payment with no refunds can be corrected.',
          'Chỉ sửa được khoản thu tại quầy chưa có hoàn tiền.',
        );
      }
      const cash = method === 'CASH';
      const tender = cash ? null : tenderOf(work.store, input.tender);
      if (method === wrong.method && tender === wrong.tender)
        throw invalid(['method'], 'is how it was recorded.', 'trùng với hình thức đã ghi.');
      const rounding = cash ? cashRounding(wrong.amount, work.store.cashRounding) : 0;
      const reference = cash ? null : (input.reference ?? null);
      const right = { ...wrong, method, tender, reference, rounding, tendered: cash ? wrong.amount + rounding : null };
      const shiftId = work.get(shiftOfPayment, wrong.id);
      const outsideShift = shiftId !== work.get(openShiftId, work.store.id);
      const subject = { orderId: order.id, paymentId: wrong.id, memo: input.reason, outsideShift };
      post(work, 'CORRECTION', subject, [
        [assetAccount(wrong), -wrong.amount - wrong.rounding],
        [assetAccount(right), right.amount + right.rounding],
        ['rounding', wrong.rounding - right.rounding],
      ]);
      // A closed shift's count has already booked the mistake as cash over or short, which this now explains.
      const explained = shiftId && outsideShift ? cashIn(wrong) - cashIn(right) : 0;
      post(work, 'CASH_COUNT', subject, [
        ['cash', explained],
        ['cash-over-short', -explained],
      ]);
      const corrected = withPayment(order, right);
      if (order.status === 'COMPLETED') announceSale(work, 'order.updated', corrected);
      return corrected;
    },
  });
  return { ...command, input };
}
