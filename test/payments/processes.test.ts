// Races, crashes and secrets, with a second server as a real process.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { vnpay } from '../../src/providers/vnpay/vnpay.ts';
import { chot, chotJson } from '../support/process.ts';
import { times, useServer } from '../support/server.ts';
import { WALLET_CODE } from '../support/shop.ts';
import { CONFIRMING, checkedOut, linked, METHODS, MINUTE, RELEASED, refund, SOLD, skip, soldThrough } from './scene.ts';

const server = useServer({ CHOT_LOOKUP_SECONDS: '0.1' });

test('one unit and 50 buyers on two servers make one charge', async () => {
  const shop = await server.shop();
  const tablets = [shop, await shop.tablet('CASHIER', (await server.spawn()).url)];
  const account = await shop.connect('MOMO');
  const product = await shop.product({ stock: 1 });
  const orders = await Promise.all(times(50, () => shop.draft([product])));
  const answers = await Promise.all(
    orders.map(async ({ id: orderId, total }, index) => {
      await tablets[index % 2].try('checkout', { orderId, expectedTotal: total });
      return tablets[index % 2].try('startPayment', { orderId, method: 'MOMO', paymentCode: WALLET_CODE });
    }),
  );
  expect(answers.filter(({ error }) => !error)).toHaveLength(1);
  expect(server.simulator.calls(account).charge).toBe(1);
  await server.simulator.idle();
});

test('a charge whose answer is dropped is not made again by another server, with the same key or a new one', async () => {
  const { shop, account, order, state } = await checkedOut(server, 'MOMO');
  const other = await shop.tablet('CASHIER', (await server.spawn()).url);
  server.simulator.next(account, 'charge', { answer: 'drop', ipn: 'drop' });
  const lookUp = server.simulator.pauseNext(account, 'query');
  const input = { orderId: order.id, method: 'MOMO', paymentCode: WALLET_CODE, idempotencyKey: 'scan' };
  const { payment } = await shop.do('startPayment', input);

  expect((await other.do('startPayment', input)).payment).toEqual(payment);
  const again = await other.try('startPayment', { ...input, idempotencyKey: 'scan again' });
  expect(again).toMatchObject({ error: { code: 'PAYMENT_IN_PROGRESS' }, payment });
  lookUp.approve();
  await expect.poll(state).toEqual(SOLD);
  expect(server.simulator.calls(account).charge).toBe(1);
});

test('ten copies of an IPN on two servers, and a look-up, make one stock move and one posting', async () => {
  const other = await server.spawn();
  for (const method of METHODS) {
    const { shop, account, order, payment } = await linked(server, method);
    const lookUp = server.simulator.pauseNext(account, 'query');
    await lookUp.started;
    await server.simulator.pay(payment.payUrl, { ipn: 'drop' });
    const { query, body } = server.simulator.buildIpn(payment.payUrl);
    const address = (index) => `${account.ipnUrl.replace(server.url, [server, other][index % 2].url)}?${query}`;
    const replies = times(10, (index) => fetch(address(index), { method: 'POST', body }));
    lookUp.approve();

    expect((await Promise.all(replies)).map(({ ok }) => ok)).toEqual(times(10, () => true));
    const { db } = server.app;
    expect(await db.stockMovement.count({ where: { orderId: order.id, kind: 'SELL' } })).toBe(1);
    expect(await db.ledgerEntry.count({ where: { paymentId: payment.id } })).toBe(2);
    expect(await shop.balances()).toEqual(soldThrough(method));
  }
});

describe('a server killed in the middle of a call', () => {
  async function crashDuring(shop, account, operation, request) {
    const doomed = await server.spawn();
    const call = server.simulator.pauseNext(account, operation);
    const sent = request(await shop.tablet('MANAGER', doomed.url)).catch(() => 'lost');
    await call.started;
    await doomed.stop('SIGKILL');
    expect(await sent).toBe('lost');
    onTestFinished(() => void vi.useRealTimers());
    return call;
  }

  test('leaves a charge that another confirms', async () => {
    const { shop, account, order, state } = await checkedOut(server, 'MOMO');
    const input = { orderId: order.id, method: 'MOMO', paymentCode: WALLET_CODE, idempotencyKey: 'scan' };
    const charge = await crashDuring(shop, account, 'charge', (tablet) => tablet.do('startPayment', input));
    expect((await shop.do('startPayment', input)).payment.status).toBe('PENDING');
    const lookUp = server.simulator.pauseNext(account, 'query');
    skip(MINUTE);
    await expect.poll(state).toEqual(CONFIRMING);
    charge.approve({ ipn: 'drop' });
    lookUp.approve();
    await expect.poll(state).toEqual(SOLD);
    expect(server.simulator.calls(account).charge).toBe(1);
  });

  test('leaves a link that nobody saw, which fails', async () => {
    const { shop, account, order, state } = await checkedOut(server, 'MOMO');
    const input = { orderId: order.id, method: 'MOMO' };
    (await crashDuring(shop, account, 'create', (tablet) => tablet.do('startPayment', input))).approve();
    skip(MINUTE);
    await expect.poll(state).toEqual(RELEASED);
  });

  test('leaves a refund that another looks up, and does not send', async () => {
    const { shop, account, order, payment } = await linked(server, 'MOMO');
    await server.simulator.pay(payment.payUrl);
    (await crashDuring(shop, account, 'refund', (tablet) => refund(tablet, order, { amount: 100_000 }))).approve();
    skip(MINUTE);
    await expect.poll(() => shop.order(order.id)).toMatchObject({ refunded: 100_000, owed: 0 });
    expect(server.simulator.calls(account).refund).toBe(1);
  });
});

