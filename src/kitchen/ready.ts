import { z } from 'zod';
import { id, idempotencyKey } from '../model/input.ts';
import { busy, found } from '../model/refusal.ts';
import type { Actor } from '../model/store.ts';
import type { Source } from '../platform/rows.ts';
import type { App } from '../write/app.ts';
import type { Outcome } from '../write/command.ts';
import { orders } from '../write/order-rows.ts';
import { tickets } from './tickets.ts';

export const markTicketReadyInput = z.object({ idempotencyKey, ticketId: id });

/** The ids of the orders that show a ticket: open ones, and those that closed after it was made. */
const holdersOf: Source<string[]> = {
  select: `SELECT coalesce(json_agg(o."id"), '[]') FROM "Ticket" t, LATERAL (
      SELECT "id", "status", "ticketIds" FROM "SaleOrder"
      WHERE "storeId" = k."storeId" AND "closedAt" IS NULL AND "ticketIds" <> '{}'
      UNION ALL SELECT "id", "status", "ticketIds" FROM "SaleOrder"
      WHERE "storeId" = k."storeId" AND "closedAt" >= t."createdAt" - interval '1 minute') o
    WHERE t."id" = k.id AND t."id" = ANY (o."ticketIds") AND o."status" <> 'MERGED'`,
};

/** A ticket follows its dishes through merges and splits. Every order that has it gets a new version. */
export async function markTicketReady(
  app: App,
  actor: Actor,
  input: z.output<typeof markTicketReadyInput>,
  tries = 3,
): Promise<Outcome> {
  const { ticketId } = input;
  const [{ locked }] = await app.db.$queryRawUnsafe<[{ locked: string[] }]>(
    `SELECT (${holdersOf.select}) AS locked FROM (SELECT $1::uuid AS "storeId", $2::uuid AS id) k`,
    actor.store.id,
    ticketId,
  );
  const outcome = await app.write(actor, {
    name: 'markTicketReady',
    input,
    locks: [
      [orders, locked],
      [tickets, [ticketId]],
    ],
    needs: () => [[holdersOf, [ticketId]]],
    decide(work) {
      const ticket = found(work.get(tickets, ticketId), 'ticketId');
      if (ticket.readyAt) return { ticketIds: [ticketId] };
      // A merge or split, committed or in this transaction, may have handed it to an order that is not locked here.
      const missed = (orderId: string): boolean => !locked.includes(orderId);
      const moved =
        work.get(holdersOf, ticketId)?.some(missed) ||
        work.touched(orders, (order) => missed(order.id) && order.ticketIds.includes(ticketId));
      if (moved) throw busy('Its order is being merged or split');

      work.set(tickets, ticketId, { ...ticket, version: ticket.version + 1, readyAt: work.at });
      for (const orderId of locked) {
        const order = work.order(orderId);
        if (order.status !== 'MERGED') work.save(order, { note: ticket.station });
      }
      return { ticketIds: [ticketId] };
    },
  });
  return outcome.refusal?.code === 'BUSY' && tries > 1 ? markTicketReady(app, actor, input, tries - 1) : outcome;
}
