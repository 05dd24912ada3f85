import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { type Prisma, PrismaClient } from '../generated/prisma/client.ts';
import type { Log } from './log.ts';
import { SetupError } from './settings.ts';

export type Database = PrismaClient;
export type Transaction = Prisma.TransactionClient;

export interface Connection {
  db: Database;
  pool: pg.Pool;
}

const SESSION = {
  // The adapter reads every time as if it were UTC.
  TimeZone: 'UTC',
  // Prisma's own timeout does not end a lock wait.
  lock_timeout: '5s',
  // A frozen or unplugged server must not keep its locks.
  idle_in_transaction_session_timeout: '15s',
  jit: 'off',
};

// The write path only ever goes by key. A plan made while a table was small would go on scanning it as it grew.
const BY_KEY = { enable_seqscan: 'off', plan_cache_mode: 'force_generic_plan' };

const PREPARED_STATEMENTS_MAX = 200;

/** A pool each for the write path, for tokens, IPNs and workers, and for queries, so that none can starve another. */
const POOL_SIZES = { writes: 10, core: 5, api: 8 };
export type PoolName = keyof typeof POOL_SIZES;

interface Options {
  url: string;
  /** A transaction pooler takes neither start-up options nor named statements. */
  pooled: boolean;
  name: PoolName;
  log: Log;
}

export function connect({ url, pooled, name, log }: Options): Connection {
  const session = Object.entries(name === 'writes' ? { ...SESSION, ...BY_KEY } : SESSION);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: `chot ${name}`,
    max: POOL_SIZES[name],
    connectionTimeoutMillis: 5000,
    idleTimeoutMillis: 60_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    // Set after connecting, since options in the URL would replace start-up options of ours.
    onConnect: pooled
      ? undefined
      : (client) => client.query(session.map(([key, value]) => `SET ${key} = '${value}'`).join(';')),
  });
  // The adapter listens only while Prisma is connected, and the pool outlives that.
  pool.on('error', (err) => log.warn({ err }, 'lost an idle database connection'));

  const names = new Map<string, string>();
  const nameOf = ({ sql }: { sql: string }): string => {
    if (!names.has(sql) && names.size < PREPARED_STATEMENTS_MAX) names.set(sql, `chot${names.size}`);
    return names.get(sql) ?? '';
  };
  const adapter = new PrismaPg(pool, {
    statementNameGenerator: name === 'writes' && !pooled ? nameOf : undefined,
  });
  const db = new PrismaClient({
    adapter,
    errorFormat: 'minimal',
    transactionOptions: { maxWait: 5000, timeout: 60_000 },
  });
  return { db, pool };
}

/** Behind a pooler the session's settings must come from the role, so a start checks that they do. */
export async function checkSession(pool: pg.Pool): Promise<void> {
  const { rows } = await pool.query<{ role: string; sound: boolean }>(
    `SELECT quote_ident(current_user) AS role,
       current_setting('TimeZone') IN ('UTC', 'Etc/UTC') AND current_setting('lock_timeout') <> '0'
       AND current_setting('idle_in_transaction_session_timeout') <> '0' AS sound`,
  );
  const [{ role, sound }] = rows as [(typeof rows)[number]];
  if (sound) return;
  const fixes = Object.entries(SESSION).map(([name, value]) => `  ALTER ROLE ${role} SET ${name} = '${value}';`);
  throw new SetupError(`Behind a pooler, run these and then restart the pooler:\n${fixes.join('\n')}`);
}

/** Runs several reads on one snapshot. */
export function inSnapshot<T>(db: Database, read: (tx: Transaction) => Promise<T>): Promise<T> {
  return db.$transaction(read, { isolationLevel: 'RepeatableRead', timeout: 3_600_000 });
}
