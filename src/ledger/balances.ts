import type { LedgerEntry } from '../generated/prisma/client.ts';
import type { Database } from '../platform/database.ts';
import { type Page, type PageRequest, page } from '../platform/page.ts';

export interface AccountBalance {
  account: string;
  debit: number;
  credit: number;
}

export function trialBalance(db: Database, storeId: string): Promise<AccountBalance[]> {
  return db.$queryRaw`
    SELECT "account", sum(greatest("amount", 0))::float8 AS debit, sum(greatest(-"amount", 0))::float8 AS credit
    FROM "LedgerEntry" WHERE "storeId" = ${storeId}::uuid GROUP BY "account" ORDER BY "account"`;
}

export interface EntryFilter extends PageRequest {
  orderId?: string;
  paymentId?: string;
  day?: string;
  account?: string;
}

/** Oldest first. */
export async function listEntries(db: Database, storeId: string, filter: EntryFilter): Promise<Page<LedgerEntry>> {
  const { orderId, paymentId, day, account } = filter;
  // Entries are indexed by order, and a payment's are among its order's.
  const payment =
    paymentId && (await db.payment.findFirst({ where: { id: paymentId, storeId }, select: { orderId: true } }));
  return page(
    filter,
    async (take, after) => {
      if (payment === null) return [];
      const rest = after && { day: { gte: after.key }, OR: [{ day: { gt: after.key } }, { id: { gt: after.id } }] };
      return db.ledgerEntry.findMany({
        where: { storeId, orderId, paymentId, day, account, AND: [payment || {}, rest ?? {}] },
        orderBy: [{ day: 'asc' }, { id: 'asc' }],
        take,
      });
    },
    (entry) => entry.day,
  );
}
