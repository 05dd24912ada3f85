import { z } from 'zod';
import { optional } from '../model/input.ts';
import type { Store } from '../model/store.ts';
import { inSnapshot } from '../platform/database.ts';
import { type Problem, readSheet, SheetError } from '../platform/sheet.ts';
import { MENU_COLUMNS } from './menu-columns.ts';
import { type ImportResult, Plan } from './menu-plan.ts';
import { changeMenu, type Menu } from './menu-version.ts';
import { readWholeMenu, type WholeMenu } from './read-products.ts';
import { type Progress, writeProducts } from './save-products.ts';

const ROWS_MAX = 200_000;
const PROBLEMS_MAX = 200;

export const importMenuInput = z.object({
  csv: z.string().describe("The file's text."),
  dryRun: optional(z.boolean()).describe('Check and count, and change nothing.'),
});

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
    const sheet = readSheet(csv, {
      names: MENU_COLUMNS,
      required: ['sku', 'name', 'price'],
      money: 'price',
      rowsMax: ROWS_MAX,
    });
    const planned = async (whole: WholeMenu, version: number): Promise<Plan> => {
      const plan = new Plan(store, whole, sheet);
      await plan.make(version);
      if (plan.result.problems.length > 0) throw new Rejected(refused(plan.result.problems, sheet.ignored));
      return plan;
    };
    if (dryRun) return (await planned(await inSnapshot(menu.db, (tx) => readWholeMenu(tx, store.id)), 0)).result;
    return await changeMenu(menu, store.id, async (tx, version) => {
      const plan = await planned(await readWholeMenu(tx, store.id), version);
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
