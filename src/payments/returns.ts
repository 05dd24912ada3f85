// Taking money and goods back off an order. From here the money is owed, whatever becomes of the refund.
import { moveStock } from '../catalog/stock.ts';
import { type Leg, post } from '../ledger/posting.ts';
import { requireCountable, stockUse } from '../model/lines.ts';
import { formatQuantity, share, sum } from '../model/money.ts';
import type { Order, VatLine } from '../model/order.ts';
import { type Payment, withPayment } from '../model/payment.ts';
import { found, invalid } from '../model/refusal.ts';
import { lineReturned, vatReturned } from '../model/returned.ts';
import type { Scope } from '../platform/rows.ts';

/** Money by VAT rate. */
export type ByRate = Map<number, number>;

/** Marks these quantities returned, and says what they were sold for. */
export function returnItems(
  scope: Scope,
  order: Order,
  items: { itemId: string; quantity: number }[],
  restock: { reason: string } | undefined,
): { order: Order; worth: ByRate } {
  const lines = new Map(order.lines.map((line) => [line.id, line]));
  const worth: ByRate = new Map();
  const returned = items.map(({ itemId, quantity }, index) => {
    const line = found(lines.get(itemId), 'items', index, 'itemId');
    const field = ['items', index, 'quantity'];
    requireCountable(line, quantity, field);
    const refunded = line.refunded + quantity;
    if (refunded > line.quantity) {
      const left = formatQuantity(line.quantity - line.refunded);
      throw invalid(field, `only ${left} is left to refund.`, `chỉ còn ${left} để hoàn.`, 'AMOUNT_TOO_HIGH');
    }
    const piece = lineReturned(line, refunded);
    worth.set(line.vatRate, (worth.get(line.vatRate) ?? 0) + piece.due);
    lines.set(itemId, { ...line, refunded });
    return piece;
  });
  if (restock)
    moveStock(
      scope,
      'RESTOCK',
      stockUse(returned, (line) => line.quantity),
      { orderId: order.id, ...restock },
    );
  return { order: { ...order, lines: [...lines.values()] }, worth };
}

/** Reverses this much of a sale: at the preferred rates while they last, and the rest in proportion. */
function reverseSale(vat: VatLine[], amount: number, preferred: ByRate): { vat: VatLine[]; legs: Leg[] } {
  const left = (line: VatLine): number => line.net + line.vat - line.refunded;
  let rest = amount;
  const first = vat.map((line) => {
    const part = Math.min(rest, left(line), preferred.get(line.rate) ?? 0);
    rest -= part;
    preferred.set(line.rate, (preferred.get(line.rate) ?? 0) - part);
    return { line, part };
  });
  const legs: Leg[] = [];
  const reversed = share(rest, first, ({ line, part }) => left(line) - part).map(([{ line, part }, extra]) => {
    const refunded = line.refunded + part + extra;
    const back = vatReturned(line, refunded);
    legs.push(['refunds', back.net, line.rate], ['vat', back.vat, line.rate]);
    return { ...line, refunded };
  });
  return { vat: reversed, legs };
}

/** Moves this much of a payment from the order to `owed`. It uses up `preferred` as it goes. */
export function takeOffOrder(scope: Scope, order: Order, payment: Payment, amount: number, preferred: ByRate): Order {
  if (amount === 0) return order;
  const { vat, legs } =
    order.status === 'COMPLETED'
      ? reverseSale(order.vat, amount, preferred)
      : { vat: order.vat, legs: [['deposits', amount] as const] };
  post(scope, 'RETURN', { orderId: order.id, paymentId: payment.id }, [...legs, ['owed', -amount]]);
  return withPayment({ ...order, vat }, { ...payment, applied: payment.applied - amount });
}

export function total(worth: ByRate): number {
  return sum([...worth.values()], (amount) => amount);
}
