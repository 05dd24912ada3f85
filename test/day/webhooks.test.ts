import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { nextAttempt } from '../../src/webhooks/deliver.ts';
import { addEndpoint, listEndpoints } from '../../src/webhooks/endpoints.ts';
import { chot, chotJson } from '../support/process.ts';
import { useServer } from '../support/server.ts';

const server = useServer();

/** Another system, which answers with whatever `status` is set to. */
async function receiver(status = 200) {
  const requests = [];
  const http = createServer(async (request, response) => {
    requests.push({ body: await text(request), headers: request.headers });
    response.writeHead(system.status).end();
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void http.close().closeAllConnections());
  const system = {
    status,
    requests,
    url: `http://127.0.0.1:${http.address().port}/hook`,
    async verified(atLeast, secret) {
      await expect.poll(() => requests.length).toBeGreaterThanOrEqual(atLeast);
      const verifier = new Webhook(secret);
      return requests.map(({ body, headers }) => ({ id: headers['webhook-id'], ...verifier.verify(body, headers) }));
    },
  };
  return system;
}

const subscribe = ({ storeId }, { url }) => addEndpoint(server.app.db, server.app.settings.secretKey, storeId, url);
const standing = async ({ storeId }) => (await listEndpoints(server.app.db, storeId))[0];

test("a store's sales, buyers, refunds and discrepancies arrive signed, and no other store's", async () => {
  const [shop, other, books] = [await server.shop(), await server.shop(), await receiver()];
  const { secret } = await chotJson(['webhook', 'add', books.url, '--store', shop.storeId], server.env);
  await other.pay(await other.checkedOut([1000]));

  const product = await shop.product({ name: 'Phở', price: 54_000, vatPercent: 8 });
  const { id: orderId } = (await shop.pay(await shop.checkedOut([product]))).order;
  await shop.do('updateOrder', { orderId, buyer: { name: 'Công ty An' } });
  expect(await shop.try('refundOrder', { orderId, amount: 54_001, reason: 'Nhầm' })).toBeRefused('AMOUNT_TOO_HIGH');
  await shop.do('refundOrder', { orderId, amount: 4000, reason: 'Nguội' });

  await shop.connect('VNPAY');
  const { payment } = await shop.pay(await shop.checkedOut([50_000]), 'VNPAY');
  await shop.do('settlePayment', { paymentId: payment.id, succeeded: false, reason: 'Khách bỏ' });
  await server.simulator.pay(payment.payUrl);

  const events = Object.fromEntries((await books.verified(5, secret)).map(({ type, data }) => [type, data]));
  expect(await server.sql('SELECT FROM "WebhookDelivery"')).toHaveLength(5);
  expect(events).toMatchObject({
    'order.completed': {
      ...{ storeId: shop.storeId, id: orderId, total: 54_000, buyer: null },
      items: [{ name: 'Phở', quantity: 1, vatPercent: 8, due: 54_000 }],
      vat: [{ percent: 8, net: 50_000, vat: 4000 }],
      payments: [{ method: 'CASH', amount: 54_000 }],
    },
    'order.updated': { id: orderId, buyer: { name: 'Công ty An' } },
    'order.returned': { id: orderId, amount: 4000, items: [], vat: [{ percent: 8, net: 3704, vat: 296 }] },
    'refund.completed': { orderId, amount: 4000, reason: 'Nguội' },
    'discrepancy.opened': { kind: 'PAID_AFTER_FAILED', paymentId: payment.id, amount: 50_000 },
  });
});

test('what is taken back off a sale arrives with its items and VAT, and nothing else does', async () => {
  const [shop, books] = [await server.shop(), await receiver()];
  const { secret } = await subscribe(shop, books);
  const deposit = await shop.checkedOut([2000]);
  await shop.pay(deposit, 'CASH', { amount: 1000 });
  await shop.do('refundOrder', { orderId: deposit.id, amount: 1000, reason: 'Đổi ý' });

  const noodles = await shop.product({ name: 'Phở', price: 54_000, vatPercent: 8 });
  const beer = await shop.product({ name: 'Bia', price: 22_000, vatPercent: 10 });
  const { id: orderId, items } = (await shop.pay(await shop.checkedOut([noodles, beer, beer]))).order;
  const { refunds } = await shop.do('refundOrder', {
    orderId,
    items: [{ itemId: items[1].id, quantity: 1 }],
    reason: 'Ấm',
  });

  const returns = (await books.verified(4, secret)).filter(({ type }) => type === 'order.returned');
  expect(await standing(shop).then(({ delivered, waiting }) => delivered + waiting)).toBe(4);
  expect(returns.map(({ data }) => data)).toMatchObject([
    {
      ...{ id: orderId, amount: 22_000, reason: 'Ấm', refundIds: [refunds[0].id] },
      items: [{ id: items[1].id, name: 'Bia', quantity: 1, vatPercent: 10, due: 22_000 }],
      vat: [{ percent: 10, net: 20_000, vat: 2000 }],
    },
  ]);
});

test('a corrected payment updates its sale', async () => {
  const [shop, books] = [await server.shop(), await receiver()];
  const { payment } = await shop.pay(await shop.checkedOut([1000]));
  const { secret } = await subscribe(shop, books);
  await shop.do('correctPayment', { paymentId: payment.id, method: 'EXTERNAL', reason: 'Quẹt thẻ' });
  expect(await books.verified(1, secret)).toMatchObject([
    { type: 'order.updated', data: { returned: 0, payments: [{ method: 'EXTERNAL', amount: 1000 }] } },
  ]);
});

test('a failed delivery is retried, given up after a day, and replayed, always as the same event', async () => {
  const [shop, books] = [await server.shop(), await receiver(500)];
  const { endpointId, secret } = await subscribe(shop, books);
  await shop.pay(await shop.checkedOut([1000]));
  await expect.poll(async () => (await standing(shop)).lastError).not.toBeNull();
  await server.sql(`UPDATE "WebhookDelivery" SET "queuedAt" = now() - interval '25 hours' WHERE "endpointId" = $1`, [
    endpointId,
  ]);
  await expect.poll(() => standing(shop)).toMatchObject({ waiting: 0, givenUp: 1, lastError: 'HTTP 500' });

  books.status = 200;
  expect(await chotJson(['webhook', 'replay', endpointId], server.env)).toEqual({ queued: 1 });
  await expect.poll(() => standing(shop)).toMatchObject({ delivered: 1, givenUp: 0 });
  const events = await books.verified(3, secret);
  expect(events).toEqual(events.map(() => events[0]));
});

test('retries back off to once an hour', () => {
  const waits = [1, 2, 3, 30].map((attempts) => nextAttempt({ queuedAt: new Date(0), attempts }, 0).getTime() / 1000);
  expect(waits).toEqual([2, 4, 8, 3600]);
});

test('a webhook survives kill -9 between the commit and its delivery', async () => {
  const [shop, books] = [await server.shop(), await receiver()];
  const { secret } = await subscribe(shop, books);
  // While this trigger stands, no instance can claim a delivery.
  await server.sql(`CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
    CREATE TRIGGER stall BEFORE UPDATE ON "WebhookDelivery" FOR EACH ROW EXECUTE FUNCTION stall()`);
  const doomed = await server.spawn();
  const { id: orderId } = await shop.checkedOut([1000]);
  await (await shop.tablet('CASHIER', doomed.url)).do('startPayment', { orderId, method: 'CASH' });
  await doomed.stop('SIGKILL');
  expect(books.requests).toEqual([]);

  await server.sql('DROP FUNCTION stall CASCADE');
  expect(await books.verified(1, secret)).toMatchObject([{ type: 'order.completed', data: { id: orderId } }]);
});

test('an address must be HTTP with no password, and a removed one is gone', async () => {
  const shop = await server.shop();
  for (const url of ['hook', 'ftp://127.0.0.1/', 'http://:secret@127.0.0.1/'])
    await expect(subscribe(shop, { url })).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  const { endpointId } = await subscribe(shop, await receiver());
  await chot(['webhook', 'remove', endpointId], server.env);
  expect(await standing(shop)).toBeUndefined();
});
