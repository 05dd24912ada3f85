import { z } from 'zod';
import type { Category } from '../generated/prisma/client.ts';
import { newId } from '../model/id.ts';
import { id, name, optional } from '../model/input.ts';
import { found, invalid } from '../model/refusal.ts';
import { asRead } from '../model/text.ts';
import { changeMenu, type Menu } from './menu-version.ts';

export const position = optional(z.int().min(0).max(1_000_000)).describe('Lower comes first.');

/** The one to change: by id if there is one, else by name, so that a repeated request makes no second. */
export function existing<T extends { id: string; name: string }>(
  all: T[],
  input: { id?: string | null; name: string },
): T | undefined {
  const namesakes = all.filter((item) => asRead(item.name) === asRead(input.name));
  if (!input.id) return namesakes[0];
  const named = found(
    all.find((item) => item.id === input.id),
    'id',
  );
  if (namesakes.some((item) => item !== named)) throw invalid(['name'], 'is already in use.', 'đã được dùng.');
  return named;
}

export const saveCategoryInput = z.object({ id: optional(id), name, position });

export function saveCategory(
  menu: Menu,
  storeId: string,
  input: z.output<typeof saveCategoryInput>,
): Promise<Category> {
  return changeMenu(menu, storeId, async (tx) => {
    const all = await tx.category.findMany({ where: { storeId } });
    const stored = existing(all, input);
    const data = { name: input.name, position: input.position ?? stored?.position ?? all.length };
    const id = stored?.id ?? newId();
    return tx.category.upsert({ where: { id }, update: data, create: { id, storeId, ...data } });
  });
}

export const deleteCategoryInput = z.object({ categoryId: id });

/** Its products stay, without a category. */
export function deleteCategory(menu: Menu, storeId: string, categoryId: string): Promise<Category> {
  return changeMenu(menu, storeId, async (tx, menuVersion) => {
    found(await tx.category.findFirst({ where: { id: categoryId, storeId } }), 'categoryId');
    await tx.product.updateMany({ where: { storeId, categoryId }, data: { categoryId: null, menuVersion } });
    return tx.category.delete({ where: { id: categoryId } });
  });
}
