import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import { useServer } from '../support/server.ts';
import { WALLET_CODE } from '../support/shop.ts';
import { mutationDocument } from '../support/tablet.ts';

const server = useServer({}, { pingMs: 300 });

test('SIGTERM finishes charges in flight, tells clients to reconnect, and exits cleanly', async () => {
  const shop = await server.shop();
  const account = await shop.connect('MOMO');
  const other = await server.spawn();
  const [overHttp, overSocket, watching] = [
    await shop.tablet('CASHIER', other.url),
    await shop.tablet('CASHIER', other.url),
    await shop.tablet('DISPLAY', other.url),
  ];
  const orders = [await shop.checkedOut([50_000]), await shop.checkedOut([60_000])];
  const watcher = watching.watchOrder(orders[0].id);
  await watcher.until();

  const charges = orders.map(() => server.simulator.pauseNext(account, 'charge'));
  const input = ({ id }) => ({ idempotencyKey: id, orderId: id, method: 'MOMO', paymentCode: WALLET_CODE });
  const paying = [
    overHttp.do('startPayment', input(orders[0])),
    overSocket.watch(mutationDocument('startPayment').query, { input: input(orders[1]) }).until(),
  ];
  await Promise.all(charges.map(({ started }) => started));

  const exited = other.stop('SIGTERM');
  await expect(watcher.until(() => false)).rejects.toMatchObject({ code: 1001 });
  for (const charge of charges) charge.approve({ ipn: 'drop' });
  for (const { payment } of await Promise.all(paying)) expect(payment.status).toBe('PAID');
  expect(await exited).toBe(0);
  expect(other.logs.map((line) => JSON.parse(line).msg)).toEqual(['ready', 'stopping']);
});

test('a socket that stops answering pings is dropped', async () => {
  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws', {
    autoPong: false,
  });
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'connection_init' }));
  expect((await once(socket, 'close'))[0]).toBe(1006);
});

test('a failure is logged as JSON, under the id that the client was given', async () => {
  const shop = await server.shop();
  const other = await server.spawn();
  await server.sql('ALTER TABLE "Category" RENAME TO "Gone"');
  onTestFinished(() => server.sql('ALTER TABLE "Gone" RENAME TO "Category"'));
  const response = await fetch(`${other.url}/graphql?query={categories{id}}`, {
    headers: { authorization: `Bearer ${shop.token}` },
  });
  const requestId = response.headers.get('x-request-id');
  expect((await response.json()).errors[0].extensions).toEqual({ code: 'INTERNAL_SERVER_ERROR', requestId });
  await expect.poll(() => JSON.parse(other.logs.at(-1))).toMatchObject({ requestId, err: { sqlState: '42P01' } });
});
