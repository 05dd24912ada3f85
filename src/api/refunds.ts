import type { Discrepancy, Ipn } from '../generated/prisma/client.ts';
import {
  DISCREPANCY_KINDS,
  type DiscrepancyKind,
  type Evidence,
  RESOLUTIONS,
  type Resolution,
} from '../model/discrepancy.ts';
import { found } from '../model/refusal.ts';
import { REFUND_STATES } from '../model/states.ts';
import type { Who } from '../model/store.ts';
import { decideRefund, settleRefundInput } from '../payments/decisions.ts';
import { openRefunds, refundOrderInput } from '../payments/open-refund.ts';
import { askForNumbers, withRefundsSent } from '../payments/refund.ts';
import { resolveDiscrepancy, resolveDiscrepancyInput } from '../payments/resolve.ts';
import { newestFirst, page } from '../platform/page.ts';
import { access, builder, enumOf } from './builder.ts';
import { connectionOf, pageArgs } from './connection.ts';
import { forbidden } from './context.ts';
import { mutation, payloadType } from './mutation.ts';
import { PaymentMethod } from './payments.ts';
import { orderField, PaymentType, paymentOf, RefundType, refundsOf, WhoType } from './refs.ts';

const RefundStatus = enumOf('RefundStatus', REFUND_STATES);

RefundType.implement({
  fields: (t) => ({
    id: t.exposeID('id'),
    version: t.exposeInt('version'),
    payment: t.expose('payment', { type: PaymentType, nullable: true }),
    method: t.expose('method', { type: PaymentMethod }),
    byHand: t.boolean({
      description: 'Chốt only records it: a person must hand or send the money back.',
      resolve: ({ refundRef }) => refundRef === null,
    }),
    amount: t.expose('amount', { type: 'Money' }),
    rounding: t.expose('rounding', {
      type: 'Money',
      description: 'Cash to hand back beyond `amount`; negative where it was rounded down.',
    }),
    status: t.expose('status', { type: RefundStatus }),
    reason: t.exposeString('reason'),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
  }),
});

const RefundOrderPayload = payloadType('RefundOrderPayload', (t) => ({
  refunds: t.field({ type: [RefundType], resolve: (payload, _, context) => refundsOf(payload, context) }),
  order: t.field(orderField),
}));

mutation('refundOrder', {
  description: "For a manager, or for a cashier with a manager's PIN. The provider's fee does not come back.",
  role: 'CASHIER',
  input: refundOrderInput,
  payload: RefundOrderPayload,
  async run({ app, session }, input) {
    if (!session.store.hasStaff && session.role !== 'MANAGER') throw forbidden('MANAGER');
    if (!input.inCash) await askForNumbers(app, session, input.orderId);
    return withRefundsSent(app, session, (accounts) => openRefunds(input, accounts, app.settings));
  },
});

mutation('settleRefund', {
  description: 'Ends an open refund on the word of a manager who has checked with the provider.',
  role: 'MANAGER',
  input: settleRefundInput,
  payload: RefundOrderPayload,
  async run(context, input) {
    const refund = found(
      await context.db.refund.findFirst({ where: { id: input.refundId, storeId: context.storeId } }),
      'refundId',
    );
    return context.write(decideRefund(input, { id: refund.paymentId, orderId: refund.orderId }));
  },
});

const Kind = enumOf('DiscrepancyKind', DISCREPANCY_KINDS);
const ResolutionType = enumOf('Resolution', RESOLUTIONS);

const EvidenceType = builder.objectRef<Evidence>('Evidence').implement({
  fields: (t) => ({
    at: t.expose('at', { type: 'DateTime' }),
    source: t.exposeString('source', { description: 'IPN, LOOKUP, ANSWER, MANAGER, CLOCK or STATEMENT.' }),
    code: t.exposeString('code', { description: "The provider's result code, or a person's reason." }),
    amount: t.expose('amount', { type: 'Money', nullable: true, description: 'The figure that the source gave.' }),
  }),
});

const ReceivedIpn = builder.objectRef<Ipn>('ReceivedIpn').implement({
  fields: (t) => ({
    at: t.expose('at', { type: 'DateTime' }),
    query: t.exposeString('query'),
    body: t.exposeString('body'),
  }),
});

const DiscrepancyType = builder.objectRef<Discrepancy>('Discrepancy').implement({
  fields: (t) => ({
    id: t.exposeID('id'),
    kind: t.field({ type: Kind, resolve: ({ kind }) => kind as DiscrepancyKind }),
    payment: t.field({
      type: PaymentType,
      nullable: true,
      resolve: ({ paymentId, orderId }, _, context) =>
        paymentId && orderId ? paymentOf({ paymentId, orderId }, context) : null,
    }),
    method: t.expose('method', { type: PaymentMethod }),
    txnRef: t.exposeString('txnRef'),
    amount: t.expose('amount', { type: 'Money', description: 'The money in question.' }),
    evidence: t.field({ type: [EvidenceType], resolve: ({ evidence }) => evidence as unknown as Evidence[] }),
    ipns: t.field({
      type: [ReceivedIpn],
      description: 'Every verified notification with this reference, as received.',
      resolve: ({ storeId, txnRef }, _, { load }) => load.ipns(storeId, storeId + txnRef),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
    resolvedAt: t.expose('resolvedAt', { type: 'DateTime', nullable: true }),
    resolution: t.field({
      type: ResolutionType,
      nullable: true,
      resolve: ({ resolution }) => resolution as Resolution | null,
    }),
    reason: t.exposeString('reason', { nullable: true }),
    resolvedBy: t.field({ type: WhoType, nullable: true, resolve: ({ resolvedBy }) => resolvedBy as Who | null }),
  }),
});
const DiscrepancyConnection = connectionOf(DiscrepancyType);

builder.queryField('discrepancies', (t) =>
  t.field({
    ...access('MANAGER'),
    type: DiscrepancyConnection,
    description: 'Newest first.',
    args: { open: t.arg.boolean(), ...pageArgs },
    resolve(_, args, { db, storeId }) {
      const resolvedAt = args.open == null ? undefined : args.open ? null : { not: null };
      return page(args, (take, after) => db.discrepancy.findMany(newestFirst({ storeId, resolvedAt }, take, after)));
    },
  }),
);

mutation('resolveDiscrepancy', {
  description: 'Decides a discrepancy, on the record and in the ledger.',
  role: 'MANAGER',
  input: resolveDiscrepancyInput,
  payload: payloadType('DiscrepancyPayload', (t) => ({
    discrepancy: t.field({
      type: DiscrepancyType,
      nullable: true,
      resolve: ({ discrepancyId }, _, { load, storeId }) =>
        discrepancyId ? load.discrepancy(storeId, discrepancyId) : null,
    }),
    refunds: t.field({ type: [RefundType], resolve: (payload, _, context) => refundsOf(payload, context) }),
  })),
  async run({ app, load, session, storeId }, input) {
    const where = found(await load.discrepancy(storeId, input.discrepancyId), 'discrepancyId');
    if (input.resolution === 'REFUND' && !input.inCash && where.orderId)
      await askForNumbers(app, session, where.orderId);
    return withRefundsSent(app, session, (accounts) => resolveDiscrepancy(input, where, accounts, app.settings));
  },
});
