import { hasUnsent } from '../kitchen/tickets.ts';
import { sum } from '../model/money.ts';
import type { Buyer, Discount, Modifier, Order, VatLine } from '../model/order.ts';
import { balance, owedOn, PAYMENT_STATE_MESSAGES, paid, payable, paymentState, refundedOn } from '../model/payment.ts';
import { gross } from '../model/pricing.ts';
import { HOLD_STATES, type HoldStatus, ORDER_STATES } from '../model/states.ts';
import type { OrderEvent } from '../write/order-rows.ts';
import { builder, enumOf, Locale } from './builder.ts';
import { loadAll } from './loaders.ts';
import { ComponentType } from './menu.ts';
import {
  OrderItemType,
  OrderType,
  PaymentType,
  ProductType,
  paymentViews,
  TableType,
  TicketType,
  WhoType,
} from './refs.ts';

export const OrderStatus = enumOf('OrderStatus', ORDER_STATES);
const HoldStatusType = enumOf('HoldStatus', HOLD_STATES);
const ItemMode = builder.enumType('ItemMode', { values: ['PRODUCT', 'CUSTOM'] as const });
const PaymentState = enumOf(
  'PaymentState',
  PAYMENT_STATE_MESSAGES,
  'The first that applies, ignoring replaced payments: PAID (in full), CONFIRMING (a payment is UNKNOWN), AWAITING (one is PENDING), PARTLY_PAID, FAILED, NONE.',
);

const DiscountType = builder.objectRef<{ given: Discount; amount: number }>('Discount').implement({
  fields: (t) => ({
    amount: t.expose('amount', { type: 'Money', description: 'What it takes off now.' }),
    percent: t.float({ nullable: true, resolve: ({ given }) => ('rate' in given ? given.rate / 100 : null) }),
  }),
});

const VatLineType = builder.objectRef<VatLine>('VatLine').implement({
  fields: (t) => ({
    percent: t.float({ resolve: ({ rate }) => rate / 100 }),
    net: t.expose('net', { type: 'Money' }),
    vat: t.expose('vat', { type: 'Money' }),
  }),
});

const HoldType = builder.objectRef<Order>('Hold').implement({
  fields: (t) => ({
    status: t.field({ type: HoldStatusType, resolve: ({ holdStatus }) => holdStatus as HoldStatus }),
    expiresAt: t.expose('holdExpiresAt', { type: 'DateTime', nullable: true, description: 'Set only while HELD.' }),
  }),
});

const BuyerType = builder.objectRef<Buyer>('Buyer').implement({
  fields: (t) => ({
    name: t.exposeString('name'),
    address: t.exposeString('address', { nullable: true }),
    taxCode: t.exposeString('taxCode', { nullable: true }),
    email: t.exposeString('email', { nullable: true }),
  }),
});

const ItemModifierType = builder.objectRef<Modifier>('ItemModifier').implement({
  description:
    'A modifier as it was when the item was added. It has no id of its own, so a cache keeps it apart from the menu.',
  fields: (t) => ({
    modifierId: t.exposeID('id'),
    name: t.exposeString('name'),
    price: t.expose('price', { type: 'Money' }),
  }),
});

OrderItemType.implement({
  fields: (t) => ({
    id: t.exposeID('id'),
    mode: t.field({ type: ItemMode, resolve: ({ productId }) => (productId ? 'PRODUCT' : 'CUSTOM') }),
    product: t.field({
      type: ProductType,
      nullable: true,
      resolve: ({ productId }, _, { load, storeId }) => (productId ? load.product(storeId, productId) : null),
    }),
    name: t.exposeString('name'),
    note: t.exposeString('note', { nullable: true }),
    quantity: t.expose('quantity', { type: 'Quantity' }),
    unitPrice: t.expose('unitPrice', { type: 'Money', description: 'Modifiers included.' }),
    vatPercent: t.float({ resolve: ({ vatRate }) => vatRate / 100 }),
    modifiers: t.expose('modifiers', { type: [ItemModifierType] }),
    components: t.expose('components', { type: [ComponentType] }),
    discount: t.field({
      type: DiscountType,
      nullable: true,
      resolve: (line) => line.discount && { given: line.discount, amount: gross(line) - line.total },
    }),
    total: t.expose('total', { type: 'Money', description: "After the line's own discount, before the order's." }),
    due: t.expose('due', {
      type: 'Money',
      description: "Its part of the order's total, which is also what refunding it returns.",
    }),
    sentQuantity: t.expose('sent', { type: 'Quantity', description: 'How much of it the kitchen has.' }),
    refundedQuantity: t.expose('refunded', { type: 'Quantity' }),
  }),
});

const EventItemType = builder.objectRef<{ name: string; quantity: number }>('OrderEventItem').implement({
  fields: (t) => ({
    name: t.exposeString('name'),
    quantity: t.expose('quantity', { type: 'Quantity', description: 'Negative where it left the order.' }),
  }),
});

