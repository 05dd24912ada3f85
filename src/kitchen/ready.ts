import { z } from 'zod';
import { id, idempotencyKey } from '../model/input.ts';
import { busy, found } from '../model/refusal.ts';
import type { Actor } from '../model/store.ts';
import type { App } from '../write/app.ts';
import type { Outcome } from '../write/command.ts';
import { orders } from '../write/order-rows.ts';
import { tickets } from './tickets.ts';

export const markTicketReadyInput = z.object({ idempotencyKey, ticketId: id });

/** A ticket follows its dishes through merges and splits. Every order that has it gets a new version. */
export async function markTicketReady(
  app: App,
  actor: Actor,
  input: z.output<typeof markTicketReadyInput>,
  tries = 3,
): Promise<Outcome> {
  const { ticketId } = input;
  const storeId = actor.store.id;
  const holders = await app.db.$queryRaw<{ id: string; version: number }[]>`
    SELECT "id", "version" FROM "SaleOrder" WHERE "storeId" = ${storeId}::uuid AND (
      "id" = (SELECT "orderId" FROM "Ticket" WHERE "id" = ${ticketId}::uuid)
      OR "closedAt" IS NULL AND "ticketIds" <> '{}' AND ${ticketId}::uuid = ANY ("ticketIds"))`;
  const outcome = await app.write(actor, {
    name: 'markTicketReady',
    input,
    locks: [
      [orders, holders.map(({ id }) => id)],
      [tickets, [ticketId]],
    ],
    decide(work) {
      const ticket = found(work.get(tickets, ticketId), 'ticketId');
      if (ticket.readyAt) return { ticketIds: [ticketId] };
      work.set(tickets, ticketId, { ...ticket, version: ticket.version + 1, readyAt: work.at });
      for (const { id, version } of holders) {
        const order = work.order(id);
        // The change may have handed the ticket to an order that is not locked here.
        if (order.version !== version) throw busy();
        if (order.status !== 'MERGED') work.save(order, { note: ticket.station });
      }
      return { ticketIds: [ticketId] };
    },
  });
  return outcome.refusal?.code === 'BUSY' && tries > 1 ? markTicketReady(app, actor, input, tries - 1) : outcome;
}
