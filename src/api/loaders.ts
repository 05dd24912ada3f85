// Reads by id, batched across every request and subscription in progress, and never cached.
import DataLoader from 'dataloader';
import { readModifierGroups } from '../catalog/modifiers.ts';
import type { ModifierGroup, Product } from '../catalog/product.ts';
import { readProducts } from '../catalog/read-products.ts';
import type { Category, DiningTable, Discrepancy, Ipn, Shift, Stock } from '../generated/prisma/client.ts';
import { readTickets } from '../kitchen/read.ts';
import type { Ticket } from '../kitchen/tickets.ts';
import type { Order } from '../model/order.ts';
import { openOrdersAt, ordersById } from '../orders/read.ts';
import type { Database } from '../platform/database.ts';
import { type Drawer, readDrawers } from '../shifts/drawer.ts';
import type { OrderEvent } from '../write/order-rows.ts';

type Owned = { storeId: string };
/** Another store's rows are as absent as those that do not exist. */
type Many<Row> = (storeId: string, key: string) => Promise<Row[]>;
type One<Row> = (storeId: string, id: string) => Promise<Row | null>;

function many<Row extends Owned>(read: (keys: string[]) => Promise<Row[]>, keysOf: (row: Row) => string[]): Many<Row> {
  const loader = new DataLoader<string, Row[]>(
    async (keys) => {
      const rowsByKey = new Map(keys.map((key) => [key, [] as Row[]]));
      for (const row of await read([...rowsByKey.keys()])) for (const key of keysOf(row)) rowsByKey.get(key)?.push(row);
      return keys.map((key) => rowsByKey.get(key) ?? []);
    },
    { cache: false, batchScheduleFn: setImmediate },
  );
  return async (storeId, key) => (await loader.load(key)).filter((row) => row.storeId === storeId);
}

function one<Row extends Owned & { id: string }>(read: (ids: string[]) => Promise<Row[]>): One<Row> {
  const load = many(read, ({ id }) => [id]);
  return async (storeId, id) => (await load(storeId, id))[0] ?? null;
}

export interface Loaders {
  order: One<Order>;
  payment: One<{ id: string; orderId: string }>;
  product: One<Product>;
  stock: One<Stock>;
  category: One<Category>;
  modifierGroup: One<ModifierGroup>;
  table: One<DiningTable>;
  ticket: One<Ticket>;
  shift: One<Shift>;
  drawer: One<Drawer>;
  discrepancy: One<Discrepancy>;
  ordersAtTable: Many<Order>;
  history: Many<OrderEvent>;
  /** By store id and reference, run together. */
  ipns: Many<Ipn>;
}

export function createLoaders(db: Database): Loaders {
  const among = (ids: string[]): { where: { id: { in: string[] } } } => ({ where: { id: { in: ids } } });
  return {
    order: one((ids) => ordersById(db, ids)),
    payment: one((ids) => db.payment.findMany({ ...among(ids), select: { id: true, storeId: true, orderId: true } })),
    product: one((ids) => readProducts(db, among(ids).where)),
    stock: one((ids) => db.stock.findMany(among(ids))),
    category: one((ids) => db.category.findMany(among(ids))),
    modifierGroup: one((ids) => readModifierGroups(db, among(ids).where)),
    table: one((ids) => db.diningTable.findMany(among(ids))),
    ticket: one((ids) => readTickets(db, among(ids))),
    shift: one((ids) => db.shift.findMany(among(ids))),
    drawer: one((ids) => readDrawers(db, ids)),
    discrepancy: one((ids) => db.discrepancy.findMany(among(ids))),
    ordersAtTable: many(
      (ids) => openOrdersAt(db, ids),
      (order) => order.tableIds,
    ),
    history: many(
      async (ids) =>
        (await db.orderEvent.findMany({
          where: { orderId: { in: ids } },
          orderBy: { version: 'asc' },
        })) as unknown as OrderEvent[],
      (event) => [event.orderId],
    ),
    ipns: many(
      (keys) =>
        db.ipn.findMany({
          where: { OR: keys.map((key) => ({ storeId: key.slice(0, 36), txnRef: key.slice(36) })) },
          orderBy: { id: 'asc' },
        }),
      (ipn) => [ipn.storeId + ipn.txnRef],
    ),
  };
}

/** These rows, in this order, without any that are missing. */
export async function loadAll<Row>(load: One<Row>, storeId: string, ids: readonly string[]): Promise<Row[]> {
  return (await Promise.all(ids.map((id) => load(storeId, id)))).filter((row) => row !== null);
}
