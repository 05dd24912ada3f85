// When payments and refunds are looked up. These columns are the worker's own: no command reads or rewrites them.
import { Prisma } from '../generated/prisma/client.ts';
import { HOUR_MS } from '../model/time.ts';
import type { App } from '../write/app.ts';

export type Table = 'Payment' | 'Refund';

export interface Claim {
  id: string;
  storeId: string;
  orderId: string;
  paymentId: string;
  accountId: string;
  createdAt: Date;
  lookups: number;
  gapSeconds: number;
  lastCode: string | null;
}

const { sql, raw } = Prisma;
/** After the call's own timeout, time to record its answer. */
const LEASE_MARGIN_MS = 6000;

/** Leases the chosen rows, for no less than the account's gap, so that a crash cannot break the provider's limit. */
function claim(app: App, table: Table, which: Prisma.Sql, limit: number): Promise<Claim[]> {
  const now = new Date();
  const leaseSeconds = (app.settings.chargeTimeoutMs + LEASE_MARGIN_MS) / 1000;
  const name = raw(`"${table}"`);
  return app.db.$queryRaw`
    WITH due AS MATERIALIZED (
      SELECT m."id", p."id" AS "paymentId", p."accountId", a."lookupGapSeconds" AS gap
      FROM ${name} m JOIN "Payment" p ON p."id" = m.${raw(table === 'Payment' ? '"id"' : '"paymentId"')}
      JOIN "ProviderAccount" a ON a."id" = p."accountId"
      WHERE ${which}
        AND coalesce(m."lookedUpAt" + make_interval(secs => a."lookupGapSeconds") <= ${now}, true)
      ORDER BY m."lookupAt" LIMIT ${limit} FOR NO KEY UPDATE OF m SKIP LOCKED)
    UPDATE ${name} m SET "lookedUpAt" = ${now}, "lookups" = coalesce("lookups", 0) + 1,
      "lookupAt" = ${now}::timestamptz + make_interval(secs => greatest(due.gap, ${leaseSeconds}))
    FROM due WHERE m."id" = due."id"
    RETURNING m."id", m."storeId", m."orderId", due."paymentId", due."accountId", due.gap AS "gapSeconds",
      m."createdAt", m."lookups", m."lastCode"`;
}

export function claimDue(app: App, table: Table, method: string, limit: number): Promise<Claim[]> {
  return claim(
    app,
    table,
    sql`m."settledAt" IS NULL AND m."method" = ${method} AND m."lookupAt" <= ${new Date()}`,
    limit,
  );
}

/** Ahead of its time, but still within the provider's rate limit. */
export async function claimNow(app: App, paymentId: string): Promise<Claim | undefined> {
  return (await claim(app, 'Payment', sql`m."id" = ${paymentId}::uuid`, 1))[0];
}

/** With the default first delay: growing from 5 s to a minute, and to 10 minutes once nobody is still waiting. */
export function backOffMs(firstMs: number, lookups: number, ageMs: number): number {
  return Math.min(firstMs * 1.5 ** Math.min(lookups, 20), firstMs * (ageMs < HOUR_MS ? 12 : 120));
}

export async function reschedule(app: App, table: Table, done: Claim, code: string): Promise<void> {
  const now = Date.now();
  const waitMs = Math.max(
    done.gapSeconds * 1000,
    backOffMs(app.settings.lookupMs, done.lookups, now - done.createdAt.getTime()),
  );
  await app.db.$executeRaw`UPDATE ${raw(`"${table}"`)} SET "lookupAt" = ${new Date(now + waitMs)}, "lastCode" = ${code}
    WHERE "id" = ${done.id}::uuid AND "settledAt" IS NULL`;
}

/** The first look-up was set for after the timeout. Once the call is over, there is no need to wait for that. */
export async function lookUpSoon(app: App, table: Table, id: string): Promise<void> {
  const at = new Date(Date.now() + app.settings.lookupMs);
  await app.db
    .$executeRaw`UPDATE ${raw(`"${table}"`)} SET "lookupAt" = ${at} WHERE "id" = ${id}::uuid AND "lookups" IS NULL`.catch(
    (err) => app.log.warn({ err }, 'could not bring a look-up forward'),
  );
}
