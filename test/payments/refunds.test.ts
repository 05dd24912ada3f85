import { describe, expect, test } from 'vitest';
import {
  checkedOut,
  linked,
  METHODS,
  MINUTE,
  paidByLink,
  refund,
  resolve,
  soldThrough,
  useStillServer,
} from './scene.ts';

const server = useStillServer();
const REFUNDED = { refunds: 100_000, sales: -100_000 };

test.each(METHODS)(
  'refunding 250,000 đ paid by %s at 1.1 percent leaves the customer whole and 2,750 đ in fees',
  async (method) => {
    const shop = await server.shop();
    await shop.connect(method, { feePercent: 1.1 });
    const order = await shop.checkedOut([250_000]);
    const { payment } = await shop.pay(order, method);
    await server.simulator.pay(payment.payUrl);

    const byHand = method === 'PAYOS';
    const { refunds } = await refund(shop, order, { amount: 250_000 });
    expect(refunds).toMatchObject([{ amount: 250_000, byHand }]);
    if (refunds[0].status !== 'REFUNDED') await server.lookUp(refunds[0], { table: 'refund' });
    expect(await shop.order(order.id)).toMatchObject({ status: 'COMPLETED', refunded: 250_000, owed: 0 });
    expect(server.simulator.transaction(payment.txnRef).refunded).toBe(byHand ? 0 : 250_000);
    expect(await shop.balances()).toEqual({
      fees: 2750,
      [`receivable:${method}`]: -2750,
      sales: -250_000,
      refunds: 250_000,
    });
  },
);

test('of two refunds of 60,000 đ at once on 100,000 đ, one succeeds', async () => {
  const { shop, order, payment } = await paidByLink(server, 'MOMO');
  const answers = await Promise.all([1, 2].map(() => refund(shop, order, { amount: 60_000 })));
  expect(answers.map(({ error }) => error?.code).sort()).toEqual(['AMOUNT_TOO_HIGH', undefined]);
  expect(server.simulator.transaction(payment.txnRef).refunded).toBe(60_000);
});

