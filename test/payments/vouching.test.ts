// What follows when a manager's word, the provider's and a statement's differ.
import { expect, test } from 'vitest';
import { checkedOut, linked, refund, resolve, soldThrough, useStillServer } from './scene.ts';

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

/** Both transfers came before the manager looked, and neither has been told of yet. */
async function paidInTwo() {
  const sale = await linked(server, 'PAYOS');
  const { payUrl, id } = sale.payment;
  await server.simulator.pay(payUrl, { amount: 1000, ipn: 'drop' });
  await server.simulator.pay(payUrl, { ipn: 'drop' });
  await sale.shop.do('settlePayment', { paymentId: id, succeeded: true, reason: 'Đã xem cổng' });
  return sale;
}

test('late word of one transfer out of two casts no doubt on what a manager settled', async () => {
  const { shop, payment } = await paidInTwo();
  await server.simulator.sendIpn(payment.payUrl);
  expect(await shop.discrepancies()).toEqual([]);
  expect(await shop.balances()).toEqual(soldThrough('PAYOS'));
});

test('if the total cannot be asked for, what is unconfirmed is in doubt until a manager checks', async () => {
  const { shop, account, payment } = await paidInTwo();
  server.simulator.next(account, 'query', { answer: 'error' });
  await server.simulator.sendIpn(payment.payUrl);
  const [doubt] = await shop.discrepancies(true);
  expect(doubt).toMatchObject({ kind: 'FAILED_AFTER_PAID', amount: 1000 });
  await resolve(shop, doubt, 'DISMISS');
  expect(await shop.discrepancies(true)).toEqual([]);
  expect(await shop.balances()).toEqual(soldThrough('PAYOS'));
});

test('money that never came cannot be refunded, until it does come', async () => {
  const { shop, order, payment } = await writtenOff();
  const refundable = async () => (await shop.query(`{ payment(id: "${payment.id}") { refundable } }`)).refundable;
  expect(await refundable()).toBe(0);
  expect(await refund(shop, order, { amount: 1000, inCash: true })).toBeRefused('AMOUNT_TOO_HIGH', 'amount');

  await server.simulator.pay(payment.payUrl, { force: true });
  expect(await shop.balances()).toEqual(SOLD);
  expect(await refundable()).toBe(100_000);
});