test('a real store takes no account at the simulator', async () => {
  const shop = await server.shop({ sandbox: false });
  const account = JSON.stringify(server.simulator.newAccount('momo'));
  const added = await chot(['provider', 'add', 'momo', '--store', shop.storeId], server.env, account);
  expect(added).toMatchObject({ code: 1, stderr: expect.stringContaining('baseUrl') });
  const order = await shop.checkedOut([5000]);
  expect(await shop.try('startPayment', { orderId: order.id, method: 'MOMO' })).toBeRefused('METHOD_UNAVAILABLE');
});

test('two real stores cannot share a merchant that has one IPN address', async () => {
  const [first, second] = [await server.shop({ sandbox: false }), await server.shop({ sandbox: false })];
  const { accounts, sessions } = server.app;
  const add = async ({ storeId }) =>
    accounts.add((await sessions.system(storeId)).store, vnpay, { tmnCode: 'SHARED01', hashSecret: 'secret' });
  await add(first);
  await add(first);
  await expect(add(second)).rejects.toThrow(`Store ${first.storeId} already uses SHARED01`);
  for (const account of await accounts.ofStore(first.storeId)) await accounts.retire(account);
  expect(await add(second)).toHaveProperty('ipnUrl');
});

test('wallet codes and credentials are in no log, error, reply or column', async () => {
  const other = await server.spawn({ CHOT_LOG_LEVEL: 'debug' });
  const env = { ...server.env, CHOT_PUBLIC_URL: other.url, CHOT_LOG_LEVEL: 'debug' };
  const shop = await server.shop();
  const tablet = await shop.tablet('MANAGER', other.url);
  const account = server.simulator.newAccount('momo');
  const add = ['provider', 'add', 'momo', '--store', shop.storeId];
  const json = JSON.stringify(account);
  const refusals = await Promise.all(
    [json.slice(0, -1), json.replace('baseUrl', 'baseURL')].map((text) => chot(add, env, text)),
  );
  expect(refusals).toMatchObject([{ code: 1 }, { code: 1, stderr: expect.stringContaining('baseURL') }]);
  const seen = [
    refusals,
    await chotJson(add, env, json),
    await chotJson(['provider', 'list', '--store', shop.storeId], env),
  ];

  for (const fault of [{}, { effect: 'decline' }, { answer: 'garbage' }]) {
    server.simulator.next(account, 'charge', fault);
    const input = { orderId: (await shop.checkedOut([5000])).id, method: 'MOMO', paymentCode: WALLET_CODE };
    seen.push(await tablet.do('startPayment', input), await tablet.try('startPayment', input));
  }
  const pay = (input) =>
    `mutation ($input: StartPaymentInput!) { startPayment(input: ${input}) { error { message } } }`;
  const literal = (code) =>
    `mutation { startPayment(input: { orderId: "x", idempotencyKey: "k", method: MOMO, paymentCode: ${code} }) { error { message } } }`;
  const input = { orderId: 'x', idempotencyKey: 'k', method: 'MOMO', paymentCode: WALLET_CODE };
  for (const wrong of [
    { method: 'GOLD' },
    { orderId: undefined },
    { paymentCode: [WALLET_CODE] },
    { paymentCode: `${WALLET_CODE} đ` },
  ]) {
    seen.push(await tablet.request(pay('$input'), { input: { ...input, ...wrong } }));
  }
  seen.push(await tablet.request(literal(WALLET_CODE)));
  await server.simulator.idle();
  await other.stop();

  const tables = await server.sql(
    "SELECT query_to_xml(format('TABLE %I', tablename), true, false, '') FROM pg_tables WHERE schemaname = 'public'",
  );
  const places = {
    replies: JSON.stringify(seen),
    logs: [...other.logs, ...other.output].join(),
    columns: JSON.stringify(tables),
  };
  expect(places.columns).toContain(account.partnerCode);
  for (const [place, text] of Object.entries(places)) {
    for (const secret of [WALLET_CODE, account.accessKey, account.secretKey]) {
      expect.soft(text.match(`.{0,100}${secret}`)?.[0], place).toBeUndefined();
    }
  }
});
