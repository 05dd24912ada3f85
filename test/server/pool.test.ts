import { expect, inject, test, vi } from 'vitest';
import { connect } from '../../src/platform/database.ts';
import { sql } from '../support/postgres.ts';

test('a connection that PostgreSQL ends during a shutdown is logged, and does not crash the process', async () => {
  const url = inject('postgresUrl');
  const log = { warn: vi.fn() };
  const { db, pool } = connect({ url, pooled: false, name: 'core', log });
  const [{ pid }] = await db.$queryRaw`SELECT pg_backend_pid() AS pid`;
  await db.$disconnect();

  await sql(url, 'SELECT pg_terminate_backend($1)', [pid]);
  await expect.poll(() => log.warn.mock.calls).toMatchObject([[{ err: { code: '57P01' } }, expect.any(String)]]);
  await pool.end();
});
