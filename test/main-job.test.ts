import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { times, useServer } from './support/server.ts';
import { WALLET_CODE } from './support/shop.ts';

const server = useServer({ CHOT_CHARGE_TIMEOUT_SECONDS: '5', CHOT_LOOKUP_SECONDS: '0.2' });

describe.each(['one server', 'two server processes'])('on %s', (setUp) => {
  async function twoTablets(shop) {
    const other = setUp === 'one server' ? server : await server.spawn();
    return [await shop.tablet(), await shop.tablet('CASHIER', other.url)];
  }

  test('100 rounds of "burger × 2" and "burger × 1" at once each end in one line of 3', async () => {
    const shop = await server.shop();
    const [a, b] = await twoTablets(shop);
    const burger = await shop.product();
    for (let round = 0; round < 100; round++) {
      const line = { orderId: (await shop.draft()).id, productId: burger.id };
      await Promise.all([a.do('addItem', { ...line, quantity: 2 }), b.do('addItem', { ...line, quantity: 1 })]);
      expect(await shop.order(line.orderId)).toMatchObject({ version: 3, total: 150_000, items: [{ quantity: 3 }] });
    }
  });

  test('50 in stock and 200 buyers: 50 are sold', async () => {
    const shop = await server.shop();
    const tablets = await twoTablets(shop);
    const product = await shop.product({ stock: 50 });
    const orders = await Promise.all(times(200, () => shop.draft([product])));
    const endings = await Promise.all(
      orders.map(async ({ id: orderId, total }, index) => {
        const tablet = tablets[index % 2];
        const { error } = await tablet.try('checkout', { orderId, expectedTotal: total });
        return error?.code ?? (await tablet.do('startPayment', { orderId, method: 'CASH' })).order.status;
      }),
    );
    expect(endings.filter((ending) => ending === 'COMPLETED')).toHaveLength(50);
    expect(endings.filter((ending) => ending === 'OUT_OF_STOCK')).toHaveLength(150);
    expect(await shop.stock(product)).toEqual({ available: 0, held: 0 });
  });

  test.each(['the same key', 'a new key'])('one payment sent twice at once, with %s, is charged once', async (keys) => {
    const shop = await server.shop();
    const tablets = await twoTablets(shop);
    const account = await shop.connect('MOMO');
    for (let round = 1; round <= 25; round++) {
      const order = await shop.checkedOut([50_000]);
      const input = { orderId: order.id, method: 'MOMO', paymentCode: WALLET_CODE };
      if (keys === 'the same key') input.idempotencyKey = randomUUID();
      await Promise.all(tablets.map((tablet) => tablet.try('startPayment', input)));
      expect(await shop.order(order.id)).toMatchObject({ status: 'COMPLETED', payments: [{ status: 'PAID' }] });
      expect(server.simulator.calls(account).charge).toBe(round);
    }
  });

  test('a charge that gets no answer is confirming on every tablet, and then paid', async () => {
    const shop = await server.shop();
    const [a, b] = await twoTablets(shop);
    const account = await shop.connect('MOMO');
    const product = await shop.product({ stock: 3 });
    const order = await shop.checkedOut([product]);
    const watchers = [a, b].map((tablet) => tablet.watchOrder(order.id));
    await Promise.all(watchers.map(({ until }) => until()));

    server.simulator.next(account, 'charge', { answer: 'drop', ipn: 'drop' });
    const lookUp = server.simulator.pauseNext(account, 'query');
    const { payment } = await a.do('startPayment', { orderId: order.id, method: 'MOMO', paymentCode: WALLET_CODE });
    expect(payment).toMatchObject({ status: 'UNKNOWN', message: 'đang xác nhận thanh toán' });
    for (const { until } of watchers) await until((seen) => seen.paymentMessage === 'đang xác nhận thanh toán');
    expect(await b.try('startPayment', { orderId: order.id, method: 'CASH' })).toBeRefused('PAYMENT_IN_PROGRESS');
    expect(await shop.stock(product)).toEqual({ available: 2, held: 1 });

    await lookUp.started;
    lookUp.approve();
    for (const { until } of watchers) await until((seen) => seen.paymentMessage === 'đã thanh toán');
    expect(await shop.stock(product)).toEqual({ available: 2, held: 0 });
    expect(await shop.balances()).toEqual({ 'receivable:MOMO': 50_000, sales: -50_000 });
  });
});

test('CUSTOM lines never merge', async () => {
  const shop = await server.shop();
  const input = { orderId: (await shop.draft()).id, custom: { name: 'Phụ thu', unitPrice: 5000 }, quantity: 1 };
  await Promise.all(times(3, () => shop.do('addItem', input)));
  expect((await shop.order(input.orderId)).items).toMatchObject(times(3, () => ({ mode: 'CUSTOM', quantity: 1 })));
});

test('cash gives change, and books the sale with its VAT', async () => {
  const shop = await server.shop();
  const order = await shop.checkedOut([
    { productId: (await shop.product({ price: 35_000, vatPercent: 8 })).id, quantity: 10 },
  ]);
  expect(await shop.try('startPayment', { orderId: order.id, method: 'CASH', tendered: 300_000 })).toBeRefused(
    'INVALID_INPUT',
    'tendered',
  );
  const paid = await shop.pay(order, 'CASH', { tendered: 500_000 });
  expect(paid.payment).toMatchObject({ status: 'PAID', change: 150_000 });
  expect(paid.order).toMatchObject({ status: 'COMPLETED', hold: { status: 'SOLD' }, paid: 350_000, balance: 0 });
  expect(await shop.balances()).toEqual({ cash: 350_000, sales: -324_074, vat: -25_926 });
});

test('while a provider is being called, no transaction is open and nobody waits for the stock', async () => {
  const shop = await server.shop();
  const account = await shop.connect('MOMO');
  const product = await shop.product({ stock: 2 });
  const order = await shop.checkedOut([product]);
  const charge = server.simulator.pauseNext(account, 'charge');
  const paying = shop.pay(order, 'MOMO', { paymentCode: WALLET_CODE });
  const { txnRef } = await charge.started;

  expect(await server.sql('SELECT status FROM "Payment" WHERE "txnRef" = $1', [txnRef])).toEqual([
    { status: 'PENDING' },
  ]);
  const open =
    "SELECT query FROM pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in transaction%'";
  expect(await server.sql(open)).toEqual([]);
  expect(await shop.checkedOut([product])).toMatchObject({ status: 'PROCESSING' });
  expect(await shop.try('cancelOrder', { orderId: order.id })).toBeRefused('PAYMENT_IN_PROGRESS');
  charge.approve();
  expect((await paying).order.status).toBe('COMPLETED');
});
