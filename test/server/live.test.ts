import { once } from 'node:events';
import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test, vi } from 'vitest';
import WebSocket from 'ws';
import { Feed } from '../../src/live/feed.ts';
import { onOrder } from '../../src/orders/order-command.ts';
import { chot } from '../support/process.ts';
import { times, useServer } from '../support/server.ts';

const server = useServer();
const VERSIONS = 'subscription ($id: ID!) { orderUpdated(orderId: $id) { version note } }';
const STORE_ORDERS = 'subscription { storeOrders { reset orders { id status } } }';
const listeners = () => server.services.feeds.order.subscribers;
const touch = (tablet, orderId) => tablet.do('updateOrder', { orderId, note: String(Math.random()) });

async function rawSocket(tablet) {
  const socket = new WebSocket(`${tablet.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'connection_init', payload: { authorization: `Bearer ${tablet.token}` } }));
  await once(socket, 'message');
  return socket;
}

function subscribe(socket, id, orderId) {
  socket.send(JSON.stringify({ type: 'subscribe', id, payload: { query: VERSIONS, variables: { id: orderId } } }));
}

/** The response, and its events as they come. */
async function sse(tablet, orderId) {
  const search = new URLSearchParams({ query: VERSIONS, variables: JSON.stringify({ id: orderId }) });
  const request = get(`${tablet.url}/graphql?${search}`, {
    headers: { accept: 'text/event-stream', authorization: `Bearer ${tablet.token}` },
  });
  onTestFinished(() => request.destroy());
  const [response] = await once(request, 'response');
  const events = [];
  createInterface(response)
    .on('line', (line) => line.startsWith('data: ') && events.push(JSON.parse(line.slice(6))))
    .on('error', () => {});
  return { response, events };
}

test('a device that drops at version 5 and returns after version 9 is first shown version 9', async () => {
  const shop = await server.shop();
  const tablet = await shop.tablet('DISPLAY');
  const { id } = await shop.draft([1, 2, 3, 4]);
  expect((await tablet.watchOrder(id).until()).version).toBe(5);
  await tablet.close();
  for (let change = 0; change < 4; change++) await touch(shop, id);
  expect((await tablet.watchOrder(id).until()).version).toBe(9);
});

test('versions only rise, with changes and subscribers on two instances', async () => {
  const shop = await server.shop();
  const tablets = [await shop.tablet(), await shop.tablet('CASHIER', (await server.spawn()).url)];
  const { id } = await shop.draft();
  const watchers = [];
  await Promise.all(
    tablets.map(async (tablet) => {
      for (let change = 0; change < 50; change++) {
        if (change % 10 === 0) watchers.push(tablet.watch(VERSIONS, { id }));
        await touch(tablet, id);
      }
    }),
  );
  for (const { until, events } of watchers) {
    await until(({ version }) => version === 101);
    expect(events.filter(({ version }, at) => version <= events[at - 1]?.version)).toEqual([]);
  }
});

test('with every notice lost, the sweep finds changes, and orders that came and went unseen', async () => {
  const shop = await server.shop();
  const far = await shop.tablet('DISPLAY', (await server.spawn()).url);
  const longGone = await shop.draft();
  await shop.do('cancelOrder', { orderId: longGone.id });
  const { id } = await shop.draft();
  const [order, floor] = [far.watchOrder(id), far.watch(STORE_ORDERS)];
  await order.until();
  expect(await floor.until()).toEqual({ reset: true, orders: [{ id, status: 'DRAFT' }] });

  const silenced = vi.spyOn(server.app.bus, 'publish').mockImplementation(() => {});
  onTestFinished(() => silenced.mockRestore());
  await touch(shop, id);
  const sold = await shop.checkedOut([0]);
  await order.until(({ version }) => version === 2);
  await floor.until(({ orders }) => orders.some((seen) => seen.id === sold.id && seen.status === 'COMPLETED'));
  expect(floor.events.flatMap(({ orders }) => orders.map((seen) => seen.id))).not.toContain(longGone.id);
});

test("another instance's change comes by notice, without the sweep", async () => {
  const shop = await server.shop();
  const far = await shop.tablet('CASHIER', (await server.spawn()).url);
  const sweep = vi.spyOn(server.services.feeds.order, 'sweep').mockResolvedValue();
  onTestFinished(() => sweep.mockRestore());
  const { id } = await shop.draft();
  const watcher = shop.watchOrder(id);
  await watcher.until();
  const { order } = await touch(far, id);
  expect(await watcher.until(({ version }) => version === 2)).toEqual(order);
});

test.each(['WebSocket', 'SSE'])(
  'a %s subscriber that stops reading during 10,000 changes skips to the latest',
  async (transport) => {
    const shop = await server.shop();
    const { id } = await shop.draft();
    let received;
    let stalled;
    if (transport === 'SSE') ({ response: stalled, events: received } = await sse(shop, id));
    else {
      received = [];
      stalled = (await rawSocket(shop)).on('message', (message) => received.push(JSON.parse(message).payload));
      subscribe(stalled, '1', id);
    }
    await expect.poll(() => received.length).toBe(1);
    stalled.pause();
    const attentive = shop.watch('subscription ($id: ID!) { orderUpdated(orderId: $id) { version } }', { id });

    // Large snapshots, so that the sockets' own buffers fill early.
    const note = 'x'.repeat(200_000);
    const actor = await server.app.sessions.system(shop.storeId);
    const change = onOrder('change', id, { decide: (work, order) => void work.save({ ...order, note }) });
    for (let batch = 0; batch < 250; batch++) await Promise.all(times(40, () => server.app.write(actor, change)));
    await attentive.until(({ version }) => version === 10_001);

    stalled.resume();
    await expect.poll(() => received.at(-1).data.orderUpdated.version).toBe(10_001);
    expect(received.length).toBeLessThan(150);
  },
);

test('a floor view that has fallen far behind starts afresh', async () => {
  const feed = new Feed({
    scopeOf: ({ storeId }) => storeId,
    current: async () => [{ id: 'open', storeId: 's', version: 1 }],
  });
  const mailbox = feed.subscribe('s', 's');
  await mailbox.next();
  for (let order = 0; order < 2001; order++) feed.take({ id: String(order), storeId: 's', version: 1 });
  expect((await mailbox.next()).value).toMatchObject({ reset: true, items: [{ id: 'open' }] });
});

test('subscribing and closing at once, 1,000 times, leaves no listener', async () => {
  const shop = await server.shop();
  const { id } = await shop.draft();
  const kept = await rawSocket(shop);
  for (let round = 0; round < 100; round++) {
    const socket = await rawSocket(shop);
    for (let each = 0; each < 5; each++) {
      subscribe(socket, String(each), id);
      subscribe(kept, `${round} ${each}`, id);
      kept.send(JSON.stringify({ type: 'complete', id: `${round} ${each}` }));
    }
    socket[round % 2 ? 'close' : 'terminate']();
  }
  const { response } = await sse(shop, id);
  await expect.poll(listeners).toBe(1);
  response.destroy();
  await expect.poll(listeners).toBe(0);
});

test('revoking a device ends its subscriptions on every instance and transport', async () => {
  const shop = await server.shop();
  const near = await shop.tablet('DISPLAY');
  const far = Object.assign(await shop.tablet('DISPLAY', (await server.spawn()).url), { token: near.token });
  const { id } = await shop.draft();
  const watchers = [near.watchOrder(id), far.watchOrder(id)];
  const bystander = shop.watchOrder(id);
  const { events } = await sse(far, id);
  await Promise.all(watchers.map(({ until }) => until()));

  expect((await chot(['device', 'revoke', near.deviceId], server.env)).code).toBe(0);
  for (const { until } of watchers) await expect(until(() => false)).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  await expect.poll(() => events.at(-1)?.errors?.[0].extensions.code).toBe('UNAUTHENTICATED');
  await expect(far.order(id)).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  await touch(shop, id);
  await bystander.until(({ version }) => version === 2);
});

test('paymentUpdated shows each payment, and then only those that change', async () => {
  const shop = await server.shop();
  await shop.connect('VNPAY');
  const order = await shop.checkedOut([100_000]);
  await shop.pay(order, 'CASH', { amount: 40_000 });
  const { payment } = await shop.pay(order, 'VNPAY');
  const { events, until } = shop.watch('subscription ($id: ID!) { paymentUpdated(orderId: $id) { method message } }', {
    id: order.id,
  });
  await until();
  await server.simulator.pay(payment.payUrl);
  await expect
    .poll(() => events)
    .toEqual([
      { method: 'CASH', message: 'đã thanh toán' },
      { method: 'VNPAY', message: 'chờ thanh toán' },
      { method: 'VNPAY', message: 'đã thanh toán' },
    ]);
});
