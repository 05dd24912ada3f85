import { z } from 'zod';
import { Prisma } from '../generated/prisma/client.ts';
import type { Account, PostingKind } from '../ledger/posting.ts';
import { day, optional, saying } from '../model/input.ts';
import { sum } from '../model/money.ts';
import type { Store } from '../model/store.ts';
import { businessDay, DAY_MS, type Day, spanAround } from '../model/time.ts';
import { type Database, inSnapshot } from '../platform/database.ts';

const DAYS_MAX = 366;

export const periodInput = z
  .object({ from: optional(day), to: optional(day) })
  .refine(
    ({ from, to }) => !to || (from && from <= to),
    saying('must be given, and not after `to`.', 'phải có và không sau `to`.', 'from'),
  )
  .refine(
    ({ from, to }) => !from || !to || Date.parse(to) - Date.parse(from) < DAYS_MAX * DAY_MS,
    saying(`a report covers at most ${DAYS_MAX} days.`, `báo cáo tối đa ${DAYS_MAX} ngày.`, 'to'),
  );

export interface Takings {
  method: string;
  tender: string | null;
  received: number;
  refunded: number;
  fees: number;
}

export interface Bucket {
  orders: number;
  total: number;
}

export interface SalesReport {
  from: Day;
  to: Day;
  orders: number;
  cancelledOrders: number;
  subtotal: number;
  discounts: number;
  serviceCharge: number;
  total: number;
  net: number;
  vatTotal: number;
  refunds: number;
  fees: number;
  writtenOff: number;
  rounding: number;
  cashOverShort: number;
  takings: Takings[];
  vat: { rate: number; net: number; vat: number; refundedNet: number; refundedVat: number }[];
  products: { productId: string | null; name: string; quantity: number; total: number }[];
  hours: (Bucket & { hour: number })[];
  days: (Bucket & { day: Day })[];
}

interface Sum {
  kind: PostingKind;
  account: Account;
  vatRate: number | null;
  amount: number;
}

type Slot = Bucket &
  Pick<SalesReport, 'subtotal' | 'discounts' | 'serviceCharge'> & { day: Day; hour: number; sold: boolean };

function takingsOf(sums: Sum[]): Takings[] {
  const accounts = new Set(
    sums.map(({ account }) => account).filter((account) => /^(cash$|tender:|receivable:)/.test(account)),
  );
  return [...accounts]
    .sort()
    .map((account) => {
      const of = (...kinds: PostingKind[]): number =>
        sum(sums, (row) => (row.account === account && kinds.includes(row.kind) ? row.amount : 0));
      const name = account.slice(account.indexOf(':') + 1);
      const tender = account.startsWith('tender:') ? name : null;
      const method = tender ? 'EXTERNAL' : name.toUpperCase();
      return {
        method,
        tender,
        received: of('PAYMENT', 'CORRECTION', 'RESOLUTION'),
        refunded: 0 - of('REFUND'),
        fees: 0 - of('FEE'),
      };
    })
    .filter(({ received, refunded, fees }) => received || refunded || fees);
}

function buckets<Key extends 'day' | 'hour'>(slots: Slot[], key: Key): (Bucket & Pick<Slot, Key>)[] {
  const byKey = new Map<Slot[Key], Bucket>();
  for (const slot of slots.toSorted((a, b) => (a[key] < b[key] ? -1 : 1))) {
    const { orders, total } = byKey.get(slot[key]) ?? { orders: 0, total: 0 };
    byKey.set(slot[key], { orders: orders + slot.orders, total: total + slot.total });
  }
  return [...byKey].map(([value, bucket]) => ({ [key]: value, ...bucket }) as Bucket & Pick<Slot, Key>);
}

/**
 * Money comes from the ledger and goods from the orders, in one snapshot. Both carry the business day on which they
 * happened, so changing a store's cut-off moves no past sale. Several stores are summed, each by its own calendar.
 */
