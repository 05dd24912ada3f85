// GraphQL input types, derived from the rules that check them, so that each field is declared once.
import type { InputFieldMap } from '@pothos/core';
import { z } from 'zod';
import { builder } from './builder.ts';

type TypeName = 'String';
const SCALARS: Record<string, string> = { string: 'String', boolean: 'Boolean', number: 'Int' };
const declared = new Set<string>();

/** The rule and those that it wraps, outermost first. */
function layers(rule: z.ZodType): z.ZodType[] {
  if (rule instanceof z.ZodOptional || rule instanceof z.ZodNullable)
    return [rule, ...layers(rule.unwrap() as z.ZodType)];
  return rule instanceof z.ZodPipe ? [rule, ...layers(rule.in as z.ZodType)] : [rule];
}

function metaOf(rule: z.ZodType, key: 'scalar' | 'type' | 'description'): string | undefined {
  return layers(rule)
    .map((layer) => layer.meta()?.[key] as string | undefined)
    .find(Boolean);
}

function typeOf(rule: z.ZodType): TypeName | [TypeName] {
  const core = layers(rule).at(-1) as z.ZodType;
  if (core instanceof z.ZodArray) return [typeOf(core.element as z.ZodType) as TypeName];
  const name = metaOf(rule, 'scalar') ?? metaOf(rule, 'type') ?? SCALARS[core.type];
  if (!name) throw new Error(`An input rule of type ${core.type} needs a name in its meta`);
  return (core instanceof z.ZodObject ? inputType(name, core) : name) as TypeName;
}

/** Declares the input type, once, and returns its name. */
export function inputType(name: string, rule: z.ZodObject): TypeName {
  if (!declared.has(name)) {
    declared.add(name);
    const fields = Object.entries<z.ZodType>(rule.shape).map(([key, field]) => ({ key, field, type: typeOf(field) }));
    builder.inputType(name, {
      description: rule.description,
      fields: (t): InputFieldMap =>
        Object.fromEntries(
          fields.map(({ key, field, type }) => [
            key,
            t.field({ type, required: !(field instanceof z.ZodOptional), description: metaOf(field, 'description') }),
          ]),
        ),
    });
  }
  return name as TypeName;
}
