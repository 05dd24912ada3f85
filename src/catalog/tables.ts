import { z } from 'zod';
import type { DiningTable } from '../generated/prisma/client.ts';
import { newId } from '../model/id.ts';
import { id, note, optional, text } from '../model/input.ts';
import { found, invalid, type Path, Refusal } from '../model/refusal.ts';
import { asRead } from '../model/text.ts';
import { rowById, type Scope, type Source } from '../platform/rows.ts';
import { existing, position } from './categories.ts';
import { changeMenu, type Menu } from './menu-version.ts';

const TABLES_MAX = 2000;

export const tables: Source<DiningTable> = {
  select: rowById('DiningTable'),
  lock: { class: 'table', mode: 'NO KEY UPDATE' },
};

export function requireTable(scope: Scope, tableId: string, field: Path): void {
  const table = found(scope.get(tables, tableId), ...field);
  if (table.archived) throw invalid(field, `table ${table.name} is archived.`, `bàn ${table.name} đã ngừng dùng.`);
}

export const saveTableInput = z.object({
  id: optional(id).describe('Without it, the table of this name in this area is changed or made.'),
  name: text(50),
  area: note(50),
  position,
  archived: optional(z.boolean()),
});

export function saveTable(menu: Menu, storeId: string, input: z.output<typeof saveTableInput>): Promise<DiningTable> {
  return changeMenu(menu, storeId, async (tx) => {
    const all = await tx.diningTable.findMany({
      where: { storeId, OR: [{ archived: false }, { id: { in: input.id ? [input.id] : [] } }] },
    });
    const area = input.area === undefined ? (all.find(({ id }) => id === input.id)?.area ?? null) : input.area;
    const neighbours = all.filter((table) => table.id === input.id || asRead(table.area ?? '') === asRead(area ?? ''));
    const stored = existing(neighbours, input);
    if (!stored && all.length >= TABLES_MAX) {
      throw new Refusal('LIMIT_EXCEEDED', `A store has at most ${TABLES_MAX} tables.`, `Tối đa ${TABLES_MAX} bàn.`);
    }
    const id = stored?.id ?? newId();
    const data = {
      name: input.name,
      area,
      position: input.position ?? stored?.position ?? all.length,
      archived: input.archived ?? stored?.archived ?? false,
    };
    const table = await tx.diningTable.upsert({ where: { id }, update: data, create: { id, storeId, ...data } });
    // Counted once the row is locked, so that no order can be seated while it is being archived.
    if (input.archived && (await tx.saleOrder.count({ where: { storeId, closedAt: null, tableIds: { has: id } } }))) {
      throw new Refusal('WRONG_STATE', 'The table still has an open order.', 'Bàn này vẫn còn đơn đang mở.');
    }
    return table;
  });
}
