import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { findBinaries } from '../../src/platform/postgres-binaries.ts';
import { sql } from '../support/postgres.ts';
import { chot, chotJson, spawnServer } from '../support/process.ts';
import { Tablet } from '../support/tablet.ts';

// Nobody else may enter this folder, not even the user that PostgreSQL runs as under root.
const folder = mkdtempSync(join(tmpdir(), 'chot private '));
afterAll(() => rmSync(folder, { recursive: true }));

const pidFile = (env) => join(env.CHOT_DATA_DIR, 'postgres', 'data', 'postmaster.pid');
const secrets = (env) => JSON.parse(readFileSync(join(env.CHOT_DATA_DIR, 'secrets.json'), 'utf8'));
const killPostgres = (env) => process.kill(Number.parseInt(readFileSync(pidFile(env), 'utf8'), 10), 'SIGKILL');
const ORDERS = '{ orders { nodes { id total paid status } } }';

async function serve(env) {
  const server = await spawnServer(env);
  onTestFinished(() => server.stop());
  return server;
}

async function sell(tablet, method) {
  const [{ id: productId, price }] = (await tablet.query('{ products(search: "burger") { nodes { id price } } }'))
    .nodes;
  const orderId = (await tablet.do('createOrder', {})).order.id;
  await tablet.do('addItem', { orderId, productId, quantity: 1 });
  await tablet.do('checkout', { orderId, expectedTotal: price });
  return (await tablet.do('startPayment', { orderId, method, paymentCode: '123456789012345600' })).order.status;
}

test.runIf(findBinaries())(
  'the private cluster: a first start, kills, a backup and a restore',
  { timeout: 180_000 },
  async () => {
    const env = { CHOT_DATA_DIR: join(folder, 'shop') };
    let server = await serve(env);
    await expect.poll(() => server.output.join('\n')).toMatch(/#pair=[\s\S]+Token/);
    const [, token] = /Token +(\S+)/.exec(server.output.join('\n'));
    expect(await sell(new Tablet(server.url, token), 'MOMO')).toBe('COMPLETED');

    const { port, password, secretKey } = secrets(env);
    await expect(sql(`postgresql://chot:wrong@127.0.0.1:${port}/postgres`, 'SELECT')).rejects.toThrow(
      'password authentication failed',
    );
    expect(await sql(`postgresql://chot:${password}@127.0.0.1:${port}/postgres`, 'SHOW fsync')).toEqual([
      { fsync: 'on' },
    ]);
    expect(statSync(env.CHOT_DATA_DIR).mode & 0o077).toBe(0);

    // The server brings PostgreSQL back.
    killPostgres(env);
    const orderCount = async () => (await new Tablet(server.url, token).request(ORDERS)).data?.orders.nodes.length;
    await expect.poll(orderCount, { timeout: 60_000 }).toBe(1);

    // A new start brings both back, and the café can still be paid.
    await server.stop('SIGKILL');
    killPostgres(env);
    server = await serve(env);
    expect(await sell(new Tablet(server.url, token), 'ZALOPAY')).toBe('COMPLETED');
    const sold = await new Tablet(server.url, token).query(ORDERS);
    expect(sold.nodes).toHaveLength(2);

    const file = join(folder, 'shop.dump');
    expect(await chot(['backup', file], env)).toMatchObject({ code: 0, stderr: '' });
    expect(statSync(file).mode & 0o077).toBe(0);
    expect((await chot(['backup', join(folder, 'no', 'shop.dump')], env)).stderr).toMatch(/^chot: ENOENT.*\n$/);
    expect((await chot(['restore', file], env)).stderr).toContain('not empty');
    expect(await server.stop()).toBe(0);
    expect(existsSync(pidFile(env))).toBe(false);

    const restored = { CHOT_DATA_DIR: join(folder, 'restored') };
    expect(await chot(['restore', file], restored)).toMatchObject({ code: 0, stderr: '' });
    await expect(spawnServer(restored)).rejects.toThrow('CHOT_SECRET_KEY is not the key');
    server = await serve({ ...restored, CHOT_SECRET_KEY: secretKey });
    expect(await new Tablet(server.url, token).query(ORDERS)).toEqual(sold);
    expect(await chotJson(['audit'], restored)).toEqual([]);
  },
);

test.runIf(findBinaries())('commands that start at once share one new cluster, and the last one stops it', async () => {
  const env = { CHOT_DATA_DIR: join(folder, 'busy') };
  await Promise.all(['A', 'B', 'C'].map((name) => chotJson(['store', 'create', name], env)));
  expect(existsSync(pidFile(env))).toBe(false);
  expect((await chotJson(['store', 'list'], env)).map(({ name }) => name).sort()).toEqual(['A', 'B', 'C']);
});

test.each([
  [{ PORT: 'eighty' }, 'PORT'],
  [{ CHOT_SECRET_KEY: 'short' }, 'CHOT_SECRET_KEY: must be 32 bytes'],
  [{ DATABASE_URL: 'mysql://localhost/shop' }, 'DATABASE_URL: must start with postgresql://'],
  [{ DATABASE_URL: 'postgresql://chot:a#b@localhost/shop' }, 'DATABASE_URL: is not a URL'],
  [{ CHOT_DATA_DIR: join(folder, 'typo') }, 'There is no database in'],
])('a bad setting is named: %o', async (env, message) => {
  expect(await chot(['audit'], env)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});

test('standard input is read whole, however many pipefuls it takes', async () => {
  const rows = Array.from({ length: 30_000 }, (_, index) => `REFERENCE${index},50000`);
  const { stderr } = await chot(
    ['reconcile', '-', '--account', 'x'],
    {},
    ['Reference,Amount', ...rows, 'LAST,lots'].join('\n'),
  );
  expect(stderr).toContain('Row 30002');
});
