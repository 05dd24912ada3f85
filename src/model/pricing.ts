import { FULL_RATE, formatMoney, MONEY_MAX, QUANTITY_MAX, scale, share, sum, UNIT } from './money.ts';
import type { Discount, Line, Order, Totals, VatLine } from './order.ts';
import { Refusal } from './refusal.ts';

export const ORDER_LINES_MAX = 1000;

type Terms = Pick<Order, 'lines' | 'discount' | 'pricesIncludeVat' | 'serviceRate'>;

/** Before discounts. */
export function gross(line: Pick<Line, 'unitPrice' | 'quantity'>): number {
  return scale(line.unitPrice, line.quantity, UNIT);
}

/** An amount discount stops at what there is to discount, which later edits can shrink. */
export function discountOn(amount: number, discount: Discount | null): number {
  if (!discount) return 0;
  return 'rate' in discount ? scale(amount, discount.rate, FULL_RATE) : Math.min(discount.amount, amount);
}

/** After their own discounts: what the order's discount is given on. */
export function linesTotal(lines: readonly Line[]): number {
  return sum(lines, (line) => line.total);
}

interface RateGroup {
  rate: number;
  lines: Line[];
  base: number;
}

function byRate(lines: Line[]): RateGroup[] {
  const rates = [...new Set(lines.map((line) => line.vatRate))].sort((a, b) => a - b);
  return rates.map((rate) => {
    const members = lines.filter((line) => line.vatRate === rate);
    return { rate, lines: members, base: linesTotal(members) };
  });
}

/**
 * Order-wide amounts are shared among VAT rates first and lines second, so that no total depends on the order in
 * which lines were added. The service charge is taxed at the rates of what it was charged on.
 */
export function price(terms: Terms): Totals {
  const lines = terms.lines.map((line) => {
    const before = gross(line);
    return { ...line, total: before - discountOn(before, line.discount) };
  });
  const subtotal = sum(lines, gross);
  const afterLineDiscounts = linesTotal(lines);
  const orderDiscount = discountOn(afterLineDiscounts, terms.discount);
  const serviceCharge = scale(afterLineDiscounts - orderDiscount, terms.serviceRate, FULL_RATE);

  const groups = byRate(lines);
  for (const [group, part] of share(orderDiscount, groups, ({ base }) => base)) group.base -= part;
  for (const [group, part] of share(serviceCharge, groups, ({ base }) => base)) group.base += part;

  const vat = groups.map(({ rate, base, lines: members }): VatLine => {
    const tax = scale(base, rate, terms.pricesIncludeVat ? FULL_RATE + rate : FULL_RATE);
    const net = terms.pricesIncludeVat ? base - tax : base;
    for (const [line, part] of share(net + tax, members, ({ total }) => total)) line.due = part;
    return { rate, net, vat: tax, refunded: 0 };
  });

  const discountTotal = subtotal - afterLineDiscounts + orderDiscount;
  const total = sum(vat, (line) => line.net + line.vat);
  return { lines, subtotal, orderDiscount, discountTotal, serviceCharge, vat, total };
}

/** The order with these changes, and its totals to match. */
export function repriced(order: Order, changes: Partial<Order>): Order {
  const changed = { ...order, ...changes };
  if (changed.lines.length > ORDER_LINES_MAX) {
    throw new Refusal(
      'LIMIT_EXCEEDED',
      `An order has at most ${ORDER_LINES_MAX} lines.`,
      `Một đơn có tối đa ${ORDER_LINES_MAX} dòng.`,
    );
  }
  const tooMuch = (): Refusal =>
    new Refusal(
      'LIMIT_EXCEEDED',
      `The quantity or price is too large: an order comes to ${formatMoney(MONEY_MAX)} at most.`,
      `Số lượng hoặc giá quá lớn: một đơn tối đa ${formatMoney(MONEY_MAX)}.`,
      { field: ['quantity'] },
    );
  if (changed.lines.some((line) => line.quantity > QUANTITY_MAX) || sum(changed.lines, gross) > MONEY_MAX) {
    throw tooMuch();
  }
  const totals = price(changed);
  if (totals.total > MONEY_MAX) throw tooMuch();
  return Object.assign(changed, totals);
}

/** Each line with its part of the order's own discount. */
export function orderDiscountByLine(order: Order): Map<Line, number> {
  const shares = share(order.orderDiscount, byRate(order.lines), ({ base }) => base);
  return new Map(shares.flatMap(([group, part]) => share(part, group.lines, ({ total }) => total)));
}
