// The menu and the tables, kept whole on the device so that search needs no network.
import { computed, signal } from '@preact/signals';
import type { ResultOf } from 'gql.tada';
import { Failure, query, subscribe } from '../api/client.ts';
import { graphql } from '../api/graphql.ts';

const MenuUpdated = graphql('subscription { menuUpdated { version } }');
const Layout = graphql(`{
  categories { id name }
  modifierGroups { id name min max options { id name price } }
  tables { id name area }
}`);
const Products = graphql(`query ($after: String, $since: Int) {
  products(first: 200, after: $after, changedSince: $since) {
    nodes { id sku name price soldOut soldByWeight station archived category { id } modifierGroups { id } }
    pageInfo { hasNextPage endCursor }
  }
}`);

export type Product = ResultOf<typeof Products>['products']['nodes'][number];
export type ModifierGroup = ResultOf<typeof Layout>['modifierGroups'][number];
export type Category = ResultOf<typeof Layout>['categories'][number];
export type Table = ResultOf<typeof Layout>['tables'][number];

export const layout = signal<ResultOf<typeof Layout>>({ categories: [], modifierGroups: [], tables: [] });
const products = signal<{ product: Product; searchText: string }[]>([]);
let loadedVersion: number | undefined;

export const stations = computed(() => [...new Set(products.value.flatMap(({ product }) => product.station ?? []))]);

/** "Cà phê sữa Đá" becomes "ca phe sua da". */
function withoutAccents(text: string): string {
  return text.toLowerCase().normalize('NFKD').replace(/\p{M}/gu, '').replaceAll('đ', 'd');
}

export function sameName(a: string, b: string): boolean {
  return a.normalize().toLowerCase() === b.normalize().toLowerCase();
}

export function findProducts(search: string, categoryId?: string, archived = false): Product[] {
  const words = withoutAccents(search).split(/\s+/);
  return products.value
    .filter(({ searchText }) => words.every((word) => searchText.includes(word)))
    .map(({ product }) => product)
    .filter((product) => product.archived === archived && (!categoryId || product.category?.id === categoryId));
}

/** Archived ones too: they keep their SKUs. */
export function productWithSku(sku: string): Product | undefined {
  return products.value.find(({ product }) => sameName(product.sku, sku))?.product;
}

/** Reads only the products that have changed since the last load. The first reads all, archived or not. */
async function load(version: number): Promise<void> {
  if (version === loadedVersion) return;
  const byId = new Map(products.value.map(({ product }) => [product.id, product]));
  const nextLayout = await query(Layout, {});
  if (nextLayout instanceof Failure) return;
  let after: string | null = null;
  do {
    const page: ResultOf<typeof Products> | Failure = await query(Products, { after, since: loadedVersion ?? 0 });
    if (page instanceof Failure) return;
    for (const product of page.products.nodes) byId.set(product.id, product);
    after = page.products.pageInfo.hasNextPage ? page.products.pageInfo.endCursor : null;
  } while (after);

  const places = new Map(nextLayout.categories.map(({ id }, place) => [id, place]));
  const placeOf = ({ category }: Product): number => places.get(category?.id ?? '') ?? places.size;
  const { compare } = new Intl.Collator('vi');
  layout.value = nextLayout;
  products.value = [...byId.values()]
    .sort((a, b) => placeOf(a) - placeOf(b) || compare(a.name, b.name))
    .map((product) => ({ product, searchText: withoutAccents(`${product.name} ${product.sku}`) }));
  loadedVersion = version;
}

export function watchMenu(): void {
  // One load at a time, so that a slow one cannot finish after a later one.
  let loading = Promise.resolve();
  subscribe(MenuUpdated, {}, ({ menuUpdated }) => {
    loading = loading.then(() => load(menuUpdated.version));
  });
}
