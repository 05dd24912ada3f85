import type { Database } from '../platform/database.ts';

/** The cash that passed through a shift's drawer. `expected` is the opening float plus all of it. */
export interface Drawer {
  id: string;
  storeId: string;
  payments: number;
  refunds: number;
  paidIn: number;
  paidOut: number;
}

export function readDrawers(db: Database, shiftIds: readonly string[]): Promise<Drawer[]> {
  return db.$queryRaw`
    SELECT s."id", s."storeId",
      coalesce(sum("amount") FILTER (WHERE "kind" IN ('PAYMENT', 'CORRECTION', 'RESOLUTION')), 0)::float8 AS payments,
      coalesce(-sum("amount") FILTER (WHERE "kind" = 'REFUND'), 0)::float8 AS refunds,
      coalesce(sum("amount") FILTER (WHERE "kind" = 'CASH_MOVEMENT' AND "amount" > 0), 0)::float8 AS "paidIn",
      coalesce(-sum("amount") FILTER (WHERE "kind" = 'CASH_MOVEMENT' AND "amount" < 0), 0)::float8 AS "paidOut"
    FROM "Shift" s LEFT JOIN "LedgerEntry" e ON e."shiftId" = s."id"
    WHERE s."id" = ANY (${shiftIds}::uuid[]) GROUP BY s."id"`;
}
