import { z } from 'zod';
import { requireTable, tables } from '../catalog/tables.ts';
import { sendTickets } from '../kitchen/tickets.ts';
import { newId } from '../model/id.ts';
import { distinct, id, optional, quantity } from '../model/input.ts';
import { mergeLines, requireCountable } from '../model/lines.ts';
import { formatQuantity, share, sum } from '../model/money.ts';
import { type Discount, type Line, type Order, requireStatus } from '../model/order.ts';
import { discountOn, gross, ORDER_LINES_MAX, repriced } from '../model/pricing.ts';
import { found, invalid } from '../model/refusal.ts';
import type { Command } from '../write/command.ts';
import { blankOrder, counter } from './create.ts';
import { movedItems } from './merge.ts';
import { orderCommand, orderInput } from './order-command.ts';

export const itemQuantities = z
  .array(z.object({ itemId: id, quantity }).meta({ type: 'ItemQuantityInput' }))
  .min(1)
  .max(ORDER_LINES_MAX)
  .check(distinct((item) => item.itemId));

const splitPart = z
  .object({ tableId: optional(id).describe("By default, the order's own tables."), items: itemQuantities })
  .meta({ type: 'SplitPartInput' });

export const splitOrderInput = orderInput.extend({ parts: z.array(splitPart).min(1).max(50) });
type Parts = z.output<typeof splitOrderInput>['parts'];

/** A percent is copied to each piece. An amount is shared among them by what they are worth. */
function shareDiscount<T>(discount: Discount | null, pieces: T[], worth: (piece: T) => number): [T, Discount | null][] {
  if (!discount || 'rate' in discount) return pieces.map((piece) => [piece, discount]);
  const amount = discountOn(sum(pieces, worth), discount);
  return share(amount, pieces, worth).map(([piece, part]) => [piece, part > 0 ? { amount: part } : null]);
}

/** The lines of the source order, then those of each part. */
function dealLines(order: Order, parts: Parts): Line[][] {
  const cuts = new Map(
    order.lines.map((line) => [line.id, { line, left: line.quantity, taken: [] as [number, number][] }]),
  );
  parts.forEach(({ items }, part) => {
    items.forEach(({ itemId, quantity }, index) => {
      const at = ['parts', part, 'items', index];
      const cut = found(cuts.get(itemId), ...at, 'itemId');
      requireCountable(cut.line, quantity, [...at, 'quantity']);
      if (quantity > cut.left) {
        const left = formatQuantity(cut.left);
        throw invalid([...at, 'quantity'], `only ${left} is left to move.`, `chỉ còn ${left} để tách.`);
      }
      cut.left -= quantity;
      cut.taken.push([part + 1, quantity]);
    });
  });

  const hands: Line[][] = [[], ...parts.map(() => [])];
  for (const { line, left, taken } of cuts.values()) {
    // What has been served moves first: a guest who leaves takes the dishes that they ate.
    let sent = line.sent;
    const portions = left > 0 ? [...taken, [0, left] as const] : taken;
    const pieces = portions.map(([hand, quantity], index) => {
      const keepsId = index === portions.length - 1;
      const piece = { ...line, id: keepsId ? line.id : newId(), quantity, sent: Math.min(sent, quantity) };
      sent -= piece.sent;
      return { hand, piece };
    });
    for (const [{ hand, piece }, discount] of shareDiscount(line.discount, pieces, ({ piece }) => gross(piece))) {
      hands[hand]?.push({ ...piece, discount });
    }
  }
  // A piece whose share of a discount is nothing may now equal another line.
  return hands.map(mergeLines);
}

export function splitOrder(input: z.output<typeof splitOrderInput>): Command {
  const { parts } = input;
  return orderCommand('splitOrder', input, {
    locks: [[tables, parts.flatMap(({ tableId }) => tableId ?? [])]],
    needs: (_, work) => [counter(work)],
    decide(work, stored) {
      // Voids and notes that are waiting go now, since their dishes may be about to leave.
      const order = sendTickets(work, requireStatus(stored, 'DRAFT'), () => false);
      const worth = (lines: Line[]): number =>
        sum(lines, (line) => gross(line) - discountOn(gross(line), line.discount));
      const hands: Partial<Order>[] = shareDiscount(order.discount, dealLines(order, parts), worth).map(
        ([lines, discount]) => ({ lines, discount }),
      );
      // An emptied source is what the table's next guests will get.
      if (hands[0]?.lines?.length === 0) {
        hands[0] = { lines: [], discount: null, note: null, buyer: null };
        hands[1] = { ...hands[1], note: order.note, buyer: order.buyer };
      }

      const created = parts.map(({ tableId }, index) => {
        if (tableId) requireTable(work, tableId, ['parts', index, 'tableId']);
        const { pricesIncludeVat, serviceRate, ticketIds } = order;
        const tableIds = tableId ? [tableId] : order.tableIds;
        const part = repriced(blankOrder(work), {
          ...hands[index + 1],
          tableIds,
          pricesIncludeVat,
          serviceRate,
          ticketIds,
        });
        return work.save(part, { orderIds: [order.id], items: movedItems(part.lines, 1) });
      });
      const newOrderIds = created.map(({ id }) => id);
      const gone = created.flatMap(({ lines }) => lines);
      work.save(repriced(order, { ...hands[0] }), { orderIds: newOrderIds, items: movedItems(gone, -1) });
      return { newOrderIds };
    },
  });
}
