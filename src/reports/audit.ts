// Checks the promises against the stored data, in SQL that shares nothing with the code that wrote it.
import { type Database, inSnapshot } from '../platform/database.ts';

export interface Breach {
  promise: 1 | 2 | 3 | 4;
  rule: string;
  count: number;
  /** The first rows at fault. */
  ids: string[];
}

const IDS_SHOWN = 20;

const PAYMENTS_BY_ORDER = `(SELECT "orderId", sum("applied") AS paid, count(*) FILTER (WHERE "settledAt" IS NULL) AS open,
  sum("amount") FILTER (WHERE "settledAt" IS NULL AND NOT "replaced") AS claimed FROM "Payment" GROUP BY 1)`;
const IS_ASSET = `("account" = 'cash' OR "account" LIKE 'tender:%' OR "account" LIKE 'receivable:%')`;
const OWED_KINDS = "('PAID_AFTER_FAILED', 'AMOUNT_MISMATCH', 'UNKNOWN_REFERENCE', 'OVERPAID', 'REFUND_FAILED')";
const REFUNDS_BY_PAYMENT = `(SELECT "paymentId", coalesce(sum("amount") FILTER (WHERE "status" = 'REFUNDED'), 0) AS done,
  coalesce(sum("amount") FILTER (WHERE "settledAt" IS NULL), 0) AS open FROM "Refund" GROUP BY 1)`;

