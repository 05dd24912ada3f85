import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addItem } from '../../src/orders/add-item.ts';
import { checkout } from '../../src/orders/checkout.ts';
import { onOrder } from '../../src/orders/order-command.ts';
import { inserter } from '../../src/platform/rows.ts';
import { forgetOldKeys } from '../../src/write/idempotency.ts';
import { startRelay } from '../support/relay.ts';
import { times, useServer } from '../support/server.ts';

const server = useServer({ CHOT_LOG_LEVEL: 'silent' });
const LOCK_ORDERS = 'SELECT FROM "SaleOrder" WHERE id = ANY ($1) FOR UPDATE';

const customLine = (orderId) => ({ orderId, custom: { name: 'Trà', unitPrice: 1000 }, quantity: 1 });
const add = (orderId, line = customLine(orderId)) =>
  addItem({ ...line, orderId, quantity: 1000, idempotencyKey: randomUUID() });

/** Commands written in one tick wait together, and so start in one transaction. */
async function together(shop, commands) {
  const actor = await server.app.sessions.system(shop.storeId);
  return Promise.allSettled(commands.map((command) => server.app.write(actor, command)));
}

test('waiting commands share a transaction, and each sees those before it', async () => {
  const shop = await server.shop();
  const [a, b] = [await shop.draft(), await shop.draft()];
  const outcomes = await together(shop, [add(a.id), add(b.id), add(a.id)]);
  expect(outcomes.map(({ value }) => [...value.orders.values()][0].total)).toEqual([1000, 1000, 2000]);
  expect(
    await server.sql('SELECT DISTINCT xmin::text FROM "SaleOrder" WHERE id = ANY ($1)', [[a.id, b.id]]),
  ).toHaveLength(1);
});

test("one command's refusal, bug or SQL error does not touch the others", async () => {
  const shop = await server.shop();
  const { id } = await shop.draft();
  const halfDone = (name, then) =>
    onOrder(name, id, {
      decide(work, order) {
        work.save({ ...order, note: name });
        then(work);
      },
    });
  const outcomes = await together(shop, [
    add(id),
    checkout({ orderId: id, expectedTotal: 1, idempotencyKey: 'refused' }, 1000),
    halfDone('bug', () => null.crash),
    halfDone('sql error', (work) => work.add(inserter('LedgerEntry'), { id: randomUUID() })),
    add(id),
  ]);
  expect(
    outcomes.map(({ status, value }) => (status === 'rejected' ? 'fault' : (value.refusal?.code ?? 'done'))),
  ).toEqual(['done', 'TOTAL_CHANGED', 'fault', 'fault', 'done']);
  expect(await shop.order(id)).toMatchObject({ version: 3, total: 2000, note: null });
});

test('a checkout holds the stock of a product that was added in its own batch', async () => {
  const shop = await server.shop();
  const product = await shop.product({ stock: 1 });
  const { id } = await shop.draft();
  await together(shop, [
    add(id, { productId: product.id }),
    checkout({ orderId: id, expectedTotal: 50_000, idempotencyKey: 'k' }, 60_000),
  ]);
  expect(await shop.stock(product)).toEqual({ available: 0, held: 1 });
});

test('after waiting for a lock, a command sees the payments that were committed meanwhile', async () => {
  const shop = await server.shop();
  const other = await shop.tablet('CASHIER', (await server.spawn()).url);
  const order = await shop.checkedOut([100_000]);
  const commit = await server.holding(LOCK_ORDERS, [[order.id]]);
  const paying = [shop, other].map((tablet) =>
    tablet.try('startPayment', { orderId: order.id, method: 'CASH', amount: 60_000 }),
  );
  await server.untilBlocked();
  await commit();
  expect((await Promise.all(paying)).map(({ error }) => error?.code).sort()).toEqual(['AMOUNT_TOO_HIGH', undefined]);
});

