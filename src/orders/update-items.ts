import { z } from 'zod';
import { offers, requireOnSale } from '../catalog/product.ts';
import { noteForKitchen, voidInput, voidSent } from '../kitchen/voids.ts';
import { distinct, id, note, optional, quantityChange } from '../model/input.ts';
import { mergeLines, requireCountable } from '../model/lines.ts';
import { formatQuantity } from '../model/money.ts';
import { type Line, requireStatus, requireVersion, type TicketItem } from '../model/order.ts';
import { gross, ORDER_LINES_MAX, repriced } from '../model/pricing.ts';
import { found, invalid, type Path } from '../model/refusal.ts';
import type { Command } from '../write/command.ts';
import type { Work } from '../write/work.ts';
import { checkDiscount, checkStretch, checkTotalDiscount, discountInput, discountKept } from './discounts.ts';
import { expectedVersion, lineStock, orderCommand, orderInput } from './order-command.ts';

const itemChange = z
  .object({
    itemId: id,
    quantityChange: optional(quantityChange).describe(
      "Signed, so that two devices' changes both count. A line that reaches zero is removed.",
    ),
    remove: optional(z.boolean()),
    note: note(500),
    discount: discountInput,
  })
  .meta({ type: 'ItemChangeInput' });

export const updateItemsInput = orderInput.extend({
  changes: z
    .array(itemChange)
    .min(1)
    .max(ORDER_LINES_MAX)
    .check(distinct((change) => change.itemId)),
  ...voidInput,
});

function edited(work: Work, line: Line, change: z.output<typeof itemChange>, at: Path): Line {
  const quantity = change.remove ? 0 : line.quantity + (change.quantityChange ?? 0);
  if (quantity < 0) {
    const left = formatQuantity(line.quantity);
    throw invalid([...at, 'quantityChange'], `the line has only ${left}.`, `dòng này chỉ còn ${left}.`);
  }
  requireCountable(line, quantity, [...at, 'quantityChange']);
  if (line.productId && quantity > line.quantity)
    requireOnSale(found(work.get(offers, line.productId)), quantity - line.quantity, [...at, 'quantityChange']);
  const next = {
    ...line,
    quantity,
    sent: Math.min(line.sent, quantity),
    note: change.note === undefined ? line.note : change.note,
    discount: change.discount === undefined ? line.discount : change.discount,
  };
  if (quantity > 0) checkDiscount(work, change.discount, gross(next), at);
  checkStretch(work, next.discount, gross(line), gross(next));
  return next;
}

export function updateItems(input: z.output<typeof updateItemsInput>): Command {
  const growing = new Set(
    input.changes.flatMap(({ itemId, quantityChange }) => ((quantityChange ?? 0) > 0 ? itemId : [])),
  );
  return orderCommand('updateItems', input, {
    needs: (order) => [
      [offers, order.lines.flatMap(({ id, productId }) => (growing.has(id) && productId) || [])],
      ...(input.restock ? [lineStock(order)] : []),
    ],
    decide(work, order) {
      requireStatus(order, 'DRAFT');
      const lines = new Map(order.lines.map((line) => [line.id, line]));
      const notices: TicketItem[] = [];
      const items = input.changes.map((change, index) => {
        const before = found(lines.get(change.itemId), 'changes', index, 'itemId');
        const after = edited(work, before, change, ['changes', index]);
        notices.push(
          ...voidSent(work, order, before, before.sent - after.sent, input),
          ...noteForKitchen(before, after),
        );
        if (after.quantity === 0) lines.delete(after.id);
        else lines.set(after.id, after);
        return { name: after.name, quantity: after.quantity - before.quantity };
      });
      const kitchenNotices = [...order.kitchenNotices, ...notices];
      const left = mergeLines([...lines.values()]);
      const changed = repriced(order, { lines: left, discount: discountKept(work, order, left), kitchenNotices });
      const discountGiven = input.changes.some(({ discount }) => discount);
      checkTotalDiscount(work, order, changed, discountGiven);
      work.save(changed, { items, note: input.reason });
    },
  });
}

export const clearItemsInput = orderInput.extend({ expectedVersion, ...voidInput });

export function clearItems(input: z.output<typeof clearItemsInput>): Command {
  return orderCommand('clearItems', input, {
    needs: (order) => (input.restock ? [lineStock(order)] : []),
    decide(work, order) {
      requireVersion(requireStatus(order, 'DRAFT'), input.expectedVersion);
      const voids = order.lines.flatMap((line) => voidSent(work, order, line, line.sent, input));
      const kitchenNotices = [...order.kitchenNotices, ...voids];
      work.save(repriced(order, { lines: [], discount: discountKept(work, order, []), kitchenNotices }), {
        items: order.lines.map(({ name, quantity }) => ({ name, quantity: -quantity })),
        note: input.reason,
      });
    },
  });
}
