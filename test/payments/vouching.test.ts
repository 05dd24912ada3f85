// What follows when a manager's word, the provider's and a statement's differ.
import { expect, test } from 'vitest';
import { checkedOut, linked, refund, resolve, useStillServer } from './scene.ts';

const server = useStillServer();
const ASSET = 'receivable:MOMO';
const SOLD = { [ASSET]: 99_000, fees: 1000, sales: -100_000 };

async function vouchedFor(method = 'MOMO') {
  const sale = await linked(server, method, { feePercent: 1 });
  const input = { paymentId: sale.payment.id, succeeded: true, reason: 'Đã xem cổng' };
  await sale.shop.do('settlePayment', input);
  return sale;
}

async function writtenOff() {
  const sale = await vouchedFor();
  await server.simulator.decline(sale.payment.payUrl);
  await resolve(sale.shop, (await sale.shop.discrepancies(true))[0], 'ACCEPT');
  expect(await sale.shop.balances()).toEqual({ losses: 100_000, sales: -100_000 });
  return sale;
}

test('a payment that a manager settled is looked up for its number, and then refunded', async () => {
  const { shop, order, payment } = await vouchedFor();
  await server.simulator.pay(payment.payUrl, { ipn: 'drop' });
  expect((await refund(shop, order, { amount: 100_000 })).refunds).toMatchObject([{ status: 'REFUNDED' }]);
  expect(server.simulator.transaction(payment.txnRef).refunded).toBe(100_000);
  expect(await shop.discrepancies()).toEqual([]);
});

test('a part payment that never came is left to pay, and the order can be cancelled', async () => {
  const { shop, order, state } = await checkedOut(server, 'MOMO', { feePercent: 1 });
  const { payment } = await shop.pay(order, 'MOMO', { amount: 50_000 });
  await shop.do('settlePayment', { paymentId: payment.id, succeeded: true, reason: 'Đã xem cổng' });
  await server.simulator.decline(payment.payUrl);
  await resolve(shop, (await shop.discrepancies(true))[0], 'ACCEPT');
  expect(await shop.order(order.id)).toMatchObject({ balance: 100_000, owed: 0 });
  await shop.do('cancelOrder', { orderId: order.id });
  expect(await state()).toMatchObject({ available: 1, held: 0 });
  expect(await shop.balances()).toEqual({});
});

test.each(['the rest', 'ACCEPT', 'ACCEPT, then the rest'])(
  'less than a manager vouched for is a discrepancy, ended by %s',
  async (ending) => {
    const { shop, payment } = await vouchedFor('PAYOS');
    await server.simulator.pay(payment.payUrl, { amount: 10_000 });
    const [short] = await shop.discrepancies(true);
    expect(short).toMatchObject({ kind: 'FAILED_AFTER_PAID', amount: 90_000 });
    if (ending.includes('ACCEPT')) await resolve(shop, short, 'ACCEPT');
    if (ending.includes('rest')) await server.simulator.pay(payment.payUrl, { amount: 90_000 });
    expect(await shop.discrepancies(true)).toEqual([]);
    expect(await shop.balances()).toEqual(
      ending === 'ACCEPT'
        ? { 'receivable:PAYOS': 9900, fees: 100, losses: 90_000, sales: -100_000 }
        : { 'receivable:PAYOS': 99_000, fees: 1000, sales: -100_000 },
    );
  },
);

test('money that never came cannot be refunded, until it does come', async () => {
  const { shop, order, payment } = await writtenOff();
  const refundable = async () => (await shop.query(`{ payment(id: "${payment.id}") { refundable } }`)).refundable;
  expect(await refundable()).toBe(0);
  expect(await refund(shop, order, { amount: 1000, inCash: true })).toBeRefused('AMOUNT_TOO_HIGH', 'amount');

  await server.simulator.pay(payment.payUrl, { force: true });
  expect(await shop.balances()).toEqual(SOLD);
  expect(await refundable()).toBe(100_000);
});
