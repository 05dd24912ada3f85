// Changes to dishes that the kitchen already has.
import { z } from 'zod';
import { requireApproval } from '../access/approval.ts';
import { moveStock } from '../catalog/stock.ts';
import { approval, note, optional } from '../model/input.ts';
import { stockUse, unsent } from '../model/lines.ts';
import type { Line, Order, TicketItem } from '../model/order.ts';
import { invalid } from '../model/refusal.ts';
import type { Scope } from '../platform/rows.ts';
import { sendTickets, ticketItem } from './tickets.ts';

export const voidInput = {
  reason: note(500).describe('Needed to void a dish that the kitchen has.'),
  restock: optional(z.boolean()).describe('Return voided dishes to stock. Otherwise they are waste.'),
  approval,
};

interface Why {
  reason?: string | null;
  restock?: boolean | null;
}

export function voidSent(
  scope: Scope,
  order: Order,
  line: Line,
  quantity: number,
  { reason, restock }: Why,
): TicketItem[] {
  if (quantity === 0) return [];
  requireApproval(scope, `Voiding ${line.name}, which the kitchen has,`, `Huỷ món ${line.name} đã gửi bếp`);
  if (!reason)
    throw invalid(
      ['reason'],
      `the kitchen has ${line.name}: say why it is voided.`,
      `${line.name} đã gửi bếp, cần ghi lý do huỷ.`,
    );
  if (restock)
    moveStock(
      scope,
      'RESTOCK',
      stockUse([line], () => quantity),
      { orderId: order.id, reason },
    );
  return [ticketItem('VOID', line, quantity, reason)];
}

/** Dishes that go back on the shelf must not also be made. A refund takes those that the kitchen never had first. */
export function voidRestocked(scope: Scope, before: Order, after: Order, reason: string): Order {
  const fromKitchen = (line: Line): number => Math.max(0, line.refunded - unsent(line));
  const voids = after.lines.flatMap((line, at) => {
    const quantity = fromKitchen(line) - fromKitchen(before.lines[at] as Line);
    return quantity > 0 ? ticketItem('VOID', line, quantity, reason) : [];
  });
  return sendTickets(scope, { ...after, kitchenNotices: [...after.kitchenNotices, ...voids] }, () => false);
}

export function noteForKitchen(before: Line, after: Line): TicketItem[] {
  return after.sent > 0 && after.note !== before.note ? [ticketItem('NOTE', after, after.sent)] : [];
}
