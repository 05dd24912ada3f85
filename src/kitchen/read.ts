import type { Prisma } from '../generated/prisma/client.ts';
import type { FeedSource } from '../live/feed.ts';
import type { Database } from '../platform/database.ts';
import type { Ticket } from './tickets.ts';

export async function readTickets(db: Database, query: Prisma.TicketFindManyArgs): Promise<Ticket[]> {
  const rows = await db.ticket.findMany({ orderBy: { id: 'asc' }, ...query });
  return rows.map((row) => ({
    ...row,
    items: row.items as unknown as Ticket['items'],
    createdAt: row.createdAt.toISOString(),
    readyAt: row.readyAt?.toISOString() ?? null,
  }));
}

export function ticketFeed(db: Database): FeedSource<Ticket> {
  return {
    scopeOf: ({ storeId }) => storeId,
    current: ({ storeId }) => readTickets(db, { where: { storeId, readyAt: null } }),
    async versions(watches, closedSince) {
      const rows = await db.ticket.findMany({
        where: {
          storeId: { in: watches.map(({ storeId }) => storeId) },
          OR: [{ readyAt: null }, { readyAt: { gte: closedSince } }],
        },
        select: { id: true, storeId: true, version: true, readyAt: true },
      });
      return rows.map((row) => ({ ...row, closedAt: row.readyAt }));
    },
    load: (ids) => readTickets(db, { where: { id: { in: ids } } }),
  };
}
