import { z } from 'zod';
import { requireTable, tables } from '../catalog/tables.ts';
import { approval, distinct, id, name, note, optional, taxCode } from '../model/input.ts';
import { type Buyer, requireStatus } from '../model/order.ts';
import { linesTotal, repriced } from '../model/pricing.ts';
import { announceSale } from '../webhooks/payloads.ts';
import type { Command } from '../write/command.ts';
import { checkDiscount, checkTotalDiscount, discountInput } from './discounts.ts';
import { orderCommand, orderInput } from './order-command.ts';

const buyerInput = z
  .object({
    name,
    address: note(300),
    taxCode: optional(taxCode),
    email: optional(z.email().max(200)),
  })
  .meta({ type: 'BuyerInput' })
  .transform(({ name, address = null, taxCode = null, email = null }): Buyer => ({ name, address, taxCode, email }));

export const updateOrderInput = orderInput.extend({
  tableIds: optional(z.array(id).max(50).check(distinct())).describe('All its tables: this moves the order.'),
  note: note(1000),
  discount: discountInput,
  buyer: optional(buyerInput).describe('Can also be set during and after the sale. The rest needs DRAFT.'),
  approval,
});

export function updateOrder(input: z.output<typeof updateOrderInput>): Command {
  const { note, discount, buyer } = input;
  const tableIds = input.tableIds === null ? [] : input.tableIds;
  return orderCommand('updateOrder', input, {
    locks: [[tables, tableIds ?? []]],
    decide(work, order) {
      if (buyer !== undefined && [tableIds, note, discount].every((field) => field === undefined)) {
        const saved = work.save({ ...requireStatus(order, 'DRAFT', 'PROCESSING', 'COMPLETED'), buyer });
        if (saved.status === 'COMPLETED') announceSale(work, 'order.updated', saved);
        return;
      }
      requireStatus(order, 'DRAFT');
      for (const [index, tableId] of (tableIds ?? []).entries()) requireTable(work, tableId, ['tableIds', index]);
      checkDiscount(work, discount, order.lines.length > 0 ? linesTotal(order.lines) : null, []);
      const given = Object.entries({ tableIds, note, discount, buyer }).filter(([, value]) => value !== undefined);
      const changed = repriced(order, Object.fromEntries(given));
      checkTotalDiscount(work, order, changed, Boolean(discount));
      work.save(changed, { note, amount: discount === undefined ? undefined : changed.orderDiscount });
    },
  });
}
