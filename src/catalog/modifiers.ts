import { z } from 'zod';
import type { Prisma } from '../generated/prisma/client.ts';
import { newId } from '../model/id.ts';
import { distinct, id, money, name, optional, saying } from '../model/input.ts';
import type { Modifier } from '../model/order.ts';
import { invalid } from '../model/refusal.ts';
import { asRead } from '../model/text.ts';
import type { Transaction } from '../platform/database.ts';
import { existing } from './categories.ts';
import { changeMenu, type Menu } from './menu-version.ts';
import type { ModifierGroup, Offer } from './product.ts';

const option = z.object({ name, price: optional(money) }).meta({ type: 'ModifierInput' });

export const saveModifierGroupInput = z
  .object({
    id: optional(id),
    name,
    min: z.int().min(0).max(50),
    max: z.int().min(1).max(50),
    options: z
      .array(option)
      .min(1)
      .max(100)
      .check(distinct((item) => asRead(item.name)))
      .describe('All of them. One that keeps its name keeps its id.'),
  })
  .refine(({ min, max }) => min <= max, saying('must not be above max.', 'không được lớn hơn max.', 'min'));

export async function readModifierGroups(
  db: Transaction,
  where: Prisma.ModifierGroupWhereInput,
): Promise<ModifierGroup[]> {
  return (await db.modifierGroup.findMany({ where, orderBy: { id: 'asc' } })) as unknown as ModifierGroup[];
}

export function saveModifierGroup(
  menu: Menu,
  storeId: string,
  input: z.output<typeof saveModifierGroupInput>,
): Promise<ModifierGroup> {
  return changeMenu(menu, storeId, async (tx, menuVersion) => {
    const stored = existing(await readModifierGroups(tx, { storeId }), input);
    const id = stored?.id ?? newId();
    const options = input.options.map(({ name, price }) => {
      const before = existing(stored?.options ?? [], { name });
      return { id: before?.id ?? newId(), name, price: price ?? before?.price ?? 0 };
    });
    const data = { name: input.name, min: input.min, max: input.max, options };
    await tx.modifierGroup.upsert({ where: { id }, update: data, create: { id, storeId, ...data } });
    await tx.product.updateMany({ where: { storeId, modifierGroupIds: { has: id } }, data: { menuVersion } });
    return { id, storeId, ...data };
  });
}

/** The chosen modifiers, in the menu's order. One that is named twice counts twice, as with a double topping. */
export function chooseModifiers(offer: Offer, ids: readonly string[]): Modifier[] {
  const chosenByGroup = (offer.groups ?? []).map((group) => ({
    group,
    chosen: group.options.flatMap((option) => ids.filter((id) => id === option.id).map(() => option)),
  }));
  const modifiers = chosenByGroup.flatMap(({ chosen }) => chosen);
  if (modifiers.length < ids.length) {
    throw invalid(
      ['modifierIds'],
      `${offer.name} has no such modifier.`,
      `${offer.name} không có tuỳ chọn này.`,
      'NOT_FOUND',
    );
  }
  for (const { group, chosen } of chosenByGroup) {
    if (chosen.length >= group.min && chosen.length <= group.max) continue;
    const range = group.min === group.max ? `${group.min}` : `${group.min}–${group.max}`;
    throw invalid(['modifierIds'], `choose ${range} of "${group.name}".`, `hãy chọn ${range} trong "${group.name}".`);
  }
  return modifiers;
}
