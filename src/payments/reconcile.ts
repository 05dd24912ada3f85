import pLimit from 'p-limit';
import type { DiscrepancyKind } from '../model/discrepancy.ts';
import type { PaymentStatus } from '../model/states.ts';
import { businessDay, type Day, spanAround } from '../model/time.ts';
import type { Account } from '../providers/accounts.ts';
import type { App } from '../write/app.ts';
import { resultOf } from '../write/command.ts';
import { type Difference, recordDifference, recordListed } from './differences.ts';
import type { Statement } from './statement.ts';

/** Providers cut their statements at midnight in Vietnam, whatever the store's own day is. */
const STATEMENT_CALENDAR = { timeZone: 'Asia/Ho_Chi_Minh', dayCutoffHour: 0 };

export interface Reconciliation {
  from: Day | null;
  to: Day | null;
  matched: number;
  skipped: number;
  /** `isNew` is false if an earlier run recorded it. */
  differences: (Difference & { isNew: boolean })[];
}

interface Booked {
  id: string;
  orderId: string;
  txnRef: string;
  status: PaymentStatus;
  standing: number;
  fee: number;
  createdAt: Date;
  settledAt: Date | null;
}

function dayOf(time: Date): Day {
  return businessDay(time.getTime(), STATEMENT_CALENDAR);
}

/**
 * The days that a statement certainly covers. Money moves after a payment starts and before we hear of it, so one that
 * spans midnight must not bring in a whole day that the statement lacks. Nor must money that came late.
 */
function daysCovered(listed: Booked[], { lines }: Statement): [Day, Day] | [null, null] {
  const named = listed.filter(
    ({ status, txnRef, standing }) => status === 'PAID' && lines.get(txnRef)?.amount === standing,
  );
  const [from] = named.flatMap(({ settledAt }) => (settledAt ? dayOf(settledAt) : [])).sort();
  const to = named
    .map(({ createdAt }) => dayOf(createdAt))
    .sort()
    .at(-1);
  return from && to && from <= to ? [from, to] : [null, null];
}

/** A chain's stores can share a merchant, whose statement then lists the payments of all of them. */
async function refsOfOtherStores(
  { db }: App,
  { storeId, method, merchantId }: Account,
  refs: string,
): Promise<Set<string>> {
  const rows = await db.$queryRaw<{ txnRef: string }[]>`
    SELECT p."txnRef" FROM "ProviderAccount" a JOIN "Payment" p ON p."storeId" = a."storeId" AND p."accountId" = a."id"
    WHERE a."method" = ${method} AND a."merchantId" = ${merchantId} AND a."storeId" <> ${storeId}::uuid
      AND p."txnRef" IN (SELECT json_array_elements_text(${refs}::json))`;
  return new Set(rows.map(({ txnRef }) => txnRef));
}

/** Records each difference as a discrepancy, once. It moves no money: that is a manager's decision. */
export async function reconcile(
  app: App,
  account: Account,
  statement: Statement,
  period: { from?: Day | null; to?: Day | null },
): Promise<Reconciliation> {
  const { storeId, method } = account;
  const accountIds = (await app.accounts.ofStore(storeId))
    .filter((other) => other.method === method && other.merchantId === account.merchantId)
    .map(({ id }) => id);

  const refs = JSON.stringify([...statement.lines.keys()]);
  const elsewhere = await refsOfOtherStores(app, account, refs);
  const named = await app.db.$queryRaw<Booked[]>`
    SELECT "id", "orderId", "txnRef", "status", ("received" - "missing")::float8 AS standing, "fee"::float8,
      "createdAt", "settledAt" FROM "Payment"
    WHERE "storeId" = ${storeId}::uuid AND "accountId" = ANY (${accountIds}::uuid[])
      AND "txnRef" IN (SELECT json_array_elements_text(${refs}::json))`;
  const [from, to] = period.from ? [period.from, period.to ?? period.from] : daysCovered(named, statement);
  const [earliest, latest] = from && to ? spanAround(from, to) : [null, null];
  const around = await app.db.$queryRaw<Booked[]>`
    SELECT "id", "orderId", "txnRef", "status", ("received" - "missing")::float8 AS standing, "fee"::float8,
      "createdAt", "settledAt" FROM "Payment"
    WHERE "storeId" = ${storeId}::uuid AND "method" = ${method} AND "accountId" = ANY (${accountIds}::uuid[])
      AND "accountId" IS NOT NULL AND "settledAt" BETWEEN ${earliest} AND ${latest} AND "received" > "missing"`;
  const unknown = await app.db.discrepancy.groupBy({
    by: ['txnRef'],
    where: {
      storeId,
      method,
      kind: 'UNKNOWN_REFERENCE',
      OR: [{ resolution: null }, { resolution: { not: 'DISMISS' } }],
    },
    _sum: { amount: true },
  });

  const payments = new Map([...named, ...around].map((payment) => [payment.txnRef, payment]));
  const strayMoney = new Map(unknown.map(({ txnRef, _sum }) => [txnRef.toUpperCase(), Number(_sum.amount)]));
  const found: Difference[] = [];
  const differs = (kind: DiscrepancyKind, txnRef: string, ours: number, theirs: number): void =>
    void found.push({ kind, txnRef, paymentId: payments.get(txnRef)?.id ?? null, ours, theirs });

  let matched = 0;
  for (const [txnRef, { amount, fee }] of statement.lines) {
    if (elsewhere.has(txnRef)) continue;
    const payment = payments.get(txnRef);
    const ours = payment?.standing ?? strayMoney.get(txnRef) ?? 0;
    if (ours === 0 || (!payment && ours < amount)) differs('MISSING_IN_BOOKS', txnRef, ours, amount);
    else if (ours !== amount) differs('STATEMENT_AMOUNT', txnRef, ours, amount);
    else if (payment && fee !== null && fee !== payment.fee) differs('STATEMENT_FEE', txnRef, payment.fee, fee);
    else matched++;
  }
  for (const payment of around) {
    if (statement.lines.has(payment.txnRef)) continue;
    const day = dayOf(payment.settledAt as Date);
    if (day >= (from as Day) && day <= (to as Day))
      differs('MISSING_IN_STATEMENT', payment.txnRef, payment.standing, 0);
  }

  const actor = await app.sessions.system(storeId);
  const limit = pLimit(200);
  const doubted = await app.db.discrepancy.groupBy({ by: ['txnRef'], where: { storeId, method, resolvedAt: null } });
  await limit.map(doubted, async ({ txnRef }) => {
    const [payment, line] = [payments.get(txnRef), statement.lines.get(txnRef)];
    if (payment && line) resultOf(await app.write(actor, recordListed(payment, line.amount)));
  });
  const differences = await limit.map(found, async (difference) => {
    const { news } = resultOf(
      await app.write(actor, recordDifference(method, difference, payments.get(difference.txnRef))),
    );
    return { ...difference, isNew: news };
  });
  return { from, to, matched, skipped: statement.skipped + elsewhere.size, differences };
}
