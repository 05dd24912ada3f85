import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, inject, onTestFinished, test } from 'vitest';
import { migrate } from '../../src/platform/migrate.ts';
import { scratchDatabase, sql } from '../support/postgres.ts';

async function migrated() {
  const { url, drop } = await scratchDatabase(inject('postgresUrl'));
  onTestFinished(drop);
  await Promise.all([migrate(url), migrate(url), migrate(url)]);
  return url;
}

test('instances that start at once apply each migration once, and record it as Prisma would', async () => {
  const rows = await sql(await migrated(), 'SELECT migration_name AS name, checksum FROM _prisma_migrations');
  expect(new Set(rows.map(({ name }) => name)).size).toBe(rows.length);
  for (const { name, checksum } of rows)
    expect(checksum).toBe(hash('sha256', readFileSync(`prisma/migrations/${name}/migration.sql`)));
});

test('a database from a newer release is left alone', async () => {
  const url = await migrated();
  await sql(
    url,
    "INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at) VALUES ('1', '', '9999_future', now())",
  );
  await expect(migrate(url)).rejects.toThrow('9999_future, from a newer Chốt');
});

test('the migrations make exactly the columns of schema.prisma', async () => {
  const source = readFileSync('prisma/schema.prisma', 'utf8');
  const models = [...source.matchAll(/^model (\w+) \{([^}]+)\}/gm)];
  const TYPES = {
    String: 'text',
    Int: 'int4',
    BigInt: 'int8',
    Float: 'float8',
    Boolean: 'bool',
    Json: 'jsonb',
    DateTime: 'timestamptz',
  };
  const declared = models.flatMap(([, table, body]) =>
    [...body.matchAll(/^ {2}(\w+) +(\w+)(\?|\[\])?(.*)$/gm)]
      .filter(([, , type]) => !models.some(([, model]) => model === type))
      .map(([, column, type, mark, rest]) => {
        const name = rest.includes('@db.Uuid') ? 'uuid' : (TYPES[type] ?? type);
        return `${table}.${column} ${mark === '[]' ? '_' : ''}${name} ${mark === '?' ? 'YES' : 'NO'}`;
      }),
  );
  const stored = await sql(
    await migrated(),
    `SELECT concat(table_name, '.', column_name, ' ', udt_name, ' ', is_nullable) AS line FROM information_schema.columns
     WHERE table_schema = 'public' AND table_name <> '_prisma_migrations'`,
  );
  expect(stored.map(({ line }) => line).sort()).toEqual(declared.sort());
});
