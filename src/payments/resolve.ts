import { z } from 'zod';
import { assetAccount, drawer, type Leg, post } from '../ledger/posting.ts';
import { type Discrepancy, isOwed, RESOLUTIONS, type Resolution } from '../model/discrepancy.ts';
import { id, idempotencyKey, reason } from '../model/input.ts';
import type { Order } from '../model/order.ts';
import { isOpen, type Payment, paymentInProgress, unclaimedOn, withPayment } from '../model/payment.ts';
import { found, invalid, Refusal } from '../model/refusal.ts';
import type { Account } from '../providers/accounts.ts';
import type { Command } from '../write/command.ts';
import type { Work } from '../write/work.ts';
import type { Timing } from './deadlines.ts';
import { resolved, withDiscrepancy } from './discrepancies.ts';
import { addRefund, inCash } from './open-refund.ts';
import { onPayment } from './payment-command.ts';
import { settle } from './settle.ts';
import { postPayout } from './settle-refund.ts';
import { flagStray, strayKey, strays } from './strays.ts';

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

/** Owed money that is not refunded: kept, or found never to have come. */
function clearing(discrepancy: Discrepancy, tender: string | null, resolution: Resolution, amount: number): Leg[] {
  return [
    ['owed', amount],
    [resolution === 'ACCEPT' ? 'other-income' : assetAccount({ ...discrepancy, tender }), -amount],
  ];
}

function stated(discrepancy: Discrepancy): number {
  return discrepancy.evidence.at(-1)?.amount ?? 0;
}

/** What the provider turned out not to have, by the decisions made so far. */
function lostOn(payment: Payment): number {
  const accepted = payment.discrepancies.filter(({ resolution }) => resolution === 'ACCEPT');
  const losses = accepted.map((discrepancy) => {
    const { kind, amount } = discrepancy;
    return kind === 'FAILED_AFTER_PAID' ||
      kind === 'MISSING_IN_STATEMENT' ||
      (kind === 'STATEMENT_AMOUNT' && stated(discrepancy) < payment.received)
      ? amount
      : 0;
  });
  return Math.min(payment.received, Math.max(0, ...losses));
}

/** Books the provider's figure in place of ours. */
function acceptFigure(
  work: Work,
  order: Order,
  before: Payment,
  payment: Payment,
  discrepancy: Discrepancy,
  memo: string,
): Order {
  const subject = { orderId: order.id, paymentId: payment.id, memo };
  const asset = assetAccount(payment);
  const figure = stated(discrepancy);
  if (discrepancy.kind === 'STATEMENT_FEE') {
    post(work, 'FEE', subject, [
      ['fees', figure - payment.fee],
      [asset, payment.fee - figure],
    ]);
    return withPayment(order, { ...payment, fee: figure });
  }
  const lost = lostOn(payment) - lostOn(before);
  post(work, 'RESOLUTION', subject, [
    ['losses', lost],
    [asset, -lost],
  ]);
  const next = withPayment(order, payment);
  const more = discrepancy.evidence.at(-1)?.source === 'STATEMENT' && figure > payment.received;
  return more
    ? settle(work, next, payment, { source: 'STATEMENT', report: { state: 'paid', total: figure, code: memo } })
    : next;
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
        if (!isOwed(discrepancy)) {
          if (discrepancy.kind === 'NEEDS_REVIEW') requireDecided(before, discrepancy);
          return resolution === 'ACCEPT'
            ? acceptFigure(work, order, before, payment, discrepancy, reason)
            : withPayment(order, payment);
        }
        // The rest of an open payment may still come, and then this money belongs on the order.
        if (isOpen(payment)) throw paymentInProgress(payment);
        const amount = Math.min(discrepancy.amount, unclaimedOn(payment));
        if (resolution === 'REFUND' && amount > 0)
          return addRefund(work, order, payment, amount, { ...input, accounts, timing }).order;
        post(
          work,
          'RESOLUTION',
          { orderId, paymentId, memo: reason },
          clearing(discrepancy, payment.tender, resolution, amount),
        );
        return withPayment(order, { ...payment, cleared: payment.cleared + amount });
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
function requireDecided(payment: Payment, { key }: Discrepancy): void {
  const subject = payment.refunds.find(({ id }) => key.endsWith(id)) ?? payment;
  if (!isOpen(subject)) return;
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
    needs: (work) => [[strays, [key, strayKey('UNKNOWN_REFERENCE', booking)]], drawer(work)],
    decide(work) {
      const discrepancy = checked(work.get(strays, key), input);
      const { amount } = discrepancy;
      const subject = { memo: `${txnRef}: ${reason}` };
      work.set(strays, key, resolved(work, discrepancy, resolution, reason));
      if (resolution === 'REFUND')
        postPayout(work, subject, { method: input.inCash ? 'CASH' : method, tender: null }, amount);
      else if (isOwed(discrepancy)) post(work, 'RESOLUTION', subject, clearing(discrepancy, null, resolution, amount));
      else if (resolution === 'ACCEPT') {
        flagStray(work, booking, {
          kind: 'UNKNOWN_REFERENCE',
          amount,
          evidence: { source: 'STATEMENT', code: reason, amount },
        });
      }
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
