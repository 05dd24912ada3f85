import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Category } from '../generated/prisma/client.ts';
import { newId } from '../model/id.ts';
import { name as nameRule, optional, parseInput } from '../model/input.ts';
import { invalid, Refusal } from '../model/refusal.ts';
import type { Store } from '../model/store.ts';
import { asRead } from '../model/text.ts';
import { inSnapshot } from '../platform/database.ts';
import { type Problem, readSheet, type Sheet, SheetError } from '../platform/sheet.ts';
import { readComponent, readList, readPrice, readSku, readVat, readYesNo } from './menu-cells.ts';
import { MENU_COLUMNS, type MenuColumn } from './menu-columns.ts';
import { changeMenu, type Menu } from './menu-version.ts';
import type { Product } from './product.ts';
import { readWholeMenu, type WholeMenu } from './read-products.ts';
import { applied, checkCombo, type Progress, saveProductInput, writeProducts } from './save-products.ts';

const ROWS_MAX = 200_000;
const PROBLEMS_MAX = 200;

export const importMenuInput = z.object({
  csv: z.string().describe("The file's text."),
  dryRun: optional(z.boolean()).describe('Check and count, and change nothing.'),
});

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
const COLUMN_OF_FIELD: Record<string, MenuColumn> = { modifierGroupIds: 'modifiers' };

/** What a file would do to a menu. */
class Plan {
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

  constructor(store: Store, menu: WholeMenu, sheet: Sheet<MenuColumn>, version: number) {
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

    const rowOf = new Map<string, number>();
    const after = new Map(menu.products.map((product) => [product.id, product]));
    for (const { row, cells } of sheet.rows) {
      this.#checking(row, () => {
        const product = this.#read(cells, version);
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
      this.#checking(row, () => checkCombo(after.get(id) as Product, after, inCombos.has(id)));
  }

  #find(sku: string): Product | undefined {
    return this.#stored.get(sku) ?? this.#stored.get(asRead(sku));
  }

  #idOf(sku: string): string | undefined {
    return this.#find(sku)?.id ?? this.#newIds.get(asRead(sku));
  }

  #checking<T>(row: number, check: () => T): T | undefined {
    try {
      return check();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const path = error.particulars.field ?? [];
      const field = String(path[0]);
      const bare = (text: string): string => text.slice(path.join('.').length + 2);
      const column = this.#sheet.headers[COLUMN_OF_FIELD[field] ?? (field as MenuColumn)] ?? null;
      this.result.problems.push({ row, column, text: { EN: bare(error.text.EN), VI: bare(error.text.VI) } });
      return undefined;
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

  #read(cells: Cells, version: number): Product {
    const ifThere = <T>(column: MenuColumn, read: (cell: string) => T): T | undefined => {
      const cell = cells[column];
      return cell === undefined ? undefined : read(cell);
    };
    const flag = (column: MenuColumn): boolean | undefined => ifThere(column, (cell) => readYesNo(column, cell));
    const sku = readSku(cells.sku ?? '');
    const stored = this.#find(sku);
    const change = parseInput(saveProductInput, {
      sku: stored?.sku ?? sku,
      name: cells.name,
      price: readPrice(cells.price ?? ''),
      vatPercent: ifThere('vatPercent', readVat),
      categoryId: ifThere('category', (cell) => this.#categoryId(cell)),
      station: cells.station,
      soldByWeight: flag('soldByWeight'),
      trackStock: flag('trackStock'),
      soldOut: flag('soldOut'),
      archived: flag('archived'),
      modifierGroupIds: ifThere('modifiers', (cell) => readList(cell).map((name) => this.#groupId(name))),
      components: ifThere('components', (cell) => readList(cell).map((entry) => this.#component(entry))),
    });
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

function refused(problems: Problem[], ignoredColumns: string[] = []): ImportResult {
  const first = problems.sort((a, b) => (a.row ?? 0) - (b.row ?? 0)).slice(0, PROBLEMS_MAX);
  return { applied: false, created: 0, updated: 0, unchanged: 0, ignoredColumns, problems: first };
}

/** Rolls the transaction back, and with it the new menu version. */
class Rejected extends Error {
  constructor(readonly result: ImportResult) {
    super('The file has problems');
  }
}

/** Updates by SKU, all or nothing. Products and columns that the file lacks stay as they are. */
export async function importMenu(
  menu: Menu,
  store: Store,
  { csv, dryRun }: z.output<typeof importMenuInput>,
  onProgress?: Progress,
): Promise<ImportResult> {
  try {
    const sheet = readSheet(csv, MENU_COLUMNS, ['sku', 'name', 'price'], ROWS_MAX);
    const planned = (whole: WholeMenu, version: number): Plan => {
      const plan = new Plan(store, whole, sheet, version);
      if (plan.result.problems.length > 0) throw new Rejected(refused(plan.result.problems, sheet.ignored));
      return plan;
    };
    if (dryRun) return planned(await inSnapshot(menu.db, (tx) => readWholeMenu(tx, store.id)), 0).result;
    return await changeMenu(menu, store.id, async (tx, version) => {
      const plan = planned(await readWholeMenu(tx, store.id), version);
      await tx.category.createMany({ data: plan.newCategories });
      await writeProducts(tx, plan.products, plan.tracking, onProgress);
      return { ...plan.result, applied: true };
    });
  } catch (error) {
    if (error instanceof Rejected) return error.result;
    if (error instanceof SheetError) return refused([error.problem]);
    throw error;
  }
}
