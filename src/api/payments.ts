import { toId } from '../model/id.ts';
import { parseInput } from '../model/input.ts';
import { owedOn, PAYMENT_MESSAGES, refundableOn } from '../model/payment.ts';
import { found } from '../model/refusal.ts';
import { PAYMENT_STATES } from '../model/states.ts';
import { cancelPayment, cancelPaymentInput } from '../payments/cancel.ts';
import {
  correctPayment,
  correctPaymentInput,
  settlePayment,
  settlePaymentInput,
  writeOffOrder,
  writeOffOrderInput,
} from '../payments/decisions.ts';
import { ipnInput } from '../payments/ipn.ts';
import { PAYMENT_METHODS, startPaymentInput } from '../payments/open.ts';
import type { PaymentRef } from '../payments/payment-command.ts';
import { startPayment } from '../payments/start.ts';
import { newestFirst, page } from '../platform/page.ts';
import type { IpnReply } from '../providers/provider.ts';
import { changeOn } from '../reports/receipt.ts';
import { access, builder, enumOf, Locale } from './builder.ts';
import { connectionOf, pageArgs } from './connection.ts';
import type { Context } from './context.ts';
import { inputType } from './inputs.ts';
import { mutation, payloadType } from './mutation.ts';
import { followOrder, OrderPayload } from './orders.ts';
import {
  OrderType,
  orderField,
  PaymentType,
  type PaymentView,
  paymentOf,
  paymentViews,
  RefundType,
  refundViews,
} from './refs.ts';

export const PaymentMethod = builder.enumType('PaymentMethod', {
  description: 'EXTERNAL is money that the cashier saw arrive elsewhere, such as on a card terminal.',
  values: PAYMENT_METHODS,
});
const PaymentStatus = enumOf(
  'PaymentStatus',
  PAYMENT_STATES,
  'PENDING and UNKNOWN are open: the money may yet be taken.',
);

PaymentType.implement({
  fields: (t) => ({
    id: t.exposeID('id'),
    version: t.exposeInt('version'),
    order: t.expose('order', { type: OrderType }),
    method: t.expose('method', { type: PaymentMethod }),
    status: t.expose('status', { type: PaymentStatus }),
    message: t.string({
      args: { locale: t.arg({ type: Locale }) },
      resolve: ({ status }, { locale }) => PAYMENT_MESSAGES[status][locale ?? 'VI'],
    }),
    amount: t.expose('amount', { type: 'Money' }),
    received: t.expose('received', {
      type: 'Money',
      description: 'All that has arrived, which can be less or more than `amount`.',
    }),
    owed: t.field({ type: 'Money', description: 'Due back to the customer.', resolve: owedOn }),
    refundable: t.field({
      type: 'Money',
      resolve(payment) {
        const { owed, applied } = refundableOn(payment);
        return owed + applied;
      },
    }),
    fee: t.expose('fee', { type: 'Money' }),
    tendered: t.expose('tendered', { type: 'Money', nullable: true }),
    rounding: t.expose('rounding', {
      type: 'Money',
      description: 'Cash taken beyond `amount`; negative where it was rounded down.',
    }),
    change: t.field({ type: 'Money', nullable: true, description: 'Cash to hand back.', resolve: changeOn }),
    tender: t.exposeString('tender', { nullable: true }),
    reference: t.exposeString('reference', { nullable: true }),
    txnRef: t.exposeString('txnRef', { description: 'The reference exactly as the provider knows it.' }),
    transactionId: t.exposeString('transactionId', {
      nullable: true,
      description: "The provider's own number for it.",
    }),
    oneTouch: t.exposeBoolean('oneTouch'),
    payUrl: t.exposeString('payUrl', { nullable: true }),
    qr: t.string({
      nullable: true,
      description: 'Text to draw as a QR code.',
      resolve: ({ qr, payUrl }) => qr ?? payUrl,
    }),
    expiresAt: t.expose('expiresAt', { type: 'DateTime', nullable: true }),
    replaced: t.exposeBoolean('replaced'),
    refunds: t.field({ type: [RefundType], resolve: refundViews }),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
  }),
});

const PaymentConnection = connectionOf(PaymentType);

