import { hash, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { packageRoot } from './package.ts';
import { SetupError } from './settings.ts';

const MIGRATIONS = join(packageRoot, 'prisma', 'migrations');
// The lock and the table are Prisma's own, so `prisma migrate` and Chốt can share a database.
const PRISMA_LOCK = 72_707_369;
const HISTORY = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
  migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`;

/** Applies every missing migration, all or none. */
export async function migrate(url: string): Promise<void> {
  const names = readdirSync(MIGRATIONS)
    .filter((name) => /^\d/.test(name))
    .sort();
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  await client.connect().catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(`Cannot connect to PostgreSQL: ${error.message || error.code}`);
  });
  try {
    await client.query(`BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = 0;
      SELECT pg_advisory_xact_lock(${PRISMA_LOCK}); ${HISTORY}`);
    const { rows } = await client.query<{ name: string }>(
      'SELECT migration_name AS name FROM _prisma_migrations WHERE finished_at IS NOT NULL',
    );
    const applied = rows.map(({ name }) => name);
    const unknown = applied.find((name) => !names.includes(name));
    if (unknown) throw new SetupError(`This database has migration ${unknown}, from a newer Chốt or another program.`);

    for (const name of names.filter((name) => !applied.includes(name))) {
      const sql = readFileSync(join(MIGRATIONS, name, 'migration.sql'), 'utf8');
      await client.query(sql);
      await client.query(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, clock_timestamp(), 1)`,
        [randomUUID(), hash('sha256', sql), name],
      );
    }
    await client.query('COMMIT');
  } finally {
    await client.end();
  }
}
