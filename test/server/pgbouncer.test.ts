import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isRoot } from '../../src/platform/postgres-binaries.ts';
import { sql } from '../support/postgres.ts';
import { times, useServer } from '../support/server.ts';

const server = useServer();
const env = { PATH: `${process.env.PATH}:/usr/sbin` };

async function startPgBouncer(direct) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');

  const folder = mkdtempSync(join(tmpdir(), 'chot-pgbouncer-'));
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, 'users'), `"${direct.username}" "${decodeURIComponent(direct.password)}"\n`);
  writeFileSync(
    join(folder, 'pgbouncer.ini'),
    `[databases]\n* = host=${direct.hostname} port=${direct.port || 5432}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}
unix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 5\n`,
  );
  const child = spawn('pgbouncer', [...(isRoot ? ['-u', 'nobody'] : []), 'pgbouncer.ini'], {
    cwd: folder,
    env,
    stdio: 'ignore',
  });
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
  onTestFinished(stop);
  const url = Object.assign(new URL(direct), { host: `127.0.0.1:${port}` }).href;
  await expect.poll(() => sql(url, 'SELECT 1 AS up')).toEqual([{ up: 1 }]);
  return { url, stop };
}

test.skipIf(spawnSync('pgbouncer', ['--version'], { env }).error)(
  'two instances work behind PgBouncer in transaction mode',
  async () => {
    const direct = new URL(server.env.DATABASE_URL);
    const behind = ({ url }) => server.spawn({ DATABASE_URL: url, CHOT_DIRECT_DATABASE_URL: direct.href });

    const first = await startPgBouncer(direct);
    const { message } = await behind(first).catch((error) => error);
    const fixes = message.match(/ALTER ROLE .*;/g);
    expect(fixes).toHaveLength(4);
    // For this database only, since other tests share the role.
    for (const fix of fixes) await server.sql(fix.replace(' SET ', ` IN DATABASE ${direct.pathname.slice(1)} SET `));
    await first.stop();

    const pooler = await startPgBouncer(direct);
    const shop = await server.shop();
    const tablets = [
      await shop.tablet('CASHIER', (await behind(pooler)).url),
      await shop.tablet('CASHIER', (await behind(pooler)).url),
    ];
    const product = await shop.product({ stock: 100 });
    const { id: orderId } = await shop.draft();
    const watcher = tablets[1].watchOrder(orderId);
    await Promise.all(times(60, (n) => tablets[n % 2].do('addItem', { orderId, productId: product.id, quantity: 1 })));
    await tablets[0].do('checkout', { orderId, expectedTotal: 3_000_000 });
    await tablets[0].do('startPayment', { orderId, method: 'CASH' });
    expect((await watcher.until(({ status }) => status === 'COMPLETED')).items).toMatchObject([{ quantity: 60 }]);
    expect(await shop.stock(product)).toEqual({ available: 40, held: 0 });
  },
);
