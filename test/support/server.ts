import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, expect, inject } from 'vitest';
import { readSettings } from '../../src/platform/settings.ts';
import { audit } from '../../src/reports/audit.ts';
import { openApp } from '../../src/server/open-app.ts';
import { serve } from '../../src/server/serve.ts';
import { startSimulator } from '../../src/simulator/simulator.ts';
import { scratchDatabase, sql } from './postgres.ts';
import { spawnServer } from './process.ts';
import { Shop } from './shop.ts';

/**
 * A server and a simulator for one test file, on a database of their own. The audit must be clean after each test,
 * unless the file breaks things on purpose.
 */
export function useServer(settings = {}, { audited = true, pingMs } = {}) {
  const afterTest = [];
  const afterFile = [];
  const server = {
    async shop(options?) {
      const shop = await Shop.open(server, options);
      afterTest.push(() => shop.close());
      return shop;
    },
    sql: (text, values?) => sql(server.env.DATABASE_URL, text, values),
    /** Another instance, as a real process, until the test ends. */
    async spawn(more = {}) {
      const other = await spawnServer({ ...server.env, CHOT_LOG_LEVEL: 'info', ...more });
      afterTest.push(() => other.stop('SIGKILL'));
      return other;
    },
    /** Runs SQL in a transaction that stays open, with its locks, until the returned function commits it. */
    async holding(text, values?) {
      const client = new pg.Client(server.env.DATABASE_URL);
      await client.connect();
      afterTest.push(() => client.end());
      await client.query('BEGIN');
      await client.query(text, values);
      return () => client.query('COMMIT');
    },
    /** Resolves once this many transactions of this database are waiting for a lock. */
    untilBlocked(count = 1) {
      const waiting = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
      return expect.poll(async () => (await server.sql(waiting)).length).toBeGreaterThanOrEqual(count);
    },
  };

  beforeAll(async () => {
    const database = await scratchDatabase(inject('postgresUrl'));
    afterFile.push(database.drop);
    server.env = {
      DATABASE_URL: database.url,
      PORT: '0',
      CHOT_SECRET_KEY: randomBytes(32).toString('hex'),
      CHOT_LOG_LEVEL: 'error',
      ...settings,
    };
    const opened = await openApp(readSettings(server.env));
    afterFile.push(opened.close);
    const running = await serve(opened, pingMs);
    afterFile.push(running.stop);
    const simulator = await startSimulator();
    afterFile.push(() => simulator.close());
    Object.assign(server, {
      app: opened.app,
      simulator,
      url: running.url,
      metricsUrl: running.metricsUrl,
      services: running.services,
    });
  });

  afterEach(async () => {
    for (const undo of afterTest.splice(0).reverse()) await undo();
    const breaches = audited ? await audit(server.app.db) : [];
    if (breaches.length > 0) throw new Error(`The audit failed: ${JSON.stringify(breaches, null, 2)}`);
  });

  afterAll(async () => {
    for (const undo of afterFile.reverse()) await undo();
  });
  return server;
}

export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}
