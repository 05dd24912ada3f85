// What follows when a manager's word, the provider's and a statement's differ.
import { expect, test } from 'vitest';
import { linked, refund, resolve, useStillServer } from './scene.ts';

const server = useStillServer();
const ASSET = 'receivable:MOMO';
const SOLD = { [ASSET]: 99_000, fees: 1000, sales: -100_000 };

async function vouchedFor(fields = {}, method = 'MOMO') {
  const sale = await linked(server, method, { feePercent: 1 });
  const input = { paymentId: sale.payment.id, succeeded: true, reason: 'Đã xem cổng', ...fields };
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

test("a mistyped transaction number gives way to the provider's own", async () => {
  const { shop, order, payment } = await vouchedFor({ transactionId: '12345' });
  await server.simulator.pay(payment.payUrl);
  expect(await shop.discrepancies()).toEqual([]);
  expect((await refund(shop, order, { amount: 100_000 })).refunds).toMatchObject([{ status: 'REFUNDED' }]);
  expect(server.simulator.transaction(payment.txnRef).refunded).toBe(100_000);
});

test("another payment's transaction number is refused", async () => {
  const { shop, payment } = await linked(server, 'MOMO');
  const { payment: other } = await shop.pay(await shop.checkedOut([100_000]), 'MOMO');
  await server.simulator.pay(other.payUrl);
  const transactionId = String(server.simulator.transaction(other.txnRef).transactionId);
  const input = { paymentId: payment.id, succeeded: true, transactionId, reason: 'Đã xem cổng' };
  expect(await shop.try('settlePayment', input)).toBeRefused('INVALID_INPUT', 'transactionId');
});

test.each(['the rest', 'ACCEPT', 'ACCEPT, then the rest'])(
  'less than a manager vouched for is a discrepancy, ended by %s',
  async (ending) => {
    const { shop, payment } = await vouchedFor({}, 'PAYOS');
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
