import { z } from 'zod';
import { distinct, id } from '../model/input.ts';
import { mergeLines } from '../model/lines.ts';
import { type Discount, type Line, type Order, requireStatus } from '../model/order.ts';
import { discountOn, gross, orderDiscountByLine, repriced } from '../model/pricing.ts';
import { invalid } from '../model/refusal.ts';
import type { Command } from '../write/command.ts';
import { orders } from '../write/order-rows.ts';
import { closed } from './lifecycle.ts';
import { orderCommand, orderInput } from './order-command.ts';

export const mergeOrdersInput = orderInput.extend({ sourceOrderIds: z.array(id).min(1).max(50).check(distinct()) });

function withOrderDiscountOnLines(order: Order): Line[] {
  const shares = orderDiscountByLine(order);
  return order.lines.map((line) => {
    const part = shares.get(line) ?? 0;
    if (part === 0) return line;
    const amount = gross(line) - line.total + part;
    // A percent is kept where it gives the same figure, since it follows later changes of quantity.
    const same = order.discount && 'rate' in order.discount && discountOn(gross(line), order.discount) === amount;
    return { ...line, discount: same ? order.discount : { amount } };
  });
}

/** One order-wide percent carries over if all have it. Any other order discount moves onto the lines that it covered. */
function combined(all: Order[], target: Order): { lines: Line[]; discount: Discount | null } {
  const withLines = all.filter((order) => order.lines.length > 0);
  const rateOf = ({ discount }: Order): number | undefined =>
    discount && 'rate' in discount ? discount.rate : undefined;
  const [first = target] = withLines;
  const uniform = withLines.length <= 1 || withLines.every((order) => rateOf(order) && rateOf(order) === rateOf(first));
  if (uniform) return { lines: all.flatMap((order) => order.lines), discount: first.discount };
  return { lines: all.flatMap(withOrderDiscountOnLines), discount: null };
}

export function movedItems(lines: Line[], sign: 1 | -1): { name: string; quantity: number }[] {
  return lines.map(({ name, quantity }) => ({ name, quantity: sign * quantity }));
}

export function mergeOrders(input: z.output<typeof mergeOrdersInput>): Command {
  return orderCommand('mergeOrders', input, {
    locks: [[orders, input.sourceOrderIds]],
    decide(work, target) {
      const sources = input.sourceOrderIds.map((sourceId, index) => {
        const field = ['sourceOrderIds', index];
        if (sourceId === target.id) throw invalid(field, 'is the target itself.', 'trùng với đơn nhận.');
        const source = requireStatus(work.order(sourceId, field), 'DRAFT');
        if (source.pricesIncludeVat !== target.pricesIncludeVat || source.serviceRate !== target.serviceRate) {
          throw invalid(
            field,
            'was opened under other VAT or service charge settings, so merging would change its price.',
            'được mở với cách tính VAT hoặc phí phục vụ khác nên không thể gộp.',
            'WRONG_STATE',
          );
        }
        return source;
      });
      const all = [requireStatus(target, 'DRAFT'), ...sources];
      const { lines, discount } = combined(all, target);
      const distinctOf = <T>(pick: (order: Order) => T[]): T[] => [...new Set(all.flatMap(pick))];

      const merged = repriced(target, {
        lines: mergeLines(lines),
        discount,
        tableIds: distinctOf((order) => order.tableIds),
        ticketIds: distinctOf((order) => order.ticketIds),
        kitchenNotices: all.flatMap((order) => order.kitchenNotices),
        note: distinctOf((order) => (order.note ? [order.note] : [])).join('\n') || null,
        buyer: all.find((order) => order.buyer)?.buyer ?? null,
      });
      const arrived = sources.flatMap((source) => source.lines);
      work.save(merged, { orderIds: input.sourceOrderIds, items: movedItems(arrived, 1) });
      for (const source of sources) {
        const emptied = repriced(source, { lines: [], discount: null, kitchenNotices: [], mergedIntoId: target.id });
        work.save(closed(work, emptied, 'MERGED'), { orderIds: [target.id], items: movedItems(source.lines, -1) });
      }
    },
  });
}
