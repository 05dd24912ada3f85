// Changes to dishes that the kitchen already has.
import { z } from 'zod';
import { requireApproval } from '../access/approval.ts';
import { moveStock } from '../catalog/stock.ts';
import { approval, note, optional } from '../model/input.ts';
import { stockUse } from '../model/lines.ts';
import type { Line, Order, TicketItem } from '../model/order.ts';
import { invalid } from '../model/refusal.ts';
import type { Scope } from '../platform/rows.ts';
import { ticketItem } from './tickets.ts';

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

export function noteForKitchen(before: Line, after: Line): TicketItem[] {
  return after.sent > 0 && after.note !== before.note ? [ticketItem('NOTE', after, after.sent)] : [];
}
