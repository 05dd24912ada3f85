import type { z } from 'zod';
import { moveStock } from '../catalog/stock.ts';
import { stockUse, toMake, unsent } from '../model/lines.ts';
import { requireStatus } from '../model/order.ts';
import { lineStock, orderCommand, orderInput } from '../orders/order-command.ts';
import type { Command } from '../write/command.ts';
import { sendTickets } from './tickets.ts';

export const sendToKitchenInput = orderInput;

export function sendToKitchen(input: z.output<typeof sendToKitchenInput>): Command {
  return orderCommand('sendToKitchen', input, {
    needs: (order) => [lineStock(order)],
    decide(work, order) {
      requireStatus(order, 'DRAFT', 'PROCESSING', 'COMPLETED');
      const sent = sendTickets(work, order, () => true);
      if (sent === order) return { ticketIds: [] };
      // After checkout the unsent dishes are already held, and after the sale they are already gone.
      if (order.status === 'DRAFT') moveStock(work, 'SEND', stockUse(order.lines, unsent), { orderId: order.id });
      else moveStock(work, 'SELL', order.heldStock, { orderId: order.id });
      const items = order.lines.filter(toMake).map((line) => ({ name: line.name, quantity: toMake(line) }));
      work.save({ ...sent, heldStock: {} }, { items });
      return { ticketIds: sent.ticketIds.slice(order.ticketIds.length) };
    },
  });
}
