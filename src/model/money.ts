/** A quantity of one, in the thousandths that quantities are kept in. */
export const UNIT = 1000;
/** 100%, in the hundredths of a percent that rates are kept in. */
export const FULL_RATE = 10_000;
/** Low enough that sums over a store's whole life stay exact as JSON numbers. */
export const MONEY_MAX = 100_000_000_000;
export const QUANTITY_MAX = 1_000_000_000 * UNIT;

function divide(a: number, b: number, divisor: number): [quotient: number, remainder: number] {
  const product = a * b;
  if (Number.isSafeInteger(product)) {
    const remainder = product % divisor;
    return [(product - remainder) / divisor, remainder];
  }
  const exact = BigInt(a) * BigInt(b);
  return [Number(exact / BigInt(divisor)), Number(exact % BigInt(divisor))];
}

/** `amount × numerator ÷ denominator`, rounded half up. All three are whole and not negative. */
export function scale(amount: number, numerator: number, denominator: number): number {
  if (denominator === 0) return 0;
  const [quotient, remainder] = divide(amount, numerator, denominator);
  return remainder * 2 >= denominator ? quotient + 1 : quotient;
}

export function sum<T>(items: readonly T[], value: (item: T) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

/** Shares an amount by largest remainder, so that the parts always sum to it. Ties go to the earlier part. */
export function share<T>(amount: number, items: readonly T[], weight: (item: T) => number): [T, number][] {
  if (amount === 0) return items.map((item) => [item, 0]);
  const whole = sum(items, weight);
  const parts = items.map((item) => {
    const [part, remainder] = divide(amount, weight(item), whole);
    return { item, part, remainder };
  });
  const left = amount - sum(parts, ({ part }) => part);
  for (const entry of parts.toSorted((a, b) => b.remainder - a.remainder).slice(0, left)) entry.part++;
  return parts.map(({ item, part }) => [item, part]);
}

/** What rounding to a step of cash adds to an amount; negative where it rounds down. */
export function cashRounding(amount: number, step: number): number {
  return step === 0 ? 0 : scale(amount, 1, step) * step - amount;
}

const vietnamese = new Intl.NumberFormat('vi-VN');

export function formatMoney(amount: number): string {
  return `${vietnamese.format(amount)} đ`;
}

export function formatQuantity(thousandths: number): string {
  return vietnamese.format(thousandths / UNIT);
}
