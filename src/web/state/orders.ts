// The one copy of each order that every screen shows.
import { computed, signal } from '@preact/signals';
import { useEffect, useState } from 'preact/hooks';
import { Failure, query, subscribe } from '../api/client.ts';
import { type Order, OrderFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';

/** Closed orders stay a while, so that a late reply cannot open one again. */
const CLOSED_KEPT_MAX = 300;

const StoreOrders = graphql('subscription { storeOrders { reset orders { ...Order } } }', [OrderFields]);
const OrderUpdated = graphql('subscription ($id: ID!) { orderUpdated(orderId: $id) { ...Order } }', [OrderFields]);
const OneOrder = graphql('query ($id: ID!) { order(id: $id) { ...Order } }', [OrderFields]);

/** By id. The one that changed most recently is last. */
export const orders = signal<ReadonlyMap<string, Order>>(new Map());

/** For a payment or a refund. */
export function isUnsettled({ status }: { status: string }): boolean {
  return status === 'PENDING' || status === 'UNKNOWN';
}

export function isOpen({ status }: Order): boolean {
  return status === 'DRAFT' || status === 'PROCESSING';
}

/** What is owed and not yet on its way. Showing an open refund as owed would invite paying it from the drawer too. */
export function leftToReturn({ owed, payments }: Order): number {
  const open = payments.flatMap(({ refunds }) => refunds).filter(isUnsettled);
  return Math.max(
    0,
    open.reduce((left, { amount }) => left - amount, owed),
  );
}

export const openOrders = computed(() =>
  [...orders.value.values()].filter(isOpen).sort((a, b) => a.createdAt.localeCompare(b.createdAt)),
);

/** Replies and events arrive in any order. The higher version wins. */
export function keepOrders(arrivals: readonly Order[]): void {
  const next = new Map(orders.value);
  for (const order of arrivals) {
    if (order.version <= (next.get(order.id)?.version ?? -1)) continue;
    next.delete(order.id);
    next.set(order.id, order);
  }
  const closed = [...next.values()].filter((order) => !isOpen(order));
  for (const { id } of closed.slice(0, -CLOSED_KEPT_MAX)) next.delete(id);
  orders.value = next;
}

/** An order from a list, or this device's copy if that is later. */
export function latest(order: Order): Order {
  const kept = orders.value.get(order.id);
  return kept && kept.version > order.version ? kept : order;
}

async function refetch({ id }: Order): Promise<void> {
  const reply = await query(OneOrder, { id });
  if (!(reply instanceof Failure) && reply.order) keepOrders([reply.order]);
}

export function watchOrders(): void {
  subscribe(StoreOrders, {}, ({ storeOrders: event }) => {
    keepOrders(event.orders);
    if (!event.reset) return;
    // The others closed while this device was away. Their last version is what keeps a late reply out.
    const listed = new Set(event.orders.map(({ id }) => id));
    openOrders.value.filter(({ id }) => !listed.has(id)).forEach(refetch);
  });
}

/** One order, live even after it has closed. Undefined while it loads, and null if there is none. */
export function useOrder(id: string): Order | null | undefined {
  const [missingId, setMissingId] = useState<string>();
  useEffect(
    () =>
      subscribe(
        OrderUpdated,
        { id },
        ({ orderUpdated }) => keepOrders([orderUpdated]),
        () => setMissingId(id),
      ),
    [id],
  );
  return missingId === id ? null : orders.value.get(id);
}
