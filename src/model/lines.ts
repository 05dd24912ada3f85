import { scale, UNIT } from './money.ts';
import type { Line } from './order.ts';
import { invalid, type Path } from './refusal.ts';
import { asRead } from './text.ts';

/** Equal for lines that are one thing to a person. Null for a line that never merges. */
function identity(line: Line): string | null {
  if (line.productId === null || (line.discount && 'amount' in line.discount)) return null;
  return JSON.stringify([
    line.productId,
    line.unitPrice,
    line.vatRate,
    line.byWeight,
    line.discount?.rate,
    line.note && asRead(line.note),
    line.modifiers.map(({ id }) => id).sort(),
    line.components.map(({ productId, quantity }) => [productId, quantity]),
  ]);
}

function joined(kept: Line, other: Line): Line {
  return { ...kept, quantity: kept.quantity + other.quantity, sent: kept.sent + other.sent };
}

/** The lines with one more, and the id of the line that now holds it. */
export function withLine(lines: Line[], added: Line): { lines: Line[]; lineId: string } {
  const key = identity(added);
  const twin = key && lines.find((line) => line.productId === added.productId && identity(line) === key);
  if (!twin) return { lines: [...lines, added], lineId: added.id };
  return { lines: lines.map((line) => (line === twin ? joined(twin, added) : line)), lineId: twin.id };
}

/** Joins equal lines into the first of each. */
export function mergeLines(lines: Line[]): Line[] {
  const merged = new Map<string, Line>();
  for (const line of lines) {
    const key = identity(line) ?? line.id;
    const twin = merged.get(key);
    merged.set(key, twin ? joined(twin, line) : line);
  }
  return [...merged.values()];
}

export function requireCountable(item: { byWeight: boolean; name: string }, quantity: number, field: Path): void {
  if (!item.byWeight && quantity % UNIT !== 0) {
    throw invalid(field, `${item.name} is sold in whole units.`, `${item.name} chỉ bán theo số nguyên.`);
  }
}

export function unsent(line: Line): number {
  return line.quantity - line.sent;
}

/** What the kitchen has yet to be asked for. A dish that was refunded first is never made. */
export function toMake(line: Line): number {
  return Math.max(0, unsent(line) - line.refunded);
}

/** The products whose stock a line draws on: a combo's components, and the product itself. */
export function stockIds(lines: readonly Line[]): string[] {
  return lines.flatMap((line) => (line.productId ? [line.productId, ...line.components.map((c) => c.productId)] : []));
}

/** Quantity by product id, for this much of each line. */
export function stockUse(lines: readonly Line[], portion: (line: Line) => number): Record<string, number> {
  const use: Record<string, number> = {};
  for (const line of lines) {
    const quantity = portion(line);
    if (line.productId === null || quantity === 0) continue;
    for (const part of [{ productId: line.productId, quantity: UNIT }, ...line.components]) {
      use[part.productId] = (use[part.productId] ?? 0) + scale(part.quantity, quantity, UNIT);
    }
  }
  return use;
}
