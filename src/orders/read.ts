import { Prisma } from '../generated/prisma/client.ts';
import type { FeedSource } from '../live/feed.ts';
import type { Order } from '../model/order.ts';
import type { OrderStatus } from '../model/states.ts';
import { type Day, spanAround } from '../model/time.ts';
import type { Database } from '../platform/database.ts';
import { type Page, type PageRequest, page } from '../platform/page.ts';
import { paymentsOf } from '../write/order-rows.ts';

const { sql, raw, empty, join } = Prisma;
const PAYMENTS = raw(`CASE WHEN o."holdStatus" IS NULL THEN '[]' ELSE (${paymentsOf('o."id"')}) END`);

/** One statement, so that an order and its payments come from one snapshot. */
async function readOrders(db: Database, where: Prisma.Sql, rest: Prisma.Sql = empty): Promise<Order[]> {
  const rows = await db.$queryRaw<{ row: string; payments: string }[]>`
    SELECT to_json(o)::text AS row, (${PAYMENTS})::text AS payments FROM "SaleOrder" o WHERE ${where} ${rest}`;
  return rows.map(({ row, payments }) => Object.assign(JSON.parse(row), { payments: JSON.parse(payments) }));
}

/** Of any store: the caller checks whose they are. */
export function ordersById(db: Database, ids: readonly string[]): Promise<Order[]> {
  return readOrders(db, sql`o."id" = ANY (${ids}::uuid[])`);
}

export function openOrdersAt(db: Database, tableIds: readonly string[]): Promise<Order[]> {
  const seated = sql`o."closedAt" IS NULL AND o."tableIds" <> '{}' AND o."tableIds" && ${tableIds}::uuid[]`;
  return readOrders(db, seated, sql`ORDER BY o."createdAt", o."id"`);
}

export interface OrderFilter extends PageRequest {
  status?: OrderStatus[];
  tableId?: string;
  number?: number;
  day?: Day;
}

/** The lowest id that can be made at this time. */
function firstIdAt(time: Date): string {
  return Math.max(0, time.getTime()).toString(16).padStart(12, '0').padEnd(32, '0');
}

export function listOrders(db: Database, storeId: string, filter: OrderFilter): Promise<Page<Order>> {
  const { status, tableId, number, day } = filter;
  const conditions = [sql`o."storeId" = ${storeId}::uuid`];
  if (status) conditions.push(sql`o."status" = ANY (${status}::"OrderStatus"[])`);
  if (status?.every((one) => one === 'DRAFT' || one === 'PROCESSING')) conditions.push(sql`o."closedAt" IS NULL`);
  if (tableId) conditions.push(sql`${tableId}::uuid = ANY (o."tableIds")`);
  if (number !== undefined) conditions.push(sql`o."number" = ${number}`);
  if (day) {
    const [from, to] = spanAround(day, day).map(firstIdAt);
    conditions.push(sql`o."openedDay" = ${day} AND o."id" BETWEEN ${from}::uuid AND ${to}::uuid`);
  }
  return page(filter, (take, after) => {
    const all = after ? [...conditions, sql`o."id" < ${after.id}::uuid`] : conditions;
    return readOrders(db, join(all, ' AND '), sql`ORDER BY o."id" DESC LIMIT ${take}`);
  });
}

/** `byId` is the caller's batching reader, since devices reconnect by the thousand. */
export function orderFeed(
  db: Database,
  byId: (storeId: string, id: string) => Promise<Order | null>,
): FeedSource<Order> {
  return {
    scopeOf: ({ id }) => id,
    current: async ({ storeId, scope }) => [(await byId(storeId, scope)) ?? []].flat(),
    async versions(watches) {
      const [{ found }] = await db.$queryRaw<[{ found: string }]>`
        SELECT coalesce(json_agg(o), '[]')::text AS found FROM (SELECT "id", "storeId", "version" FROM "SaleOrder"
        WHERE "id" = ANY (string_to_array(${watches.map(({ scope }) => scope).join()}, ',')::uuid[])) o`;
      return JSON.parse(found);
    },
    load: (ids) => ordersById(db, ids),
  };
}

export function storeOrdersFeed(db: Database): FeedSource<Order> {
  return {
    scopeOf: ({ storeId }) => storeId,
    current: ({ storeId }) =>
      readOrders(db, sql`o."storeId" = ${storeId}::uuid AND o."closedAt" IS NULL`, sql`ORDER BY o."id"`),
    versions(watches, closedSince) {
      const inStores = sql`SELECT "id", "storeId", "version", "closedAt" FROM "SaleOrder"
        WHERE "storeId" = ANY (${watches.map(({ storeId }) => storeId)}::uuid[])`;
      return db.$queryRaw`${inStores} AND "closedAt" IS NULL UNION ALL ${inStores} AND "closedAt" >= ${closedSince}`;
    },
    load: (ids) => ordersById(db, ids),
  };
}
