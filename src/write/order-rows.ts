// How an order and its parts map to tables.
import type { Discrepancy } from '../model/discrepancy.ts';
import type { Order } from '../model/order.ts';
import type { Payment, Refund } from '../model/payment.ts';
import type { Who } from '../model/store.ts';
import type { Instant } from '../model/time.ts';
import { inserter, rowById, type Scope, type Source, upserter } from '../platform/rows.ts';

export const ORDER_TOPIC = 'order';

/**
 * A locked row is returned as it is after the wait, but anything joined to it would be as it was before. So this
 * reads the row alone, and `orderPayments` follows in the next statement.
 */
export const orders: Source<Order> = {
  select: rowById('SaleOrder'),
  lock: { class: 'order', mode: 'UPDATE' },
  topic: ORDER_TOPIC,
};

function children(table: string): string {
  return `(SELECT coalesce(json_agg(c ORDER BY c."id"), '[]') FROM "${table}" c WHERE c."paymentId" = p."id")`;
}

/** A query for the payments of one order, each with its refunds and discrepancies. */
export function paymentsOf(orderId: string): string {
  return `SELECT coalesce(json_agg(whole ORDER BY whole."createdAt", whole."id"), '[]') FROM (
    SELECT p.*, ${children('Refund')} AS refunds, ${children('Discrepancy')} AS discrepancies
    FROM "Payment" p WHERE p."orderId" = ${orderId}) whole`;
}

export const orderPayments: Source<Payment[]> = { select: paymentsOf('k.id') };

const orderRows = upserter<Omit<Order, 'payments'>>('SaleOrder', [
  'version',
  'status',
  'tableIds',
  'note',
  'buyer',
  'discount',
  'mergedIntoId',
  'closedAt',
  'closedDay',
  'lines',
  'subtotal',
  'orderDiscount',
  'discountTotal',
  'serviceCharge',
  'vat',
  'total',
  'writtenOff',
  'holdStatus',
  'holdExpiresAt',
  'holdLapsed',
  'heldStock',
  'kitchenNotices',
  'ticketIds',
]);

const paymentRows = upserter<Omit<Payment, 'refunds' | 'discrepancies'>>('Payment', [
  'version',
  'status',
  'deadlineAt',
  'settledAt',
  'replaced',
  'debitReported',
  'method',
  'tender',
  'reference',
  'tendered',
  'rounding',
  'payUrl',
  'qr',
  'linkId',
  'transactionId',
  'transfers',
  'received',
  'applied',
  'cleared',
  'vouched',
  'missing',
  'lost',
  'fee',
]);

const refundRows = upserter<Refund>('Refund', ['version', 'status', 'deadlineAt', 'settledAt']);

export const discrepancyRows = upserter<Discrepancy>('Discrepancy', [
  'amount',
  'evidence',
  'resolvedAt',
  'resolution',
  'reason',
  'resolvedBy',
]);

/** Those that are not the very same object as one that was there before. */
export function changed<T>(before: readonly T[] | undefined, after: readonly T[]): T[] {
  return after.filter((item) => !before?.includes(item));
}

/** Adds the rows that turn the stored order into this one. */
export function addOrderRows(rows: Pick<Scope, 'add'>, stored: Order | undefined, order: Order): void {
  const { payments, ...orderRow } = order;
  rows.add(orderRows, orderRow);
  for (const { refunds, discrepancies, ...paymentRow } of changed(stored?.payments, payments)) {
    const before = stored?.payments.find(({ id }) => id === paymentRow.id);
    rows.add(paymentRows, paymentRow);
    for (const refund of changed(before?.refunds, refunds)) rows.add(refundRows, refund);
    for (const discrepancy of changed(before?.discrepancies, discrepancies)) rows.add(discrepancyRows, discrepancy);
  }
}

export interface EventDetail {
  items?: { name: string; quantity: number }[];
  /** Where moved items went to, or came from. */
  orderIds?: string[];
  paymentId?: string;
  amount?: number;
  note?: string | null;
}

export interface OrderEvent {
  orderId: string;
  version: number;
  storeId: string;
  action: string;
  detail: EventDetail | null;
  by: Who | null;
  at: Instant;
}

export const orderEvents = inserter<OrderEvent>('OrderEvent');