/** Each query lists the ids of the rows that break its rule. */
const CHECKS: [promise: Breach['promise'], rule: string, sql: string][] = [
  [
    1,
    'Each version of an order has exactly one line of history',
    `SELECT o."id" FROM "SaleOrder" o
     LEFT JOIN (SELECT "orderId", count(*) AS events, max("version") AS last FROM "OrderEvent" GROUP BY 1) e ON e."orderId" = o."id"
     WHERE (e.events, e.last) IS DISTINCT FROM (o."version"::bigint, o."version")`,
  ],
  [
    1,
    "An order's lines and VAT sum to its total",
    `SELECT o."id" FROM "SaleOrder" o,
       LATERAL (SELECT coalesce(sum("due"), 0) AS due, coalesce(sum(round("unitPrice" * "quantity" / 1000)), 0) AS gross
                FROM jsonb_to_recordset(o."lines") AS l("due" numeric, "unitPrice" numeric, "quantity" numeric)) lines,
       LATERAL (SELECT coalesce(sum("net"), 0) AS net, coalesce(sum("vat"), 0) AS vat
                FROM jsonb_to_recordset(o."vat") AS v("net" numeric, "vat" numeric)) tax
     WHERE o."total" <> lines.due OR o."total" <> tax.net + tax.vat OR o."subtotal" <> lines.gross
       OR o."total" <> o."subtotal" - o."discountTotal" + o."serviceCharge" + CASE WHEN o."pricesIncludeVat" THEN 0 ELSE tax.vat END`,
  ],
  [
    2,
    'An open payment has its stock held, unless its order was paid another way',
    `SELECT p."id" FROM "Payment" p JOIN "SaleOrder" o ON o."id" = p."orderId"
     WHERE p."settledAt" IS NULL AND coalesce(o."holdStatus" NOT IN ('PAYING', 'SOLD'), true)`,
  ],
  [
    2,
    'Only a PROCESSING or COMPLETED order has money on it, and never more than its total',
    `SELECT o."id" FROM "SaleOrder" o JOIN ${PAYMENTS_BY_ORDER} p ON p."orderId" = o."id"
     WHERE p.paid > CASE "status" WHEN 'COMPLETED' THEN "total" WHEN 'PROCESSING' THEN "total" - 1 ELSE 0 END`,
  ],
  [
    2,
    "A product's stock is the sum of its movements",
    `SELECT s."id" FROM "Stock" s
     LEFT JOIN (SELECT "productId", sum("available") AS available, sum("held") AS held FROM "StockMovement" GROUP BY 1) m ON m."productId" = s."id"
     WHERE s."available" <> coalesce(m.available, 0) OR s."held" <> coalesce(m.held, 0)`,
  ],
  [
    3,
    "A product's held stock is what the orders being paid have taken",
    `SELECT coalesce(s."id", h.id) FROM "Stock" s FULL JOIN (
       SELECT key::uuid AS id, sum(value::bigint) AS held FROM "SaleOrder", jsonb_each_text("heldStock")
       WHERE "status" = 'PROCESSING' GROUP BY 1) h ON h.id = s."id"
     WHERE coalesce(s."held", 0) <> coalesce(h.held, 0)`,
  ],
  [
    3,
    'An open payment or refund is being looked up, or a person has been told',
    `SELECT "id" FROM "Payment" WHERE "settledAt" IS NULL AND "lookupAt" IS NULL
     UNION ALL SELECT r."id" FROM "Refund" r WHERE "settledAt" IS NULL AND "lookupAt" IS NULL AND "deadlineAt" IS NULL
       AND NOT EXISTS (SELECT FROM "Discrepancy" d WHERE d."paymentId" = r."paymentId" AND d."resolvedAt" IS NULL)`,
  ],
  [
    3,
    'A payment that has received its amount is not left open',
    `SELECT "id" FROM "Payment" WHERE "settledAt" IS NULL AND "received" >= "amount"`,
  ],
  [4, 'Every posting balances', `SELECT "postingId" FROM "LedgerEntry" GROUP BY 1 HAVING sum("amount") <> 0`],
  [
    4,
    "The ledger has each payment's money: received, refunded, owed, missing and fees",
    `SELECT p."id" FROM "Payment" p LEFT JOIN ${REFUNDS_BY_PAYMENT} r ON r."paymentId" = p."id" LEFT JOIN (
       SELECT "paymentId",
         sum("amount") FILTER (WHERE ${IS_ASSET} AND "kind" IN ('PAYMENT', 'CORRECTION')) AS received,
         sum("amount") FILTER (WHERE "account" = 'owed' AND "kind" = 'REFUND') AS refunded,
         -sum("amount") FILTER (WHERE ${IS_ASSET} AND "kind" = 'RESOLUTION') AS missing,
         sum("amount") FILTER (WHERE "account" = 'losses') AS lost,
         -sum("amount") FILTER (WHERE "account" = 'owed') AS owed, sum("amount") FILTER (WHERE "account" = 'fees') AS fees
       FROM "LedgerEntry" WHERE "paymentId" IS NOT NULL GROUP BY 1) e ON e."paymentId" = p."id"
     WHERE coalesce(e.received, 0) <> p."received" + p."rounding" OR coalesce(e.fees, 0) <> p."fee"
       OR coalesce(e.refunded, 0) <> coalesce(r.done, 0)
       OR coalesce(e.owed, 0) <> p."received" - p."applied" - p."cleared" - coalesce(r.done, 0)
       OR coalesce(e.missing, 0) <> p."missing" OR coalesce(e.lost, 0) <> p."lost"
       OR coalesce(e.owed, 0) < coalesce(r.open, 0)
       OR p."received" < (SELECT coalesce(sum("amount"), 0) FROM jsonb_to_recordset(p."transfers") AS t("amount" bigint))`,
  ],
  [
    4,
    "The ledger has each order's sale, and the money on it",
    `SELECT o."id" FROM "SaleOrder" o LEFT JOIN ${PAYMENTS_BY_ORDER} p ON p."orderId" = o."id" LEFT JOIN (
       SELECT "orderId", -sum("amount") FILTER (WHERE "account" = 'deposits') AS deposits,
         -sum("amount") FILTER (WHERE "account" IN ('sales', 'vat') AND "kind" = 'SALE') AS sold,
         sum("amount") FILTER (WHERE "account" IN ('refunds', 'vat') AND "kind" = 'RETURN') AS returned,
         sum("amount") FILTER (WHERE "account" = 'write-offs') AS unpaid
       FROM "LedgerEntry" WHERE "orderId" IS NOT NULL GROUP BY 1) e ON e."orderId" = o."id"
     WHERE coalesce(e.unpaid, 0) <> o."writtenOff" OR CASE WHEN o."status" = 'COMPLETED'
       THEN coalesce(e.sold, 0) <> o."total" OR coalesce(e.deposits, 0) <> 0
         OR coalesce(p.paid, 0) + coalesce(e.returned, 0) + o."writtenOff" <> o."total"
       ELSE coalesce(e.sold, 0) <> 0 OR coalesce(e.deposits, 0) <> coalesce(p.paid, 0) END`,
  ],
  [
    4,
    'Owed money is on its way back, or has an open discrepancy',
    `SELECT p."id" FROM "Payment" p LEFT JOIN ${REFUNDS_BY_PAYMENT} r ON r."paymentId" = p."id"
     WHERE p."received" - p."applied" - p."cleared" - coalesce(r.done + r.open, 0) > (
       SELECT coalesce(sum("amount"), 0) FROM "Discrepancy" WHERE "paymentId" = p."id" AND "resolvedAt" IS NULL AND "kind" IN ${OWED_KINDS})
       AND p."received" > p."applied"`,
  ],
  [
    4,
    "A store's money under unknown references is owed until it is resolved",
    `SELECT "storeId" FROM (
       SELECT "storeId", "amount" FROM "LedgerEntry" WHERE "account" = 'owed' AND "paymentId" IS NULL
       UNION ALL SELECT "storeId", "amount" FROM "Discrepancy" WHERE "kind" = 'UNKNOWN_REFERENCE' AND "resolvedAt" IS NULL) both_sides
     GROUP BY 1 HAVING sum("amount") <> 0`,
  ],
  [
    4,
    'A closed shift leaves nothing in the drawer',
    `SELECT s."id" FROM "Shift" s JOIN "LedgerEntry" e ON e."shiftId" = s."id"
     WHERE s."closedAt" IS NOT NULL GROUP BY 1 HAVING sum(e."amount") <> 0`,
  ],
];

/** Reads one snapshot and takes no locks, so it can run while shops are selling. */
export function audit(db: Database, onProgress?: (done: number, all: number) => void): Promise<Breach[]> {
  return inSnapshot(db, async (tx) => {
    await tx.$executeRaw`SET LOCAL work_mem = '64MB'`;
    const breaches: Breach[] = [];
    for (const [index, [promise, rule, sql]] of CHECKS.entries()) {
      onProgress?.(index, CHECKS.length);
      const rows = await tx.$queryRawUnsafe<{ id: string; count: number }[]>(
        `SELECT id::text, count(*) OVER ()::int AS count FROM (${sql}) found(id) ORDER BY 1 LIMIT ${IDS_SHOWN}`,
      );
      if (rows[0]) breaches.push({ promise, rule, count: rows[0].count, ids: rows.map(({ id }) => id) });
    }
    return breaches;
  });
}
