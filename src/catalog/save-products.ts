import { z } from 'zod';
import { newId } from '../model/id.ts';
import { distinct, id, money, name, note, optional, percent, quantity, text } from '../model/input.ts';
import { requireCountable } from '../model/lines.ts';
import { found, invalid } from '../model/refusal.ts';
import type { Store } from '../model/store.ts';
import { fold } from '../model/text.ts';
import type { Transaction } from '../platform/database.ts';
import { upserter } from '../platform/rows.ts';
import { changeMenu, type Menu } from './menu-version.ts';
import type { Product } from './product.ts';
import { readProducts } from './read-products.ts';

const component = z.object({ productId: id, quantity }).meta({ type: 'ComponentInput' });

export const saveProductInput = z.object({
  sku: text(100),
  name,
  price: money,
  vatPercent: optional(percent).describe("For a new product, the store's default."),
  soldByWeight: optional(z.boolean()),
  trackStock: optional(z.boolean()).describe('Tracked stock starts at 0.'),
  categoryId: optional(id),
  station: note(50).describe('Where the kitchen makes it, such as "Bar".'),
  soldOut: optional(z.boolean()),
  archived: optional(z.boolean()),
  modifierGroupIds: optional(z.array(id).max(20).check(distinct())),
  components: optional(
    z
      .array(component)
      .max(50)
      .check(distinct((part) => part.productId)),
  ).describe('Makes it a combo, whose stock is held from these.'),
});
export type ProductChange = z.output<typeof saveProductInput>;

function kept<T>(given: T | undefined, stored: T): T {
  return given === undefined ? stored : given;
}

/** The product as the change leaves it. */
export function applied(
  store: Store,
  stored: Product | undefined,
  change: ProductChange,
  menuVersion: number,
): Product {
  return {
    id: stored?.id ?? newId(),
    storeId: store.id,
    sku: change.sku,
    name: change.name,
    searchText: fold(`${change.name} ${change.sku}`),
    price: change.price,
    vatRate: kept(change.vatPercent, stored?.vatRate) ?? store.defaultVatRate,
    soldByWeight: kept(change.soldByWeight, stored?.soldByWeight) ?? false,
    categoryId: kept(change.categoryId, stored?.categoryId) ?? null,
    station: kept(change.station, stored?.station) ?? null,
    soldOut: kept(change.soldOut, stored?.soldOut) ?? false,
    archived: kept(change.archived, stored?.archived) ?? false,
    modifierGroupIds: kept(change.modifierGroupIds, stored?.modifierGroupIds) ?? [],
    components: kept(change.components, stored?.components) ?? [],
    menuVersion,
  };
}

/** Holding a combo looks one level down, so a combo cannot contain another. `others` has the components. */
export function checkCombo(product: Product, others: ReadonlyMap<string, Product>, isComponent: boolean): void {
  if (product.components.length === 0) return;
  if (product.soldByWeight)
    throw invalid(['components'], 'a combo cannot be sold by weight.', 'combo không bán theo cân.');
  product.components.forEach(({ productId, quantity }, index) => {
    const part = found(others.get(productId), 'components', index, 'productId');
    if (isComponent || part.id === product.id || part.components.length > 0) {
      throw invalid(['components'], 'a combo cannot be part of a combo.', 'combo không thể nằm trong combo khác.');
    }
    requireCountable({ byWeight: part.soldByWeight, name: part.name }, quantity, ['components', index, 'quantity']);
  });
}

const productRows = upserter<Product>('Product', [
  'name',
  'searchText',
  'price',
  'vatRate',
  'soldByWeight',
  'categoryId',
  'station',
  'soldOut',
  'archived',
  'modifierGroupIds',
  'components',
  'menuVersion',
]);

const ROWS_PER_STATEMENT = 2000;
export type Progress = (done: number, all: number) => void;

export async function writeProducts(
  tx: Transaction,
  products: Product[],
  tracking: Map<Product, boolean>,
  onProgress?: Progress,
): Promise<void> {
  for (let done = 0; done < products.length; done += ROWS_PER_STATEMENT) {
    onProgress?.(done, products.length);
    await tx.$executeRawUnsafe(
      productRows.sql('$1::jsonb'),
      JSON.stringify(products.slice(done, done + ROWS_PER_STATEMENT)),
    );
  }
  if (tracking.size === 0) return;
  const rows = [...tracking].map(([{ id, storeId }, tracked]) => ({ id, storeId, tracked }));
  // By id, as every transaction locks stock. A product that was never tracked gets no row.
  await tx.$executeRaw`
    INSERT INTO "Stock" ("id", "storeId", "tracked")
    SELECT s."id", s."storeId", s."tracked" FROM jsonb_populate_recordset(NULL::"Stock", ${JSON.stringify(rows)}::jsonb) s
    WHERE s."tracked" <> coalesce((SELECT "tracked" FROM "Stock" WHERE "id" = s."id"), false) ORDER BY s."id"
    ON CONFLICT ("id") DO UPDATE SET "tracked" = EXCLUDED."tracked"`;
}

export function saveProduct(menu: Menu, store: Store, change: ProductChange): Promise<string> {
  const storeId = store.id;
  return changeMenu(menu, storeId, async (tx, version) => {
    const [stored] = await readProducts(tx, { storeId, sku: change.sku });
    const product = applied(store, stored, change, version);
    if (change.categoryId)
      found(await tx.category.findFirst({ where: { id: change.categoryId, storeId } }), 'categoryId');
    for (const [index, id] of (change.modifierGroupIds ?? []).entries()) {
      found(await tx.modifierGroup.findFirst({ where: { id, storeId } }), 'modifierGroupIds', index);
    }
    if (product.components.length > 0) {
      const parts = await readProducts(tx, { storeId, id: { in: product.components.map((part) => part.productId) } });
      const combos = { storeId, components: { array_contains: [{ productId: product.id }] } };
      checkCombo(
        product,
        new Map(parts.map((part) => [part.id, part])),
        (await tx.product.count({ where: combos })) > 0,
      );
    }
    await writeProducts(
      tx,
      [product],
      new Map(change.trackStock === undefined ? [] : [[product, !!change.trackStock]]),
    );
    return product.id;
  });
}

export const setSoldOutInput = z.object({ productId: id, soldOut: z.boolean() });

export function setSoldOut(menu: Menu, storeId: string, input: z.output<typeof setSoldOutInput>): Promise<string> {
  return changeMenu(menu, storeId, async (tx, menuVersion) => {
    const where = { id: input.productId, storeId };
    const [product] = await tx.product.updateManyAndReturn({ where, data: { soldOut: input.soldOut, menuVersion } });
    return found(product, 'productId').id;
  });
}
