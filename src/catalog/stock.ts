import { newId } from '../model/id.ts';
import { Refusal, type Shortage } from '../model/refusal.ts';
import type { Who } from '../model/store.ts';
import type { Instant } from '../model/time.ts';
import { inserter, rowById, type Scope, type Source, upserter } from '../platform/rows.ts';

/** `id` is the product's. The row outlives tracking, so that holds taken while it was on can still end. */
export interface Stock {
  id: string;
  storeId: string;
  tracked: boolean;
  available: number;
  held: number;
}

export const stocks: Source<Stock> = {
  select: rowById('Stock'),
  lock: { class: 'stock', mode: 'NO KEY UPDATE' },
  writer: upserter<Stock>('Stock', ['available', 'held']),
};

/** What each kind of movement does to `available` and to `held`, per unit. */
const MOVES = {
  HOLD: [-1, 1],
  RELEASE: [1, -1],
  SELL: [0, -1],
  SEND: [-1, 0],
  RESTOCK: [1, 0],
  ADJUST: [1, 0],
  COUNT: [1, 0],
} as const;
export type MovementKind = keyof typeof MOVES;
export const MOVEMENT_KINDS = Object.keys(MOVES) as MovementKind[];

export interface StockMovement {
  id: string;
  storeId: string;
  productId: string;
  kind: MovementKind;
  available: number;
  held: number;
  orderId?: string;
  reason?: string | null;
  by: Who | null;
  at: Instant;
}

export const stockMovements = inserter<StockMovement>('StockMovement');

/**
 * Moves these quantities, by product id, and returns those that were tracked. All or none: it refuses with every
 * shortage. Ending a hold never refuses.
 */
export function moveStock(
  scope: Scope,
  kind: MovementKind,
  quantities: Record<string, number>,
  why: Pick<StockMovement, 'orderId' | 'reason'>,
): Record<string, number> {
  const [toAvailable, toHeld] = MOVES[kind];
  const moved: Record<string, number> = {};
  const shortages: Shortage[] = [];
  for (const [productId, quantity] of Object.entries(quantities)) {
    const stock = scope.get(stocks, productId);
    if (!stock || !(stock.tracked || toHeld < 0)) continue;
    const available = toAvailable * quantity;
    const held = toHeld * quantity;
    if (stock.available + available < 0)
      shortages.push({ productId, requested: -available, available: stock.available });
    scope.set(stocks, productId, { ...stock, available: stock.available + available, held: stock.held + held });
    const { storeId } = stock;
    scope.add(stockMovements, {
      id: newId(),
      storeId,
      productId,
      kind,
      available,
      held,
      ...why,
      by: scope.by,
      at: scope.at,
    });
    moved[productId] = quantity;
  }
  if (shortages.length > 0)
    throw new Refusal('OUT_OF_STOCK', 'There is not enough in stock.', 'Không đủ hàng.', { shortages });
  return moved;
}
