import { UNIT } from '../model/money.ts';
import type { Locale } from '../model/text.ts';
import { type Cell, toCsv } from '../platform/csv.ts';
import { type Database, inSnapshot } from '../platform/database.ts';
import { LIST_SEPARATOR, MENU_COLUMNS, type MenuColumn } from './menu-columns.ts';
import { readWholeMenu, type WholeMenu } from './read-products.ts';

function rowsOf({ products, categories, groups, tracked }: WholeMenu, locale: Locale): Record<MenuColumn, Cell>[] {
  const names = new Map([...categories, ...groups].map(({ id, name }) => [id, name]));
  const skus = new Map(products.map(({ id, sku }) => [id, sku]));
  const [yes, no] = locale === 'VI' ? ['có', 'không'] : ['yes', 'no'];
  return products.map((product) => ({
    sku: product.sku,
    name: product.name,
    price: product.price,
    vatPercent: `${product.vatRate / 100}%`,
    category: names.get(product.categoryId ?? '') ?? null,
    station: product.station,
    soldByWeight: product.soldByWeight ? yes : no,
    trackStock: tracked.has(product.id) ? yes : no,
    soldOut: product.soldOut ? yes : no,
    archived: product.archived ? yes : no,
    modifiers: product.modifierGroupIds.map((id) => names.get(id)).join(LIST_SEPARATOR),
    components: product.components
      .map((part) => `${part.quantity / UNIT} x ${skus.get(part.productId)}`)
      .join(LIST_SEPARATOR),
  }));
}

export async function exportMenu(db: Database, storeId: string, locale: Locale): Promise<string> {
  const menu = await inSnapshot(db, (tx) => readWholeMenu(tx, storeId));
  const columns = Object.keys(MENU_COLUMNS) as MenuColumn[];
  const header = columns.map((column) => MENU_COLUMNS[column][locale === 'VI' ? 0 : 1]);
  return toCsv([header, ...rowsOf(menu, locale).map((row) => columns.map((column) => row[column]))]);
}
