// The ways in which a checkout ends without a sale.
import type { z } from 'zod';
import { sendTickets } from '../kitchen/tickets.ts';
import { voidInput, voidSent } from '../kitchen/voids.ts';
import { formatMoney } from '../model/money.ts';
import { type Order, requireStatus, requireVersion } from '../model/order.ts';
import { isOpen, paid, paymentInProgress } from '../model/payment.ts';
import { Refusal } from '../model/refusal.ts';
import { hasPassed } from '../model/time.ts';
import type { Command } from '../write/command.ts';
import type { Work } from '../write/work.ts';
import { closed, release } from './lifecycle.ts';
import { expectedVersion, heldStock, lineStock, onOrder, orderCommand, orderInput } from './order-command.ts';

/** A replaced payment counts too: its link can still be paid. */
function releaseUnpaid(work: Work, order: Order): Order {
  const open = order.payments.find(isOpen);
  if (open) throw paymentInProgress(open);
  if (paid(order) > 0) {
    const amount = formatMoney(paid(order));
    throw new Refusal(
      'WRONG_STATE',
      `${amount} is paid on this order. Refund it first.`,
      `Đơn đã nhận ${amount}, hãy hoàn tiền trước.`,
    );
  }
  return release(work, order);
}

export const reopenOrderInput = orderInput;

export function reopenOrder(input: z.output<typeof reopenOrderInput>): Command {
  return orderCommand('reopenOrder', input, {
    needs: (order) => [heldStock(order)],
    decide: (work, order) => void work.save(releaseUnpaid(work, requireStatus(order, 'PROCESSING'))),
  });
}

export const cancelOrderInput = orderInput.extend({ expectedVersion, ...voidInput });

export function cancelOrder(input: z.output<typeof cancelOrderInput>): Command {
  return orderCommand('cancelOrder', input, {
    needs: (order) => [input.restock ? lineStock(order) : heldStock(order)],
    decide(work, order) {
      requireVersion(requireStatus(order, 'DRAFT', 'PROCESSING'), input.expectedVersion);
      const draft = order.status === 'PROCESSING' ? releaseUnpaid(work, order) : order;
      const voids = draft.lines.flatMap((line) => voidSent(work, draft, line, line.sent, input));
      const told = sendTickets(work, { ...draft, kitchenNotices: [...draft.kitchenNotices, ...voids] }, () => false);
      work.save(closed(work, told, 'CANCELLED'), { note: input.reason });
    },
  });
}

/** Only a HELD hold has an expiry, so the clock never takes stock from someone who is paying. */
export function expireHold(orderId: string): Command<void> {
  return onOrder('expireHold', orderId, {
    needs: (order) => [heldStock(order)],
    decide(work, order) {
      if (hasPassed(order.holdExpiresAt, work.now)) work.save({ ...release(work, order), holdLapsed: true });
    },
  });
}
