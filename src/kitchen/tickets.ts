import { newId } from '../model/id.ts';
import { toMake } from '../model/lines.ts';
import { formatQuantity } from '../model/money.ts';
import type { Line, Order, TicketItem } from '../model/order.ts';
import type { Instant } from '../model/time.ts';
import { rowById, type Scope, type Source, upserter } from '../platform/rows.ts';

export const TICKET_TOPIC = 'ticket';

export interface Ticket {
  id: string;
  storeId: string;
  version: number;
  orderId: string;
  orderNumber: number;
  tableIds: string[];
  note: string | null;
  station: string | null;
  items: TicketItem[];
  createdAt: Instant;
  readyAt: Instant | null;
}

export const tickets: Source<Ticket> = {
  select: rowById('Ticket'),
  lock: { class: 'ticket', mode: 'NO KEY UPDATE' },
  writer: upserter<Ticket>('Ticket', ['version', 'readyAt']),
  topic: TICKET_TOPIC,
};

export function ticketItem(
  kind: TicketItem['kind'],
  line: Line,
  quantity: number,
  reason: string | null = null,
): TicketItem {
  const parts = line.components.map((part) => `${formatQuantity(part.quantity)} × ${part.name}`);
  const details = [...line.modifiers.map(({ name }) => name), ...parts];
  return { kind, station: line.station, name: line.name, quantity, note: line.note, details, reason };
}

/** Makes one ticket per station of the waiting notices and of what is unsent on the chosen lines. It moves no stock. */
export function sendTickets(scope: Scope, order: Order, chosen: (line: Line) => boolean): Order {
  const fresh = new Set(order.lines.filter((line) => toMake(line) > 0 && chosen(line)));
  const items = [...order.kitchenNotices, ...[...fresh].map((line) => ticketItem('NEW', line, toMake(line)))];
  if (items.length === 0) return order;
  const ticketIds = [...new Set(items.map(({ station }) => station))].map((station) => {
    const id = newId();
    scope.set(tickets, id, {
      id,
      storeId: order.storeId,
      version: 1,
      orderId: order.id,
      orderNumber: order.number,
      tableIds: order.tableIds,
      note: order.note,
      station,
      items: items.filter((item) => item.station === station),
      createdAt: scope.at,
      readyAt: null,
    });
    return id;
  });
  return {
    ...order,
    lines: order.lines.map((line) => (fresh.has(line) ? { ...line, sent: line.sent + toMake(line) } : line)),
    kitchenNotices: [],
    ticketIds: [...order.ticketIds, ...ticketIds],
  };
}

export function hasUnsent({ status, lines, kitchenNotices }: Order): boolean {
  return status !== 'CANCELLED' && (kitchenNotices.length > 0 || lines.some(toMake));
}

/** A takeaway has no table, and is made once it is paid. Goods with no station come off the shelf. */
export function sendPrepaid(scope: Scope, order: Order): Order {
  const prepaid = order.tableIds.length === 0 && order.writtenOff === 0;
  return sendTickets(scope, order, (line) => prepaid && line.station !== null);
}
