// What webhooks carry. Receivers depend on these shapes: add to them, and change nothing.
import type { Discrepancy } from '../model/discrepancy.ts';
import { UNIT } from '../model/money.ts';
import type { Order } from '../model/order.ts';
import type { Refund } from '../model/payment.ts';
import type { Scope } from '../platform/rows.ts';
import { emit } from './events.ts';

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
    items: order.lines.map(({ id, productId, name, quantity, unitPrice, vatRate, due }) => ({
      id,
      productId,
      name,
      unitPrice,
      due,
      quantity: quantity / UNIT,
      vatPercent: vatRate / 100,
    })),
    vat: order.vat.map(({ rate, net, vat }) => ({ percent: rate / 100, net, vat })),
    payments: order.payments
      .filter(({ applied }) => applied > 0)
      .map(({ id, method, tender, txnRef, applied }) => ({ id, method, tender, txnRef, amount: applied })),
  });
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
