// These force their race, so they fail if the row lock is removed. A free-running race can pass by luck, or because
// the history's primary key turns a lost update into a retry.
import { expect, test } from 'vitest';
import { useServer } from '../support/server.ts';

const server = useServer();

test('an order is read only once its lock is held', async () => {
  const shop = await server.shop();
  const { id } = await shop.draft();
  const commit = await server.holding(`UPDATE "SaleOrder" SET note = 'theirs' WHERE id = $1`, [id]);
  const adding = shop.do('addItem', { orderId: id, custom: { name: 'Trà', unitPrice: 1000 }, quantity: 1 });
  await server.untilBlocked();
  await commit();
  await adding;
  expect(await shop.order(id)).toMatchObject({ note: 'theirs', total: 1000 });
});

test('two servers that reach the last unit together sell it once', async () => {
  const shop = await server.shop();
  const tablets = [shop, await shop.tablet('CASHIER', (await server.spawn()).url)];
  const product = await shop.product({ stock: 1 });
  const orders = [await shop.draft([product]), await shop.draft([product])];
  await tablets[1].order(orders[1].id);
  const commit = await server.holding('SELECT FROM "Stock" WHERE id = $1 FOR UPDATE', [product.id]);
  const buying = orders.map(({ id, total }, at) => tablets[at].try('checkout', { orderId: id, expectedTotal: total }));
  await server.untilBlocked(2);
  await commit();
  expect((await Promise.all(buying)).map(({ error }) => error?.code).sort()).toEqual(['OUT_OF_STOCK', undefined]);
});