const OrderEventType = builder.objectRef<OrderEvent>('OrderEvent').implement({
  fields: (t) => ({
    version: t.exposeInt('version'),
    action: t.exposeString('action', {
      description: "The mutation's name, or a step such as ipn, lookUp or expireHold.",
    }),
    at: t.expose('at', { type: 'DateTime' }),
    by: t.expose('by', { type: WhoType, nullable: true, description: 'Null for a provider or a worker.' }),
    items: t.field({ type: [EventItemType], resolve: ({ detail }) => detail?.items ?? [] }),
    otherOrders: t.field({
      type: [OrderType],
      description: 'Where moved items went to, or came from.',
      resolve: ({ storeId, detail }, _, { load }) => loadAll(load.order, storeId, detail?.orderIds ?? []),
    }),
    paymentId: t.id({ nullable: true, resolve: ({ detail }) => detail?.paymentId }),
    amount: t.field({ type: 'Money', nullable: true, resolve: ({ detail }) => detail?.amount }),
    note: t.string({ nullable: true, resolve: ({ detail }) => detail?.note }),
  }),
});

OrderType.implement({
  fields: (t) => {
    const money = (description: string | undefined, resolve: (order: Order) => number) =>
      t.field({ type: 'Money', description, resolve });
    return {
      id: t.exposeID('id'),
      number: t.exposeInt('number', { description: 'Counts from 1 each business day.' }),
      version: t.exposeInt('version', {
        description: 'Rises with every change. Keep whichever copy has the higher one.',
      }),
      status: t.expose('status', { type: OrderStatus }),
      tables: t.field({
        type: [TableType],
        description: 'A merged order keeps the tables of all its sources.',
        resolve: ({ storeId, tableIds }, _, { load }) => loadAll(load.table, storeId, tableIds),
      }),
      note: t.exposeString('note', { nullable: true }),
      buyer: t.expose('buyer', { type: BuyerType, nullable: true }),
      items: t.expose('lines', { type: [OrderItemType] }),
      discount: t.field({
        type: DiscountType,
        nullable: true,
        resolve: ({ discount, orderDiscount }) => discount && { given: discount, amount: orderDiscount },
      }),
      pricesIncludeVat: t.exposeBoolean('pricesIncludeVat'),
      serviceChargePercent: t.float({ resolve: ({ serviceRate }) => serviceRate / 100 }),
      subtotal: t.expose('subtotal', { type: 'Money', description: 'Before discounts.' }),
      discountTotal: t.expose('discountTotal', { type: 'Money' }),
      serviceCharge: t.expose('serviceCharge', { type: 'Money' }),
      vat: t.expose('vat', { type: [VatLineType] }),
      total: t.expose('total', { type: 'Money' }),
      paid: money('The money on the order now.', paid),
      balance: money('Left to pay. 0 once the order is closed, whatever is refunded.', balance),
      payable: money('The balance, less what open payments claim.', payable),
      refunded: money(undefined, (order) => sum(order.payments, refundedOn)),
      owed: money("Received through this order's payments, and due back to the customer.", (order) =>
        sum(order.payments, owedOn),
      ),
      writtenOff: t.expose('writtenOff', { type: 'Money' }),
      hold: t.field({
        type: HoldType,
        nullable: true,
        description: 'The latest hold.',
        resolve: (order) => (order.holdStatus ? order : null),
      }),
      payments: t.field({ type: [PaymentType], description: 'Oldest first.', resolve: paymentViews }),
      paymentState: t.field({ type: PaymentState, resolve: paymentState }),
      paymentMessage: t.string({
        nullable: true,
        description: 'That state as every device shows it, such as “đang xác nhận thanh toán”. Null for NONE.',
        args: { locale: t.arg({ type: Locale }) },
        resolve: (order, { locale }) => PAYMENT_STATE_MESSAGES[paymentState(order)]?.[locale ?? 'VI'],
      }),
      hasUnsent: t.boolean({
        description: 'Whether `sendToKitchen` has anything to send.',
        resolve: hasUnsent,
      }),
      tickets: t.field({
        type: [TicketType],
        description: 'They follow the order through merges and splits.',
        resolve: ({ storeId, ticketIds }, _, { load }) => loadAll(load.ticket, storeId, ticketIds),
      }),
      mergedInto: t.field({
        type: OrderType,
        nullable: true,
        resolve: ({ storeId, mergedIntoId }, _, { load }) => (mergedIntoId ? load.order(storeId, mergedIntoId) : null),
      }),
      history: t.field({
        type: [OrderEventType],
        description: 'One event per version, oldest first.',
        resolve: async ({ storeId, id, version }, _, { load }) => (await load.history(storeId, id)).slice(0, version),
      }),
      createdAt: t.expose('createdAt', { type: 'DateTime' }),
      closedAt: t.expose('closedAt', { type: 'DateTime', nullable: true }),
    };
  },
});
