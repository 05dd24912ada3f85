import type { z } from 'zod';
import { money } from '../model/input.ts';
import { formatMoney } from '../model/money.ts';
import { requireStatus } from '../model/order.ts';
import { Refusal } from '../model/refusal.ts';
import type { Command } from '../write/command.ts';
import { complete, hold, paying } from './lifecycle.ts';
import { lineStock, orderCommand, orderInput } from './order-command.ts';

export const checkoutInput = orderInput.extend({
  expectedTotal: money.describe('The total that the customer was shown.'),
});

export function checkout(input: z.output<typeof checkoutInput>, holdMs: number): Command {
  return orderCommand('checkout', input, {
    needs: (order) => [lineStock(order)],
    decide(work, order) {
      requireStatus(order, 'DRAFT');
      if (order.lines.length === 0) throw new Refusal('ORDER_EMPTY', 'The order has no items.', 'Đơn chưa có món nào.');
      if (order.total !== input.expectedTotal) {
        const total = formatMoney(order.total);
        throw new Refusal('TOTAL_CHANGED', `The total is now ${total}.`, `Tổng tiền đã đổi thành ${total}.`, {
          field: ['expectedTotal'],
        });
      }
      const held = hold(work, order, holdMs);
      work.save(order.total === 0 ? complete(work, paying(held)) : held, { amount: order.total });
    },
  });
}
