// The object types that several features refer to. Each feature's own file gives them their fields.
import type { Product } from '../catalog/product.ts';
import type { DiningTable } from '../generated/prisma/client.ts';
import type { Ticket } from '../kitchen/tickets.ts';
import type { Line, Order } from '../model/order.ts';
import type { Payment, Refund } from '../model/payment.ts';
import type { Store, Who } from '../model/store.ts';
import { builder } from './builder.ts';
import type { Context } from './context.ts';
import type { Payload } from './mutation.ts';

/** With the order as it was in the same snapshot. */
export type PaymentView = Payment & { order: Order };
export type RefundView = Refund & { payment: PaymentView };

export const StoreType = builder.objectRef<Store>('Store');
export const WhoType = builder.objectRef<Who>('Who');
export const TableType = builder.objectRef<DiningTable>('Table');
export const ProductType = builder.objectRef<Product>('Product');
export const OrderType = builder.objectRef<Order>('Order');
export const OrderItemType = builder.objectRef<Line>('OrderItem');
export const PaymentType = builder.objectRef<PaymentView>('Payment');
export const RefundType = builder.objectRef<RefundView>('Refund');
export const TicketType = builder.objectRef<Ticket>('Ticket');

export function paymentViews(order: Order): PaymentView[] {
  return order.payments.map((payment) => ({ ...payment, order }));
}

export function refundViews(payment: PaymentView): RefundView[] {
  return payment.refunds.map((refund) => ({ ...refund, payment }));
}

/** The payload's order: as its command left it, or else as it is now. Its other fields all use this one reading. */
export function orderOf(
  payload: Payload & { reading?: Promise<Order | null> },
  { load, storeId }: Context,
): Order | Promise<Order | null> {
  const { orderId, paymentId, orders } = payload;
  const read = async (): Promise<Order | null> => {
    const id = orderId ?? (paymentId && (await load.payment(storeId, paymentId))?.orderId);
    return id ? load.order(storeId, id) : null;
  };
  const known = orders?.get(orderId ?? '');
  if (known) return known;
  payload.reading ??= read();
  return payload.reading;
}

export const orderField = {
  type: OrderType,
  nullable: true as const,
  resolve: (payload: Payload, _: unknown, context: Context): ReturnType<typeof orderOf> => orderOf(payload, context),
};

export async function paymentOf(payload: Payload, context: Context): Promise<PaymentView | undefined> {
  const order = payload.paymentId ? await orderOf(payload, context) : null;
  const payment = order?.payments.find(({ id }) => id === payload.paymentId);
  return order && payment ? { ...payment, order } : undefined;
}

export async function refundsOf(payload: Payload, context: Context): Promise<RefundView[]> {
  const order = await orderOf(payload, context);
  const all = order ? paymentViews(order).flatMap(refundViews) : [];
  return (payload.refundIds ?? []).flatMap((refundId) => all.filter(({ id }) => id === refundId));
}
