import SchemaBuilder from '@pothos/core';
import { UNIT } from '../model/money.ts';
import type { Role } from '../model/store.ts';
import type { Context } from './context.ts';

export const builder = new SchemaBuilder<{
  Context: Context;
  DefaultFieldNullability: false;
  Scalars: {
    ID: { Input: string; Output: string };
    Money: { Input: number; Output: number | bigint };
    /** Resolvers return thousandths. Input rules convert what comes in. */
    Quantity: { Input: number; Output: number | bigint };
    DateTime: { Input: never; Output: string | Date };
  };
}>({ defaultFieldNullability: false });

builder.queryType();
builder.mutationType();
builder.subscriptionType();

/** Who may use a root field: this role and those above it, or anyone at all. */
export function access(role: Role | 'ANYONE'): { extensions: { access: Role | 'ANYONE' } } {
  return { extensions: { access: role } };
}

function number(value: unknown): number {
  if (typeof value !== 'number') throw new TypeError('Expected a JSON number.');
  return value;
}

builder.scalarType('Money', { description: 'Whole đồng, as a JSON number.', serialize: Number, parseValue: number });

builder.scalarType('Quantity', {
  description: 'A count, or a weight with up to three decimals, as a JSON number.',
  serialize: (thousandths) => Number(thousandths) / UNIT,
  parseValue: number,
});

builder.scalarType('DateTime', {
  description: 'An ISO 8601 time in UTC.',
  serialize: (time) => new Date(time).toISOString(),
});

export const Locale = builder.enumType('Locale', {
  description: 'Vietnamese unless asked otherwise.',
  values: ['VI', 'EN'] as const,
});

/** An enum from a table whose keys are its values. Entries that are text describe them. */
export function enumOf<Key extends string>(
  name: string,
  table: Record<Key, unknown>,
  description?: string,
): PothosSchemaTypes.EnumRef<typeof builder.$inferSchemaTypes, Key> {
  const values = Object.entries(table).map(([value, about]) => [
    value,
    { value, description: typeof about === 'string' ? about : undefined },
  ]);
  return builder.enumType(name, { description, values: Object.fromEntries(values) }) as never;
}

/** Prisma and the filters take undefined for "any", where GraphQL also allows null. */
export function given<T extends object>(args: T): { [K in keyof T]: Exclude<T[K], null> } {
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null)) as never;
}
