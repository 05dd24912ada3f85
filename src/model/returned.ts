// What a refund takes back. Each part is a difference of running totals, so that the parts add up to the whole.
import { scale } from './money.ts';
import type { Line, Order, VatLine } from './order.ts';

export type VatPart = Omit<VatLine, 'refunded'>;

/** The piece of a line that comes back when its refunded quantity rises to this. */
export function lineReturned(line: Line, refunded: number): Line {
  const due = scale(line.due, refunded, line.quantity) - scale(line.due, line.refunded, line.quantity);
  return { ...line, quantity: refunded - line.refunded, due };
}

/** The net and VAT that come back when the amount refunded at a rate rises to this. */
export function vatReturned(line: VatLine, refunded: number): VatPart {
  const vatOf = (gross: number): number => scale(line.vat, gross, line.net + line.vat);
  const vat = vatOf(refunded) - vatOf(line.refunded);
  return { rate: line.rate, net: refunded - line.refunded - vat, vat };
}

export function returnedBetween(before: Order, after: Order): { lines: Line[]; vat: VatPart[] } {
  return {
    lines: before.lines
      .map((line, at) => lineReturned(line, (after.lines[at] as Line).refunded))
      .filter(({ quantity }) => quantity > 0),
    vat: before.vat
      .map((line, at) => vatReturned(line, (after.vat[at] as VatLine).refunded))
      .filter(({ net, vat }) => net + vat > 0),
  };
}
