import type { Category, Prisma } from '../generated/prisma/client.ts';
import { fold } from '../model/text.ts';
import type { Database, Transaction } from '../platform/database.ts';
import { type Page, type PageRequest, page } from '../platform/page.ts';
import { readModifierGroups } from './modifiers.ts';
import type { ModifierGroup, Product } from './product.ts';

/** In the order of their names. */
export async function readProducts(
  db: Transaction,
  where: Prisma.ProductWhereInput,
  take?: number,
): Promise<Product[]> {
  const rows = await db.product.findMany({ where, take, orderBy: [{ searchText: 'asc' }, { id: 'asc' }] });
  return rows.map((row) => ({ ...row, price: Number(row.price), components: row.components as Product['components'] }));
}

export interface WholeMenu {
  products: Product[];
  categories: Category[];
  groups: ModifierGroup[];
  /** The ids of the products whose stock is tracked. */
  tracked: Set<string>;
}

export async function readWholeMenu(db: Transaction, storeId: string): Promise<WholeMenu> {
  const stocks = await db.stock.findMany({ where: { tracked: true, product: { storeId } }, select: { id: true } });
  return {
    products: await readProducts(db, { storeId }),
    categories: await db.category.findMany({ where: { storeId } }),
    groups: await readModifierGroups(db, { storeId }),
    tracked: new Set(stocks.map(({ id }) => id)),
  };
}

export interface ProductFilter extends PageRequest {
  search?: string;
  categoryId?: string;
  archived?: boolean;
  changedSince?: number;
}

export function listProducts(db: Database, storeId: string, filter: ProductFilter): Promise<Page<Product>> {
  const { categoryId, changedSince } = filter;
  // Prisma passes LIKE's wildcards through.
  const words = fold(filter.search ?? '')
    .split(' ')
    .filter(Boolean)
    .map((word) => ({ searchText: { contains: word.replace(/[\\%_]/g, '\\$&') } }));
  // Whoever asks what changed must also learn what was archived.
  const archived = filter.archived ?? (changedSince === undefined ? false : undefined);
  return page(
    filter,
    (take, after) => {
      const rest = after && {
        searchText: { gte: after.key },
        OR: [{ searchText: { gt: after.key } }, { id: { gt: after.id } }],
      };
      return readProducts(
        db,
        { storeId, categoryId, archived, menuVersion: { gt: changedSince }, AND: words, ...rest },
        take,
      );
    },
    (product) => product.searchText,
  );
}
