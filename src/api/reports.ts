import { toId } from '../model/id.ts';
import { parseInput } from '../model/input.ts';
import { instant } from '../model/time.ts';
import { toCsv } from '../platform/csv.ts';
import { type Receipt, receiptHtml, receiptOf } from '../reports/receipt.ts';
import { periodInput, type SalesReport, salesReport } from '../reports/sales.ts';
import { salesTable } from '../reports/sales-table.ts';
import { access, builder, Locale } from './builder.ts';
import { loadAll } from './loaders.ts';
import { PaymentMethod } from './payments.ts';
import { OrderType, PaymentType, StoreType } from './refs.ts';

const ReceiptKind = builder.enumType('ReceiptKind', { values: ['RECEIPT', 'PRE_BILL'] as const });

const ReceiptType = builder.objectRef<Receipt>('Receipt').implement({
  description: 'A pre-bill until the order is COMPLETED. Neither is a tax e-invoice.',
  fields: (t) => ({
    kind: t.expose('kind', { type: ReceiptKind }),
    store: t.expose('store', { type: StoreType }),
    order: t.expose('order', { type: OrderType }),
    at: t.expose('at', { type: 'DateTime' }),
    payments: t.field({
      type: [PaymentType],
      description: 'Those that succeeded.',
      resolve: ({ payments, order }) => payments.map((payment) => ({ ...payment, order })),
    }),
    change: t.expose('change', { type: 'Money' }),
    html: t.string({
      description: 'A page for an 80 mm printer.',
      args: { locale: t.arg({ type: Locale }) },
      resolve: (receipt, { locale }) => receiptHtml(receipt, locale ?? 'VI'),
    }),
  }),
});

type Row<List extends 'takings' | 'vat' | 'products' | 'hours' | 'days'> = SalesReport[List][number];

const TakingsType = builder.objectRef<Row<'takings'>>('Takings').implement({
  description:
    'The money that moved by one method or tender, including deposits on open orders and money that is owed.',
  fields: (t) => ({
    method: t.expose('method', { type: PaymentMethod }),
    tender: t.exposeString('tender', { nullable: true }),
    received: t.expose('received', { type: 'Money' }),
    refunded: t.expose('refunded', { type: 'Money' }),
    fees: t.expose('fees', { type: 'Money' }),
  }),
});

const VatType = builder.objectRef<Row<'vat'>>('VatSales').implement({
  fields: (t) => ({
    percent: t.float({ resolve: ({ rate }) => rate / 100 }),
    net: t.expose('net', { type: 'Money' }),
    vat: t.expose('vat', { type: 'Money' }),
    refundedNet: t.expose('refundedNet', { type: 'Money' }),
    refundedVat: t.expose('refundedVat', { type: 'Money' }),
  }),
});

const ProductSalesType = builder.objectRef<Row<'products'>>('ProductSales').implement({
  fields: (t) => ({
    productId: t.exposeID('productId', { nullable: true }),
    name: t.exposeString('name'),
    quantity: t.expose('quantity', { type: 'Quantity' }),
    total: t.expose('total', { type: 'Money' }),
  }),
});

const HourType = builder.objectRef<Row<'hours'>>('HourSales').implement({
  fields: (t) => ({
    hour: t.exposeInt('hour'),
    orders: t.exposeInt('orders'),
    total: t.expose('total', { type: 'Money' }),
  }),
});

const DayType = builder.objectRef<Row<'days'>>('DaySales').implement({
  fields: (t) => ({
    day: t.exposeString('day'),
    orders: t.exposeInt('orders'),
    total: t.expose('total', { type: 'Money' }),
  }),
});

const ReportType = builder.objectRef<SalesReport>('SalesReport').implement({
  description: 'A sale counts on the business day that completed it, and a refund on its own day.',
  fields: (t) => ({
    from: t.exposeString('from'),
    to: t.exposeString('to'),
    orders: t.exposeInt('orders'),
    cancelledOrders: t.exposeInt('cancelledOrders'),
    subtotal: t.expose('subtotal', { type: 'Money' }),
    discounts: t.expose('discounts', { type: 'Money' }),
    serviceCharge: t.expose('serviceCharge', { type: 'Money' }),
    total: t.expose('total', { type: 'Money', description: '`net` plus `vatTotal`, before refunds.' }),
    net: t.expose('net', { type: 'Money' }),
    vatTotal: t.expose('vatTotal', { type: 'Money' }),
    refunds: t.expose('refunds', { type: 'Money', description: 'Sales taken back, VAT included.' }),
    fees: t.expose('fees', { type: 'Money' }),
    writtenOff: t.expose('writtenOff', { type: 'Money' }),
    rounding: t.expose('rounding', { type: 'Money', description: 'Gained by rounding cash; negative for a loss.' }),
    cashOverShort: t.expose('cashOverShort', { type: 'Money' }),
    takings: t.expose('takings', { type: [TakingsType] }),
    vat: t.expose('vat', { type: [VatType] }),
    products: t.expose('products', { type: [ProductSalesType], description: 'Best selling first.' }),
    hours: t.expose('hours', { type: [HourType], description: "By the hour on the store's clock." }),
    days: t.expose('days', { type: [DayType] }),
    csv: t.string({
      args: { locale: t.arg({ type: Locale }) },
      resolve: (report, { locale }) => toCsv(salesTable(report, locale ?? 'VI')),
    }),
  }),
});

builder.queryFields((t) => ({
  receipt: t.field({
    ...access('DISPLAY'),
    type: ReceiptType,
    nullable: true,
    description: 'Null for an order that was cancelled or merged away.',
    args: { orderId: t.arg.id({ required: true }) },
    async resolve(_, { orderId }, { load, session, storeId }) {
      const order = await load.order(storeId, toId(orderId));
      const tables = await loadAll(load.table, storeId, order?.tableIds ?? []);
      return (
        order &&
        receiptOf(
          session.store,
          order,
          tables.map(({ name }) => name),
          instant(Date.now()),
        )
      );
    },
  }),
  salesReport: t.field({
    ...access('MANAGER'),
    type: ReportType,
    args: {
      from: t.arg.string({ description: 'A business day, as 2027-01-31. By default, today.' }),
      to: t.arg.string({ description: 'The last day, included. By default, `from`.' }),
    },
    resolve: (_, args, { services, db, session }) =>
      services.heavy(() => salesReport(db, [session.store], parseInput(periodInput, args))),
  }),
}));
