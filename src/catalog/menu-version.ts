import type { Bus, Versioned } from '../live/bus.ts';
import type { FeedSource } from '../live/feed.ts';
import type { Database, Transaction } from '../platform/database.ts';

export const MENU_TOPIC = 'menu';

export interface Menu {
  db: Database;
  bus: Bus;
}

/** Raising the version locks the store's row, so its menu changes happen one at a time and commit in version order. */
export async function changeMenu<T>(
  { db, bus }: Menu,
  storeId: string,
  change: (tx: Transaction, version: number) => Promise<T>,
): Promise<T> {
  const [result, version] = await db.$transaction(async (tx) => {
    const { menuVersion } = await tx.store.update({ where: { id: storeId }, data: { menuVersion: { increment: 1 } } });
    return [await change(tx, menuVersion), menuVersion] as const;
  });
  bus.publish(MENU_TOPIC, { id: storeId, storeId, version });
  return result;
}

export function menuFeed(db: Database): FeedSource<Versioned> {
  const load = async (ids: string[]): Promise<Versioned[]> => {
    const stores = await db.store.findMany({ where: { id: { in: ids } }, select: { id: true, menuVersion: true } });
    return stores.map(({ id, menuVersion }) => ({ id, storeId: id, version: menuVersion }));
  };
  return {
    scopeOf: ({ storeId }) => storeId,
    current: ({ storeId }) => load([storeId]),
    versions: (watches) => load(watches.map(({ storeId }) => storeId)),
    load,
  };
}
