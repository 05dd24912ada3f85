// The rules for what people send. The API's input types are derived from these, `meta` included.
import { z } from 'zod';
import { toId } from './id.ts';
import { FULL_RATE, MONEY_MAX, QUANTITY_MAX, UNIT } from './money.ts';
import { invalid, type Path, type Refusal } from './refusal.ts';
import type { Message } from './text.ts';

/** A check's message in both languages. */
export function saying(english: string, vietnamese: string, ...path: string[]): { params: Message; path: string[] } {
  return { params: { EN: english, VI: vietnamese }, path };
}

export const id = z.string().transform(toId).meta({ scalar: 'ID' });

/** PostgreSQL stores neither NUL nor half a surrogate pair. */
export function rawText(max: number): z.ZodString {
  return z
    .string()
    .max(max)
    .refine(
      (value) => value.isWellFormed() && !value.includes('\0'),
      saying('has a character that is not text.', 'có ký tự không hợp lệ.'),
    );
}

const notEmpty = saying('must not be empty.', 'không được để trống.');

export function text(max: number): z.ZodString {
  return rawText(max).trim().normalize().refine(Boolean, notEmpty);
}

/** Optional text, where blank means none. */
export function note(max: number): z.ZodOptional<z.ZodNullable<z.ZodType<string | null, string>>> {
  return rawText(max)
    .transform((value) => value.trim().normalize() || null)
    .nullish();
}

/** For a field that cannot be cleared, so that null counts as omitted. */
export function optional<T extends z.ZodType>(rule: T): z.ZodOptional<z.ZodNullable<T>> {
  return rule.nullish();
}

export const name = text(200);
export const reason = text(500);
export const idempotencyKey = rawText(200)
  .refine((value) => value.trim() !== '', notEmpty)
  .describe('Made by the client, once per action. Sending it again with the same input does nothing more.');

const whole = saying('must be whole đồng.', 'phải là số đồng nguyên.');
const signedMoney = z.number().min(-MONEY_MAX).max(MONEY_MAX).refine(Number.isInteger, whole);
export const money = signedMoney.min(0).meta({ scalar: 'Money' });
export const positiveMoney = signedMoney.positive().meta({ scalar: 'Money' });

function fixedPoint(rule: z.ZodNumber, steps: number, scalar: string): z.ZodType<number, number> {
  const digits = Math.log10(steps);
  return rule
    .refine(
      (value) => Math.round(value * steps) / steps === value,
      saying(`has more than ${digits} decimals.`, `có quá ${digits} chữ số thập phân.`),
    )
    .transform((value) => Math.round(value * steps))
    .meta({ scalar });
}

const amountOfGoods = z.number().max(QUANTITY_MAX / UNIT);
export const quantity = fixedPoint(amountOfGoods.positive(), UNIT, 'Quantity');
export const count = fixedPoint(amountOfGoods.min(0), UNIT, 'Quantity');
export const quantityChange = fixedPoint(amountOfGoods.min(-QUANTITY_MAX / UNIT), UNIT, 'Quantity');
/** Sent as a percent, kept as a rate. */
export const percent = fixedPoint(z.number().min(0).max(100), FULL_RATE / 100, 'Float');

export const day = z.iso
  .date({ abort: true })
  .refine(
    (value) => value.startsWith('2'),
    saying('must be in the years 2000 to 2999.', 'phải trong các năm 2000 đến 2999.'),
  );

export function distinct<T>(key: (item: T) => unknown = (item) => item): z.core.$ZodCheck<T[]> {
  return z.refine<T[]>(
    (items) => new Set(items.map(key)).size === items.length,
    saying('names the same thing twice.', 'có mục bị lặp.'),
  );
}

export function exactlyOne<K extends string>(a: K, b: K): z.core.$ZodCheck<Partial<Record<K, unknown>>> {
  return z.refine<Partial<Record<K, unknown>>>(
    (value) => (value[a] == null) !== (value[b] == null),
    saying(`give exactly one of ${a} and ${b}.`, `cần đúng một trong hai: ${a} hoặc ${b}.`, a),
  );
}

export const taxCode = text(20).refine(
  (code) => /^(\d{10}(-?\d{3})?|\d{12})$/.test(code),
  saying('must be 10, 12 or 13 digits.', 'phải gồm 10, 12 hoặc 13 chữ số.'),
);

export const pin = z
  .string()
  .refine((value) => /^\d{4,12}$/.test(value), saying('must be 4 to 12 digits.', 'phải gồm 4 đến 12 chữ số.'));

export const approval = optional(
  z.object({ staffId: id, pin }).meta({ type: 'ApprovalInput', description: "A manager's PIN, for this one action." }),
);

const COUNTED_IN: Record<string, Message> = {
  string: { EN: ' characters', VI: ' ký tự' },
  array: { EN: ' entries', VI: ' mục' },
};

function outOfBounds(path: Path, issue: z.core.$ZodIssueTooBig | z.core.$ZodIssueTooSmall): Refusal {
  const { EN, VI } = COUNTED_IN[issue.origin] ?? { EN: '', VI: '' };
  const verb = EN ? 'have' : 'be';
  if (issue.code === 'too_big') {
    const code = issue.origin === 'array' ? 'LIMIT_EXCEEDED' : 'INVALID_INPUT';
    return invalid(path, `must ${verb} at most ${issue.maximum}${EN}.`, `tối đa là ${issue.maximum}${VI}.`, code);
  }
  const least = issue.minimum;
  if (EN && least === 1) return invalid(path, notEmpty.params.EN, notEmpty.params.VI);
  if (!issue.inclusive) return invalid(path, `must be more than ${least}.`, `phải lớn hơn ${least}.`);
  return invalid(path, `must ${verb} at least ${least}${EN}.`, `tối thiểu là ${least}${VI}.`);
}

/** The input as its rule reads it, or a refusal that names the first field at fault. */
export function parseInput<T extends z.ZodType>(rule: T, input: unknown): z.output<T> {
  const { data, error } = rule.safeParse(input);
  if (!error) return data;
  const [issue] = error.issues as [z.core.$ZodIssue];
  const path = issue.path.map(String);
  if (issue.code === 'custom') throw invalid(path, issue.params?.EN, issue.params?.VI);
  if (issue.code === 'too_big' || issue.code === 'too_small') throw outOfBounds(path, issue);
  const vietnamese = rule.safeParse(input, { error: z.locales.vi().localeError }).error?.issues[0]?.message;
  throw invalid(path, issue.message, vietnamese ?? issue.message);
}