test('a refund of nothing, of too much, or by a cashier is refused, and the ledger is unchanged', async () => {
  const { shop, order } = await paidByLink(server, 'MOMO');
  for (const amount of [0, -1, 999, undefined])
    expect(await refund(shop, order, { amount })).toBeRefused('INVALID_INPUT', 'amount');
  expect(await refund(shop, order, { amount: 100_001 })).toBeRefused('AMOUNT_TOO_HIGH', 'amount');
  expect(await refund(shop, order, { amount: 1000, restock: true })).toBeRefused('INVALID_INPUT', 'restock');
  await expect(refund(await shop.tablet(), order, { amount: 1000 })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  expect(await shop.balances()).toEqual(soldThrough('MOMO'));
});

test('0.333 kg at 95,500 đ is 31,802 đ, and refunding it in thirds returns all of it, its VAT and its stock', async () => {
  const shop = await server.shop();
  const product = await shop.product({ price: 95_500, vatPercent: 8, soldByWeight: true, stock: 1 });
  const order = await shop.checkedOut([{ productId: product.id, quantity: 0.333 }]);
  const third = { items: [{ itemId: order.items[0].id, quantity: 0.111 }], restock: true };
  expect(await refund(shop, order, third)).toBeRefused('WRONG_STATE');
  expect((await shop.pay(order)).order).toMatchObject({ total: 31_802, balance: 0 });

  for (const amount of [10_601, 10_600, 10_601])
    expect((await refund(shop, order, third)).refunds).toMatchObject([{ amount }]);
  expect(await refund(shop, order, third)).toBeRefused('AMOUNT_TOO_HIGH', 'items.0.quantity');
  expect(await shop.stock(product)).toEqual({ available: 1, held: 0 });
  expect(await shop.balances()).toEqual({ sales: -29_446, refunds: 29_446 });
});

test("an item's refund reverses VAT at its own rate, and restocks only if asked", async () => {
  const shop = await server.shop();
  const beer = await shop.product({ price: 22_000, vatPercent: 10, stock: 1 });
  const { order } = await shop.pay(await shop.checkedOut([beer, await shop.product({ price: 54_000, vatPercent: 8 })]));
  await refund(shop, order, { items: [{ itemId: order.items[0].id, quantity: 1 }] });
  expect(await shop.balances()).toEqual({ cash: 54_000, sales: -70_000, refunds: 20_000, vat: -4000 });
  expect(await shop.stock(beer)).toEqual({ available: 0, held: 0 });
});

test('a refund is spread over a split bill, latest payment first, or is handed back in cash', async () => {
  const { shop, order } = await checkedOut(server, 'MOMO');
  await server.simulator.pay((await shop.pay(order, 'MOMO', { amount: 70_000 })).payment.payUrl);
  await shop.pay(order, 'EXTERNAL');
  expect((await refund(shop, order, { amount: 50_000 })).refunds).toMatchObject([
    { method: 'EXTERNAL', amount: 30_000, byHand: true },
    { method: 'MOMO', amount: 20_000, byHand: false },
  ]);
  await refund(shop, order, { amount: 50_000, inCash: true });
  expect(await shop.balances()).toEqual({ ...REFUNDED, cash: -50_000, 'receivable:MOMO': 50_000 });
});

test('a partly paid order can be cancelled once its money is refunded', async () => {
  const { shop, product, order } = await checkedOut(server, 'MOMO');
  await shop.pay(order, 'CASH', { amount: 30_000 });
  await refund(shop, order, { amount: 30_000 });
  await shop.do('cancelOrder', { orderId: order.id });
  expect(await shop.stock(product)).toEqual({ available: 1, held: 0 });
  expect(await shop.balances()).toEqual({});
});

test('a payment that only a manager has confirmed is refunded only in cash', async () => {
  const { shop, order, payment } = await linked(server, 'MOMO');
  await shop.do('settlePayment', { paymentId: payment.id, succeeded: true, reason: 'Đã thấy tiền' });
  expect(await refund(shop, order, { amount: 1000 })).toBeRefused('METHOD_UNAVAILABLE', 'inCash');
  expect((await refund(shop, order, { amount: 1000, inCash: true })).refunds).toMatchObject([{ status: 'REFUNDED' }]);
});

describe('a refund with no answer', () => {
  async function unanswered(method, fault) {
    const sale = await paidByLink(server, method);
    server.simulator.next(sale.account, 'refund', fault);
    const input = { amount: 100_000, idempotencyKey: 'refund' };
    const { refunds } = await refund(sale.shop, sale.order, input);
    expect(refunds).toMatchObject([{ status: 'UNKNOWN' }]);
    expect((await refund(sale.shop, sale.order, input)).refunds).toEqual(refunds);
    expect(await refund(sale.shop, sale.order, { amount: 100_000 })).toBeRefused('AMOUNT_TOO_HIGH');
    return { ...sale, open: refunds[0] };
  }

  test.each(['MOMO', 'ZALOPAY'])('is looked up at %s, and never sent again', async (method) => {
    const { shop, account, open } = await unanswered(method, { answer: 'drop' });
    await server.lookUp(open, { table: 'refund' });
    expect(await shop.balances()).toEqual(REFUNDED);
    expect(server.simulator.calls(account).refund).toBe(1);
  });

  test.each(['MOMO', 'ZALOPAY'])(
    'that never reached %s fails after the grace time, and its money stays owed',
    async (method) => {
      const { shop, account, payment, open } = await unanswered(method, { effect: 'lost' });
      await server.lookUp(open, { table: 'refund' });
      expect((await shop.payment(payment.id)).refunds).toMatchObject([{ status: 'UNKNOWN' }]);
      await server.lookUp(open, { table: 'refund', afterMs: 16 * MINUTE });
      expect(await shop.payment(payment.id)).toMatchObject({ owed: 100_000, refunds: [{ status: 'FAILED' }] });
      expect(await shop.discrepancies()).toMatchObject([{ kind: 'REFUND_FAILED', amount: 100_000 }]);
      expect(server.simulator.calls(account).refund).toBe(1);
    },
  );

  test('is handed to a person at VNPay, which has no way to ask', async () => {
    const { shop, account, open } = await unanswered('VNPAY', { answer: 'error' });
    const [review] = await shop.discrepancies();
    expect(review.kind).toBe('NEEDS_REVIEW');
    expect(await resolve(shop, review, 'ACCEPT')).toBeRefused('WRONG_STATE');
    const input = { refundId: open.id, succeeded: true, reason: 'Đã xem trên cổng' };
    expect((await shop.do('settleRefund', input)).refunds).toMatchObject([{ status: 'REFUNDED' }]);
    expect(await shop.try('settleRefund', input)).toBeRefused('WRONG_STATE');
    expect(await shop.discrepancies(true)).toEqual([]);
    expect(await shop.balances()).toEqual(REFUNDED);
    expect(server.simulator.calls(account).refund).toBe(1);
  });
});