builder.queryFields((t) => ({
  payment: t.field({
    ...access('DISPLAY'),
    type: PaymentType,
    nullable: true,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, context) => paymentOf({ paymentId: toId(id) }, context),
  }),
  openPayments: t.field({
    ...access('CASHIER'),
    type: PaymentConnection,
    description: 'Those that are PENDING or UNKNOWN, newest first.',
    args: pageArgs,
    resolve: (_, args, context) =>
      page(args, async (take, after) => {
        const query = newestFirst({ storeId: context.storeId, settledAt: null }, take, after);
        const rows = await context.db.payment.findMany({ ...query, select: { id: true, orderId: true } });
        return Promise.all(
          rows.map(({ id, orderId }) => paymentOf({ paymentId: id, orderId }, context) as Promise<PaymentView>),
        );
      }),
  }),
}));

builder.subscriptionField('paymentUpdated', (t) =>
  t.field({
    ...access('DISPLAY'),
    type: PaymentType,
    description: 'Each payment of the order as it is now, then whenever one changes.',
    args: { orderId: t.arg.id({ required: true }) },
    subscribe(_, { orderId }, context) {
      const shown = new Map<string, number>();
      return followOrder(context, orderId, (order) => {
        const news = paymentViews(order).filter(({ id, version }) => version > (shown.get(id) ?? 0));
        for (const { id, version } of news) shown.set(id, version);
        return news;
      });
    },
    resolve: (payment) => payment,
  }),
);

const PaymentPayload = payloadType('PaymentPayload', (t) => ({
  payment: t.field({
    type: PaymentType,
    nullable: true,
    resolve: (payload, _, context) => paymentOf(payload, context),
  }),
  order: t.field(orderField),
}));

async function located({ load, storeId }: Context, paymentId: string): Promise<PaymentRef> {
  return found(await load.payment(storeId, paymentId), 'paymentId');
}

mutation('startPayment', {
  description:
    'Takes cash or an EXTERNAL tender, makes a link or QR code, or charges a scanned wallet code. A charge can take 30 seconds.',
  role: 'CASHIER',
  input: startPaymentInput,
  payload: PaymentPayload,
  run: ({ app, session }, input) => startPayment(app, session, input),
});

mutation('cancelPayment', {
  description: 'Looks the payment up, and closes it at the provider where that is possible. Never guesses.',
  role: 'CASHIER',
  input: cancelPaymentInput,
  payload: PaymentPayload,
  run: ({ app, session }, input) => cancelPayment(app, session, input),
});

mutation('settlePayment', {
  description: 'Ends an open payment on the word of a manager who has checked with the provider.',
  role: 'MANAGER',
  input: settlePaymentInput,
  payload: PaymentPayload,
  run: async (context, input) => context.write(settlePayment(input, await located(context, input.paymentId))),
});

mutation('correctPayment', {
  description: 'Moves a counter payment to the tender that it was really made by, with a reversing posting.',
  role: 'MANAGER',
  input: correctPaymentInput,
  payload: PaymentPayload,
  run: async (context, input) => context.write(correctPayment(input, await located(context, input.paymentId))),
});

mutation('writeOffOrder', {
  description: 'Completes a checked-out order whose balance will never be paid.',
  role: 'MANAGER',
  input: writeOffOrderInput,
  payload: OrderPayload,
  run: (context, input) => context.write(writeOffOrder(input)),
});

const IpnReplyType = builder.objectRef<IpnReply>('IpnReply').implement({
  description: 'The HTTP answer that the provider expects.',
  fields: (t) => ({
    status: t.exposeInt('status'),
    contentType: t.exposeString('contentType', { nullable: true }),
    body: t.exposeString('body'),
  }),
});
const IpnInput = inputType('IpnInput', ipnInput);

builder.mutationField('ipn', (t) =>
  t.field({
    ...access('ANYONE'),
    type: IpnReplyType,
    description: "A provider's notification, as received. Its signature is its only credential.",
    args: { input: t.arg({ type: IpnInput, required: true }) },
    resolve: (_, { input }, { services }) => services.ipns.receive(parseInput(ipnInput, input)),
  }),
);
