import { setImmediate as letOthersRun } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Category } from '../generated/prisma/client.ts';
import { newId } from '../model/id.ts';
import { name as nameRule, parseInput } from '../model/input.ts';
import { invalid, Refusal } from '../model/refusal.ts';
import type { Store } from '../model/store.ts';
import { asRead } from '../model/text.ts';
import type { Problem, Sheet } from '../platform/sheet.ts';
import { readComponent, readList, readName, readPrice, readSku, readVat, readYesNo } from './menu-cells.ts';
import { MENU_COLUMNS, type MenuColumn } from './menu-columns.ts';
import type { Product } from './product.ts';
import type { WholeMenu } from './read-products.ts';
import { applied, checkCombo, type ProductChange, saveProductInput } from './save-products.ts';

/** A large file takes most of a second, and tablets are waiting on the same thread. */
const ROWS_PER_TURN = 200;

export interface ImportResult {
  applied: boolean;
  created: number;
  updated: number;
  unchanged: number;
  ignoredColumns: string[];
  problems: Problem[];
}

type Cells = Sheet<MenuColumn>['rows'][number]['cells'];
const categoryRule = z.object({ category: nameRule });
const RENAMED: Partial<Record<string, string>> = { category: 'categoryId', modifiers: 'modifierGroupIds' };

/** Each column's field of `saveProduct`, with the rule for that field alone. */
const FIELDS = Object.fromEntries(
  Object.keys(MENU_COLUMNS).map((column) => {
    const field = (RENAMED[column] ?? column) as keyof ProductChange;
    return [column, { field, rule: z.object({ [field]: saveProductInput.shape[field] }) }];
  }),
) as Record<string, unknown> as Record<MenuColumn, { field: string; rule: z.ZodObject }>;

/** What a file would do to a menu. */
export class Plan {
  readonly products: Product[] = [];
  readonly tracking = new Map<Product, boolean>();
  readonly newCategories: Category[] = [];
  readonly result: ImportResult;
  readonly #store: Store;
  readonly #menu: WholeMenu;
  readonly #sheet: Sheet<MenuColumn>;
  readonly #stored = new Map<string, Product>();
  readonly #newIds = new Map<string, string>();
  readonly #categoryIds: Map<string, string>;

  constructor(store: Store, menu: WholeMenu, sheet: Sheet<MenuColumn>) {
    this.#store = store;
    this.#menu = menu;
    this.#sheet = sheet;
    this.result = {
      applied: false,
      created: 0,
      updated: 0,
      unchanged: 0,
      ignoredColumns: sheet.ignored,
      problems: sheet.problems,
    };
    this.#categoryIds = new Map(menu.categories.map(({ id, name }) => [asRead(name), id]));
    // A SKU matches as written, or else in any letter case.
    for (const product of menu.products) this.#stored.set(asRead(product.sku), product);
    for (const product of menu.products) this.#stored.set(product.sku, product);
    // Ids come first, since a combo may name a product further down the file.
    for (const { cells } of sheet.rows)
      if (!this.#find(cells.sku ?? '')) this.#newIds.set(asRead(cells.sku ?? ''), newId());
  }

  async make(version: number): Promise<void> {
    const rowOf = new Map<string, number>();
    const after = new Map(this.#menu.products.map((product) => [product.id, product]));
    for (const [index, { row, cells }] of this.#sheet.rows.entries()) {
      if (index % ROWS_PER_TURN === 0) await letOthersRun();
      const change = this.#change(row, cells);
      if (!change) continue;
      this.#checking(row, 'sku', () => {
        const product = this.#plan(change, version);
        const earlier = rowOf.get(product.id);
        if (earlier)
          throw invalid(
            ['sku'],
            `"${product.sku}" is also on row ${earlier}.`,
            `"${product.sku}" trùng với dòng ${earlier}.`,
          );
        rowOf.set(product.id, row);
        after.set(product.id, product);
      });
    }
    if (this.result.problems.length > 0) return;
    const inCombos = new Set([...after.values()].flatMap(({ components }) => components.map((part) => part.productId)));
    for (const [id, row] of rowOf)
      this.#checking(row, 'components', () => checkCombo(after.get(id) as Product, after, inCombos.has(id)));
  }

  #find(sku: string): Product | undefined {
    return this.#stored.get(sku) ?? this.#stored.get(asRead(sku));
  }

  #idOf(sku: string): string | undefined {
    return this.#find(sku)?.id ?? this.#newIds.get(asRead(sku));
  }

  #checking(row: number, column: MenuColumn, check: () => void): void {
    try {
      check();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const path = error.particulars.field ?? [];
      const bare = (text: string): string => text.slice(path.join('.').length + 2);
      const text = { EN: bare(error.text.EN), VI: bare(error.text.VI) };
      this.result.problems.push({ row, column: this.#sheet.headers[column] ?? null, text });
    }
  }

  #categoryId(cell: string): string | null {
    if (cell === '') return null;
    const { category: name } = parseInput(categoryRule, { category: cell });
    const known = this.#categoryIds.get(asRead(name));
    if (known) return known;
    const id = newId();
    this.newCategories.push({ id, storeId: this.#store.id, name, position: this.#categoryIds.size });
    this.#categoryIds.set(asRead(name), id);
    return id;
  }

  #groupId(name: string): string {
    const group = this.#menu.groups.find((known) => asRead(known.name) === asRead(name));
    if (!group)
      throw invalid(['modifiers'], `the store has no modifier group "${name}".`, `chưa có nhóm tuỳ chọn "${name}".`);
    return group.id;
  }

  #component(entry: string): { productId: string; quantity: number } {
    const { sku, quantity } = readComponent(entry);
    const productId = this.#idOf(sku);
    if (!productId) throw invalid(['components'], `no product has the SKU "${sku}".`, `không có món nào mã "${sku}".`);
    return { productId, quantity };
  }

  /** Undefined if any cell is at fault. Each is checked on its own, so that one run names them all. */
  #change(row: number, cells: Cells): ProductChange | undefined {
    const problems = this.result.problems.length;
    const change = {};
    for (const [column, cell] of Object.entries(cells) as [MenuColumn, string][]) {
      this.#checking(row, column, () => {
        const { field, rule } = FIELDS[column];
        Object.assign(change, parseInput(rule, { [field]: this.#value(column, cell) }));
      });
    }
    return this.result.problems.length === problems ? (change as ProductChange) : undefined;
  }

  #value(column: MenuColumn, cell: string): unknown {
    switch (column) {
      case 'sku':
        return this.#find(cell)?.sku ?? readSku(cell);
      case 'name':
      case 'station':
        return readName(cell);
      case 'price':
        return readPrice(cell);
      case 'vatPercent':
        return readVat(cell);
      case 'category':
        return this.#categoryId(readName(cell));
      case 'modifiers':
        return readList(cell).map((name) => this.#groupId(name));
      case 'components':
        return readList(cell).map((entry) => this.#component(entry));
      default:
        return readYesNo(column, cell);
    }
  }

  #plan(change: ProductChange, version: number): Product {
    const { sku } = change;
    const stored = this.#find(sku);
    const product = { ...applied(this.#store, stored, change, version), id: this.#idOf(sku) as string };
    const tracked = this.#menu.tracked.has(product.id);
    const retracked = (change.trackStock ?? tracked) !== tracked;
    if (retracked) this.tracking.set(product, !tracked);
    const same = stored && !retracked && isDeepStrictEqual({ ...stored, menuVersion: version }, product);
    if (!same) this.products.push(product);
    this.result[same ? 'unchanged' : stored ? 'updated' : 'created']++;
    return product;
  }
}
