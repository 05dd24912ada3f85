// Holding stock, and the two ways in which a hold ends.
import { moveStock } from '../catalog/stock.ts';
import { sendPrepaid } from '../kitchen/tickets.ts';
import { type Leg, post } from '../ledger/posting.ts';
import { stockUse, unsent } from '../model/lines.ts';
import type { Order } from '../model/order.ts';
import { paid } from '../model/payment.ts';
import { HOLD_STATES, move, ORDER_STATES, type OrderStatus } from '../model/states.ts';
import { instant } from '../model/time.ts';
import type { Scope } from '../platform/rows.ts';
import { announceSale } from '../webhooks/payloads.ts';

/** What the kitchen has is out of stock already, so only the rest is held. */
export function hold(scope: Scope, order: Order, holdMs: number): Order {
  return {
    ...order,
    status: move(ORDER_STATES, order.status, 'PROCESSING'),
    holdStatus: 'HELD',
    holdExpiresAt: instant(scope.now + holdMs),
    holdLapsed: false,
    heldStock: moveStock(scope, 'HOLD', stockUse(order.lines, unsent), { orderId: order.id }),
  };
}

/** From here on no clock releases the stock. */
export function paying(order: Order): Order {
  return { ...order, holdStatus: move(HOLD_STATES, order.holdStatus, 'PAYING'), holdExpiresAt: null };
}

export function release(scope: Scope, order: Order): Order {
  moveStock(scope, 'RELEASE', order.heldStock, { orderId: order.id });
  return {
    ...order,
    status: move(ORDER_STATES, order.status, 'DRAFT'),
    holdStatus: move(HOLD_STATES, order.holdStatus, 'RELEASED'),
    holdExpiresAt: null,
    heldStock: {},
  };
}

export function closed(scope: Scope, order: Order, status: OrderStatus): Order {
  return { ...order, status: move(ORDER_STATES, order.status, status), closedAt: scope.at, closedDay: scope.day };
}

/** Makes the sale, and never refuses. Whatever has not been paid is written off, for the reason given. */
export function complete(scope: Scope, order: Order, memo?: string): Order {
  const orderId = order.id;
  const writtenOff = order.total - paid(order);
  moveStock(scope, 'SELL', order.heldStock, { orderId });
  post(scope, 'SALE', { orderId, memo }, [
    ['deposits', paid(order)],
    ['write-offs', writtenOff],
    ...order.vat.flatMap(({ rate, net, vat }): Leg[] => [
      ['sales', -net, rate],
      ['vat', -vat, rate],
    ]),
  ]);
  const holdStatus = move(HOLD_STATES, order.holdStatus, 'SOLD');
  const sold = sendPrepaid(scope, { ...closed(scope, order, 'COMPLETED'), holdStatus, heldStock: {}, writtenOff });
  announceSale(scope, 'order.completed', sold);
  return sold;
}