test('locked orders and stock hold up nobody else, and their own commands end BUSY with nothing done', async () => {
  const shop = await server.shop();
  const scarce = await shop.product({ stock: 5 });
  const buying = await shop.draft([scarce]);
  const locked = await Promise.all(times(30, async () => (await shop.draft()).id));
  const commits = [
    await server.holding(LOCK_ORDERS, [locked]),
    await server.holding('SELECT FROM "Stock" WHERE id = $1 FOR UPDATE', [scarce.id]),
  ];

  let answered = 0;
  const stuck = [
    ...locked.flatMap((id) =>
      times(3, (n) => shop.try('addItem', { ...customLine(id), idempotencyKey: `${id} ${n}` })),
    ),
    shop.try('checkout', { orderId: buying.id, expectedTotal: buying.total }),
  ].map((request) => request.finally(() => answered++));
  await server.untilBlocked();
  expect((await shop.pay(await shop.checkedOut([20_000]))).order.status).toBe('COMPLETED');
  expect(answered).toBe(0);

  for (const payload of await Promise.all(stuck)) expect(payload).toBeRefused('BUSY');
  for (const commit of commits) await commit();
  const again = await shop.do('addItem', { ...customLine(locked[0]), idempotencyKey: `${locked[0]} 0` });
  expect(again.order).toMatchObject({ version: 2, total: 1000 });
});

test('a crowd that waits for one stock row does not hold up a buyer of another', async () => {
  const shop = await server.shop();
  const [scarce, other] = [await shop.product({ stock: 95 }), await shop.product({ stock: 1 })];
  const orders = await Promise.all([...times(95, () => scarce), other].map((product) => shop.draft([product])));
  const commit = await server.holding('SELECT FROM "Stock" WHERE id = $1 FOR UPDATE', [scarce.id]);
  const actor = await server.app.sessions.system(shop.storeId);
  const buying = orders.map(({ id, total }) =>
    server.app.write(actor, checkout({ orderId: id, expectedTotal: total, idempotencyKey: id }, 60_000)),
  );
  expect((await buying.at(-1)).refusal).toBeNull();
  await commit();
  const sold = (await Promise.all(buying)).filter(({ refusal }) => !refusal).length - 1;
  expect(await shop.stock(scarce)).toEqual({ available: 95 - sold, held: sold });
});

test('a full queue refuses at once, and still takes an IPN', async () => {
  const shop = await server.shop();
  await shop.connect('VNPAY');
  const { payment } = await shop.pay(await shop.checkedOut([50_000]), 'VNPAY');
  const locked = await Promise.all(times(8, async () => (await shop.draft()).id));
  const commit = await server.holding(LOCK_ORDERS, [locked]);
  const actor = await server.app.sessions.system(shop.storeId);
  // The queue's patience is on this clock. Stopped, nothing that waits is given up on, however slow the machine.
  const now = vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  onTestFinished(() => now.mockRestore());

  let refused = 0;
  const flood = locked.flatMap((id) =>
    times(600, () => server.app.write(actor, onOrder('nothing', id, { decide() {} }))),
  );
  for (const writing of flood) writing.then(({ refusal }) => refusal && refused++);
  await expect.poll(() => refused).toBe(4800 - 2000);
  expect(await server.simulator.pay(payment.payUrl)).toMatchObject([{ body: expect.stringContaining('"00"') }]);
  expect(await shop.payment(payment.id)).toMatchObject({ status: 'PAID' });
  now.mockRestore();
  await commit();
  await Promise.all(flood);
});

test('a commit whose answer is lost is OUTCOME_UNKNOWN, and sending it again does it once', async () => {
  const shop = await server.shop();
  const relay = await startRelay(server.env.DATABASE_URL);
  onTestFinished(relay.close);
  const tablet = await shop.tablet('CASHIER', (await server.spawn({ DATABASE_URL: relay.url })).url);
  const input = { ...customLine((await shop.draft()).id), idempotencyKey: 'once' };

  relay.loseNextCommit = true;
  await expect(tablet.try('addItem', input)).rejects.toMatchObject({ code: 'OUTCOME_UNKNOWN' });
  expect((await shop.order(input.orderId)).items).toHaveLength(1);
  expect((await tablet.do('addItem', input)).order).toMatchObject({ version: 2, total: 1000 });
});

