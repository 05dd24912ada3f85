import { z } from 'zod';
import type { Delivery } from '../live/mailbox.ts';
import { toId } from '../model/id.ts';
import { day, id, parseInput } from '../model/input.ts';
import type { Order } from '../model/order.ts';
import { found } from '../model/refusal.ts';
import { cancelOrder, cancelOrderInput, reopenOrder, reopenOrderInput } from '../orders/abandon.ts';
import { addItem, addItemInput } from '../orders/add-item.ts';
import { checkout, checkoutInput } from '../orders/checkout.ts';
import { createOrder, createOrderInput } from '../orders/create.ts';
import { mergeOrders, mergeOrdersInput } from '../orders/merge.ts';
import { listOrders } from '../orders/read.ts';
import { splitOrder, splitOrderInput } from '../orders/split.ts';
import { clearItems, clearItemsInput, updateItems, updateItemsInput } from '../orders/update-items.ts';
import { updateOrder, updateOrderInput } from '../orders/update-order.ts';
import { access, builder, given } from './builder.ts';
import { connectionOf, pageArgs } from './connection.ts';
import type { Context } from './context.ts';
import { loadAll } from './loaders.ts';
import { mutation, payloadType } from './mutation.ts';
import { OrderStatus } from './order-types.ts';
import { OrderItemType, OrderType, orderField, orderOf } from './refs.ts';
import { stream } from './stream.ts';

const orderFilter = z.looseObject({ tableId: id.optional(), day: day.optional() });
const OrderConnection = connectionOf(OrderType);

builder.queryFields((t) => ({
  order: t.field({
    ...access('DISPLAY'),
    type: OrderType,
    nullable: true,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, { load, storeId }) => load.order(storeId, toId(id)),
  }),
  orders: t.field({
    ...access('DISPLAY'),
    type: OrderConnection,
    description: 'Newest first.',
    args: {
      status: t.arg({ type: [OrderStatus] }),
      tableId: t.arg.id(),
      day: t.arg.string({ description: 'The business day on which it was opened, as 2027-01-31.' }),
      number: t.arg.int(),
      ...pageArgs,
    },
    resolve: (_, args, { db, storeId }) => listOrders(db, storeId, parseInput(orderFilter, given(args))),
  }),
}));

/** Events made from each version of one order. */
export function followOrder<Event>(
  { services, storeId }: Context,
  orderId: string,
  eventsOf: (order: Order) => Event[],
): Promise<AsyncIterable<Event>> {
  return stream(services.feeds.order.subscribe(storeId, toId(orderId)), ({ items }) =>
    eventsOf(found(items[0], 'orderId')),
  );
}

const StoreOrdersEvent = builder.objectRef<Delivery<Order>>('StoreOrdersEvent').implement({
  fields: (t) => ({
    reset: t.exposeBoolean('reset', {
      description:
        'These are all the open orders, even if there are none: forget any others. The first event always is.',
    }),
    orders: t.expose('items', { type: [OrderType] }),
  }),
});

builder.subscriptionFields((t) => ({
  orderUpdated: t.field({
    ...access('DISPLAY'),
    type: OrderType,
    description:
      'The order as it is now, then after each change. Versions only rise; a slow device skips to the latest.',
    args: { orderId: t.arg.id({ required: true }) },
    subscribe: (_, { orderId }, context) => followOrder(context, orderId, (order) => [order]),
    resolve: (order) => order,
  }),
  storeOrders: t.field({
    ...access('DISPLAY'),
    type: StoreOrdersEvent,
    description: 'Every open order of the store, then the orders that change, including the change that closes one.',
    subscribe: (_, __, { services, storeId }) =>
      stream(services.feeds.storeOrders.subscribe(storeId, storeId), (delivery) => [delivery]),
    resolve: (delivery: Delivery<Order>) => delivery,
  }),
}));

export const OrderPayload = payloadType('OrderPayload', (t) => ({ order: t.field(orderField) }));

mutation('createOrder', {
  description: 'Opens an order. Where the table already has a DRAFT one, returns the oldest.',
  role: 'WAITER',
  input: createOrderInput,
  payload: payloadType('CreateOrderPayload', (t) => ({
    order: t.field(orderField),
    created: t.boolean({ resolve: ({ created }) => created ?? false }),
  })),
  run: (context, input) => context.write(createOrder(input)),
});

mutation('addItem', {
  description:
    'Adds to the line that has the same product, price, modifiers, note and percent discount, or makes a new one.',
  role: 'WAITER',
  input: addItemInput,
  payload: payloadType('AddItemPayload', (t) => ({
    order: t.field(orderField),
    item: t.field({
      type: OrderItemType,
      nullable: true,
      resolve: async (payload, _, context) =>
        (await orderOf(payload, context))?.lines.find(({ id }) => id === payload.itemId),
    }),
  })),
  run: (context, input) => context.write(addItem(input)),
});

mutation('updateOrder', {
  description: "Changes the order's tables, note, discount or buyer.",
  role: 'WAITER',
  input: updateOrderInput,
  payload: OrderPayload,
  run: (context, input) => context.write(updateOrder(input)),
});

mutation('updateItems', {
  description: 'Applies every change or none. Lines that become equal are merged.',
  role: 'WAITER',
  input: updateItemsInput,
  payload: OrderPayload,
  run: (context, input) => context.write(updateItems(input)),
});

mutation('clearItems', {
  description: 'Removes every line.',
  role: 'WAITER',
  input: clearItemsInput,
  payload: OrderPayload,
  run: (context, input) => context.write(clearItems(input)),
});

mutation('mergeOrders', {
  description: 'Moves everything on the sources into this order. Discounts go with the items.',
  role: 'WAITER',
  input: mergeOrdersInput,
  payload: OrderPayload,
  run: (context, input) => context.write(mergeOrders(input)),
});

mutation('splitOrder', {
  description: 'Moves lines, or parts of them, into new orders. Discounts go with the items.',
  role: 'WAITER',
  input: splitOrderInput,
  payload: payloadType('SplitOrderPayload', (t) => ({
    order: t.field(orderField),
    newOrders: t.field({
      type: [OrderType],
      resolve: ({ newOrderIds = [], orders }, _, { load, storeId }) =>
        loadAll(async (store, id) => orders?.get(id) ?? load.order(store, id), storeId, newOrderIds),
    }),
  })),
  run: (context, input) => context.write(splitOrder(input)),
});

mutation('checkout', {
  description: 'Freezes the order and holds its stock.',
  role: 'CASHIER',
  input: checkoutInput,
  payload: OrderPayload,
  run: (context, input) => context.write(checkout(input, context.app.settings.holdMs)),
});

mutation('reopenOrder', {
  description: 'Back to DRAFT, releasing the hold. Like cancelOrder, refused while money is paid or may still arrive.',
  role: 'CASHIER',
  input: reopenOrderInput,
  payload: OrderPayload,
  run: (context, input) => context.write(reopenOrder(input)),
});

mutation('cancelOrder', {
  description: 'Ends the order, releases its hold, and tells the kitchen of any dishes that it has.',
  role: 'WAITER',
  input: cancelOrderInput,
  payload: OrderPayload,
  run: (context, input) => context.write(cancelOrder(input)),
});
