import { z } from 'zod';
import { assetAccount, drawer, type Leg, post } from '../ledger/posting.ts';
import { type Discrepancy, isOwed, RESOLUTIONS, type Resolution, statedIn } from '../model/discrepancy.ts';
import { id, idempotencyKey, reason } from '../model/input.ts';
import { isOpen, type Payment, withPayment } from '../model/payment.ts';
import { found, invalid, Refusal } from '../model/refusal.ts';
import type { Account } from '../providers/accounts.ts';
import type { Command } from '../write/command.ts';
import { acceptFigure } from './accept-figure.ts';
import type { Timing } from './deadlines.ts';
import { decideOwed } from './decide-owed.ts';
import { refundOf, resolved, withDiscrepancy } from './discrepancies.ts';
import { inCash } from './open-refund.ts';
import { onPayment } from './payment-command.ts';
import { postPayout } from './settle-refund.ts';
import { bookingNeeds, bookStray, requireNoLess, strays } from './strays.ts';

export const resolveDiscrepancyInput = z.object({
  idempotencyKey,
  discrepancyId: id,
  resolution: z.enum(Object.keys(RESOLUTIONS) as Resolution[]).meta({ type: 'Resolution' }),
  inCash,
  reason,
});
type Input = z.output<typeof resolveDiscrepancyInput>;

function checked(discrepancy: Discrepancy | undefined, { resolution }: Input): Discrepancy {
  const open = found(discrepancy, 'discrepancyId');
  if (open.resolvedAt) throw new Refusal('WRONG_STATE', 'It has already been resolved.', 'Sai lệch này đã được xử lý.');
  if (resolution === 'SETTLED' || (resolution === 'REFUND' && !isOwed(open))) {
    throw invalid(['resolution'], `does not apply to ${open.kind}.`, 'không áp dụng cho sai lệch này.');
  }
  return open;
}

/** Owed money that is not refunded: the store keeps it, or the provider does not have it. */
function clearing(discrepancy: Discrepancy, resolution: Resolution, amount: number): Leg[] {
  return [
    ['owed', amount],
    [resolution === 'ACCEPT' ? 'other-income' : assetAccount(discrepancy), -amount],
  ];
}

function resolveOnPayment(
  input: Input,
  paymentId: string,
  orderId: string,
  accounts: Account[],
  timing: Timing,
): Command {
  const { discrepancyId, resolution, reason } = input;
  const command = onPayment(
    'resolveDiscrepancy',
    { id: paymentId, orderId },
    {
      note: reason,
      needs: (_, work) => [drawer(work)],
      decide(work, order, before) {
        const discrepancy = checked(
          before.discrepancies.find(({ id }) => id === discrepancyId),
          input,
        );
        const payment = withDiscrepancy(before, resolved(work, discrepancy, resolution, reason));
        if (isOwed(discrepancy)) return decideOwed(work, order, payment, discrepancy, { ...input, accounts, timing });
        const reminder = discrepancy.kind === 'NEEDS_REVIEW';
        if (reminder) requireDecided(before, discrepancy);
        return resolution === 'ACCEPT' && !reminder
          ? acceptFigure(work, order, payment, discrepancy, reason)
          : withPayment(order, payment);
      },
    },
  );
  return {
    ...command,
    input,
    decide(work) {
      const refundIds = (): string[] =>
        work.order(orderId).payments.flatMap(({ refunds }) => refunds.map(({ id }) => id));
      const earlier = refundIds();
      return { ...command.decide(work), discrepancyId, refundIds: refundIds().filter((id) => !earlier.includes(id)) };
    },
  };
}

/** Closing the reminder would hide something that is still open. */
function requireDecided(payment: Payment, discrepancy: Discrepancy): void {
  if (!isOpen(refundOf(payment, discrepancy) ?? payment)) return;
  throw new Refusal(
    'WRONG_STATE',
    'Check with the provider, then use settlePayment or settleRefund.',
    'Hãy hỏi nhà cung cấp rồi xác nhận kết quả của khoản thanh toán hoặc hoàn tiền.',
  );
}

type Located = Pick<Discrepancy, 'key' | 'method' | 'txnRef' | 'orderId' | 'paymentId'>;

/** With no payment there is nothing to refund through the provider, so a refund is recorded as paid by hand. */
function resolveStray(input: Input, { key, method, txnRef }: Located): Command {
  const { discrepancyId, resolution, reason } = input;
  const booking = { method, txnRef, subject: discrepancyId };
  return {
    name: 'resolveDiscrepancy',
    input,
    alone: true,
    needs: (work) => [...bookingNeeds(booking, key), drawer(work)],
    decide(work) {
      const discrepancy = checked(work.get(strays, key), input);
      const { amount } = discrepancy;
      const subject = { memo: `${txnRef}: ${reason}` };
      if (resolution === 'ACCEPT' && !isOwed(discrepancy)) requireNoLess(work, booking, statedIn(discrepancy));
      work.set(strays, key, resolved(work, discrepancy, resolution, reason));
      if (resolution === 'REFUND')
        postPayout(work, subject, { method: input.inCash ? 'CASH' : method, tender: null }, amount);
      else if (isOwed(discrepancy)) post(work, 'RESOLUTION', subject, clearing(discrepancy, resolution, amount));
      else if (resolution === 'ACCEPT')
        bookStray(work, booking, { source: 'STATEMENT', code: reason, amount: statedIn(discrepancy) });
      return { discrepancyId };
    },
  };
}

export function resolveDiscrepancy(input: Input, where: Located, accounts: Account[], timing: Timing): Command {
  const { paymentId, orderId } = where;
  return paymentId && orderId
    ? resolveOnPayment(input, paymentId, orderId, accounts, timing)
    : resolveStray(input, where);
}
