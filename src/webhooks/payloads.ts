// What webhooks carry. Receivers depend on these shapes: add to them, and change nothing.
import type { Discrepancy } from '../model/discrepancy.ts';
import { sum, UNIT } from '../model/money.ts';
import type { Line, Order } from '../model/order.ts';
import type { Refund } from '../model/payment.ts';
import type { VatPart } from '../model/returned.ts';
import type { Scope } from '../platform/rows.ts';
import { emit } from './events.ts';

interface Goods {
  lines: Line[];
  vat: VatPart[];
}

function goods({ lines, vat }: Goods): object {
  return {
    items: lines.map(({ id, productId, name, quantity, unitPrice, vatRate, due }) => ({
      id,
      productId,
      name,
      unitPrice,
      due,
      quantity: quantity / UNIT,
      vatPercent: vatRate / 100,
    })),
    vat: vat.map(({ rate, net, vat }) => ({ percent: rate / 100, net, vat })),
  };
}

export function announceSale(scope: Scope, type: 'order.completed' | 'order.updated', order: Order): void {
  const { id, number, buyer, pricesIncludeVat, subtotal, discountTotal, serviceCharge, total, writtenOff } = order;
  emit(scope, type, {
    id,
    number,
    buyer,
    pricesIncludeVat,
    subtotal,
    discountTotal,
    serviceCharge,
    total,
    writtenOff,
    returned: sum(order.vat, ({ refunded }) => refunded),
    ...goods(order),
    payments: order.payments
      .filter(({ applied }) => applied > 0)
      .map(({ id, method, tender, txnRef, applied }) => ({ id, method, tender, txnRef, amount: applied })),
  });
}

/** Money that was never part of a sale, such as a deposit or an overpayment, reverses nothing and is not announced. */
export function announceReturn(
  scope: Scope,
  { id, number }: Order,
  returned: Goods,
  refund: { reason: string; refundIds: string[] },
): void {
  if (returned.lines.length === 0 && returned.vat.length === 0) return;
  const amount = sum(returned.vat, ({ net, vat }) => net + vat);
  emit(scope, 'order.returned', { id, number, amount, ...refund, ...goods(returned) });
}

export function announceRefund(scope: Scope, { id, orderId, paymentId, method, amount, reason, status }: Refund): void {
  emit(scope, status === 'REFUNDED' ? 'refund.completed' : 'refund.failed', {
    id,
    orderId,
    paymentId,
    method,
    amount,
    reason,
  });
}

export function announceDiscrepancy(scope: Scope, discrepancy: Discrepancy): void {
  const { id, kind, orderId, paymentId, method, txnRef, amount, resolution } = discrepancy;
  const type = resolution ? 'discrepancy.resolved' : 'discrepancy.opened';
  emit(scope, type, { id, kind, orderId, paymentId, method, txnRef, amount, resolution });
}