export async function salesReport(
  db: Database,
  stores: [Store, ...Store[]],
  period: z.output<typeof periodInput>,
): Promise<SalesReport> {
  const from = period.from ?? businessDay(Date.now(), stores[0]);
  const to = period.to ?? from;
  const ids = stores.map(({ id }) => id);
  const [earliest, latest] = spanAround(from, to);
  const closed = Prisma.sql`o."storeId" = ANY (${ids}::uuid[]) AND o."closedAt" BETWEEN ${earliest} AND ${latest}
    AND o."closedDay" BETWEEN ${from} AND ${to}`;

  const { sums, slots, products } = await inSnapshot(db, async (tx) => ({
    sums: await tx.$queryRaw<Sum[]>`
      SELECT "kind", "account", "vatRate", sum("amount")::float8 AS amount FROM "LedgerEntry"
      WHERE "storeId" = ANY (${ids}::uuid[]) AND "day" BETWEEN ${from} AND ${to} GROUP BY 1, 2, 3`,
    slots: await tx.$queryRaw<Slot[]>`
      SELECT o."closedDay" AS day, date_part('hour', o."closedAt" AT TIME ZONE s."timeZone")::int AS hour,
        o."status" = 'COMPLETED' AS sold, count(*)::int AS orders, sum(o."total")::float8 AS total,
        sum(o."subtotal")::float8 AS subtotal, sum(o."discountTotal")::float8 AS discounts,
        sum(o."serviceCharge")::float8 AS "serviceCharge"
      FROM "SaleOrder" o JOIN "Store" s ON s."id" = o."storeId" WHERE ${closed} AND o."status" <> 'MERGED' GROUP BY 1, 2, 3`,
    // A chain's stores each have their own id for a product, so there it goes by name.
    products: await tx.$queryRaw<SalesReport['products']>`
      SELECT CASE WHEN ${ids.length === 1} THEN l."productId" END AS "productId", l."name",
        sum(l."quantity")::float8 AS quantity, sum(l."due")::float8 AS total
      FROM "SaleOrder" o, jsonb_to_recordset(o."lines") AS l("productId" text, "name" text, "quantity" bigint, "due" bigint)
      WHERE ${closed} AND o."status" = 'COMPLETED' GROUP BY 1, 2 ORDER BY 4 DESC, 2`,
  }));

  const debit = (account: Account, kind?: PostingKind, rate?: number): number =>
    sum(sums, (row) =>
      row.account === account && (kind ?? row.kind) === row.kind && (rate ?? row.vatRate) === row.vatRate
        ? row.amount
        : 0,
    );
  const credit: typeof debit = (...which) => 0 - debit(...which);
  const sales = slots.filter(({ sold }) => sold);
  const rates = [...new Set(sums.flatMap(({ vatRate }) => vatRate ?? []))].sort((a, b) => a - b);
  return {
    from,
    to,
    orders: sum(sales, (slot) => slot.orders),
    cancelledOrders: sum(slots, (slot) => (slot.sold ? 0 : slot.orders)),
    subtotal: sum(sales, (slot) => slot.subtotal),
    discounts: sum(sales, (slot) => slot.discounts),
    serviceCharge: sum(sales, (slot) => slot.serviceCharge),
    total: sum(sales, (slot) => slot.total),
    net: credit('sales'),
    vatTotal: credit('vat', 'SALE'),
    refunds: debit('refunds') + debit('vat', 'RETURN'),
    fees: debit('fees'),
    writtenOff: debit('write-offs'),
    rounding: credit('rounding'),
    cashOverShort: credit('cash-over-short'),
    takings: takingsOf(sums),
    vat: rates.map((rate) => ({
      rate,
      net: credit('sales', 'SALE', rate),
      vat: credit('vat', 'SALE', rate),
      refundedNet: debit('refunds', 'RETURN', rate),
      refundedVat: debit('vat', 'RETURN', rate),
    })),
    products,
    hours: buckets(sales, 'hour'),
    days: buckets(sales, 'day'),
  };
}
