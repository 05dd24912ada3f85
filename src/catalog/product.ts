import type { Component, Modifier } from '../model/order.ts';
import { invalid, type Path, Refusal } from '../model/refusal.ts';
import { BY_ID, type Source } from '../platform/rows.ts';

export interface Product {
  id: string;
  storeId: string;
  sku: string;
  name: string;
  searchText: string;
  price: number;
  vatRate: number;
  soldByWeight: boolean;
  categoryId: string | null;
  station: string | null;
  soldOut: boolean;
  archived: boolean;
  modifierGroupIds: string[];
  components: Omit<Component, 'name'>[];
  /** The store's menu version when this last changed. */
  menuVersion: number;
}

export interface ModifierGroup {
  id: string;
  storeId: string;
  name: string;
  min: number;
  max: number;
  options: Modifier[];
}

/** A product with all that it takes to put it on an order. */
export interface Offer extends Product {
  groups: ModifierGroup[] | null;
  parts: Pick<Product, 'id' | 'name' | 'soldOut' | 'station'>[] | null;
}

export const offers: Source<Offer> = {
  select: `SELECT to_json(offer) FROM (SELECT r.*,
    CASE WHEN r."modifierGroupIds" <> '{}' THEN
      (SELECT json_agg(g ORDER BY array_position(r."modifierGroupIds", g."id"))
       FROM "ModifierGroup" g WHERE g."id" = ANY (r."modifierGroupIds")) END AS groups,
    CASE WHEN r."components" <> '[]' THEN
      (SELECT json_agg((SELECT json_build_object('name', p."name", 'soldOut', p."soldOut", 'station', p."station", 'id', p."id")
                        FROM "Product" p WHERE p."id" = (c ->> 'productId')::uuid))
       FROM jsonb_array_elements(r."components") c) END AS parts
    FROM "Product" r WHERE ${BY_ID}) offer`,
};

/** Refuses to sell more of a product that is archived or sold out. */
export function requireOnSale(offer: Offer, requested: number, field: Path): void {
  if (offer.archived)
    throw invalid(field, `${offer.name} is off the menu.`, `${offer.name} đã ngừng bán.`, 'WRONG_STATE');
  const gone = offer.soldOut ? offer : offer.parts?.find((part) => part.soldOut);
  if (!gone) return;
  throw new Refusal('OUT_OF_STOCK', `${gone.name} is sold out.`, `${gone.name} đã hết.`, {
    field,
    shortages: [{ productId: gone.id, requested, available: 0 }],
  });
}