test('while the database is away the server says so, and it recovers by itself', async () => {
  const shop = await server.shop();
  const relay = await startRelay(server.env.DATABASE_URL);
  onTestFinished(relay.close);
  const other = await server.spawn({ DATABASE_URL: relay.url });
  const tablet = await shop.tablet('CASHIER', other.url);
  const { id } = await shop.draft();
  const watcher = tablet.watchOrder(id);
  await watcher.until();
  const status = async (path) => (await fetch(other.url + path)).status;

  relay.frozen = true;
  expect(await status('/readyz')).toBe(503);

  Object.assign(relay, { frozen: false, down: true });
  relay.cut();
  await shop.do('addItem', customLine(id));
  expect([await status('/healthz'), await status('/readyz')]).toEqual([200, 503]);
  await expect(tablet.order(id)).rejects.toMatchObject({ code: 'BUSY' });

  relay.down = false;
  await watcher.until(({ version }) => version === 2);
  expect((await tablet.do('addItem', customLine(id))).order.version).toBe(3);
  expect(await status('/readyz')).toBe(200);
});

test('readers see an order and its payments in one snapshot, under writes', async () => {
  const shop = await server.shop();
  const order = await shop.checkedOut([200_000]);
  let paying = true;
  const reads = times(4, async () => {
    while (paying) {
      const { version, payments } = await shop.order(order.id);
      expect(payments).toHaveLength(version - order.version);
    }
  });
  for (let part = 0; part < 60; part++) await shop.pay(order, 'CASH', { amount: 1000 });
  paying = false;
  await Promise.all(reads);
});

test("times are not shifted by the database's default zone", async () => {
  const shop = await server.shop();
  const { id } = await shop.checkedOut([1000]);
  const [stored] = await server.sql(
    `SELECT current_setting('TimeZone') AS zone, o."holdExpiresAt", o."createdAt", d."createdAt" AS enrolled, now()
     FROM "SaleOrder" o JOIN "Device" d USING ("storeId") WHERE o.id = $1`,
    [id],
  );
  expect(stored.zone).toBe('Asia/Ho_Chi_Minh');
  expect((await shop.order(id)).hold.expiresAt).toBe(stored.holdExpiresAt.toISOString());
  expect((await shop.query('{ me { createdAt } }')).createdAt).toBe(stored.enrolled.toISOString());
  for (const time of [stored.createdAt, stored.enrolled]) expect(Math.round((stored.now - time) / 3_600_000)).toBe(0);
});

test('the write path prepares its statements', async () => {
  const shop = await server.shop();
  const { id } = await shop.draft();
  const prepared = {
    select: "SELECT to_json(count(*)) FROM pg_prepared_statements WHERE statement LIKE '%FOR UPDATE%'",
  };
  const [{ value }] = await together(shop, [
    onOrder('count', id, { needs: () => [[prepared, [id]]], decide: (work) => work.get(prepared, id) }),
  ]);
  expect(value.result).toBeGreaterThan(0);
});

test('idempotency keys are kept for over a week, and then forgotten', async () => {
  const shop = await server.shop();
  for (const [idempotencyKey, age] of [
    ['week', '7 days 1 hour'],
    ['old', '9 days'],
  ]) {
    await shop.do('createOrder', { idempotencyKey });
    await server.sql('UPDATE "IdempotencyKey" SET at = now() - $2::interval WHERE id = $1', [idempotencyKey, age]);
  }
  const work = forgetOldKeys(server.app.db);
  for (const due of await work.claim(1, [])) await work.handle(due);
  expect(await server.sql('SELECT id FROM "IdempotencyKey" WHERE "storeId" = $1', [shop.storeId])).toEqual([
    { id: 'week' },
  ]);
});
