import { expect, onTestFinished, test } from 'vitest';
import { backOffMs, claimNow } from '../../src/payments/lookup-schedule.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { openApp } from '../../src/server/open-app.ts';
import { serve } from '../../src/server/serve.ts';
import { times } from '../support/server.ts';
import { linked, MINUTE, SOLD, skip, useStillServer } from './scene.ts';

const server = useStillServer();

async function links(count, accountOptions?) {
  const shop = await server.shop();
  const account = await shop.connect('MOMO', accountOptions);
  const payments = await Promise.all(
    times(count, async () => (await shop.pay(await shop.checkedOut([5000]), 'MOMO')).payment),
  );
  return { shop, account, payments };
}

test("two instances share the look-ups, and neither they nor a cashier ask again within the account's gap", async () => {
  const opened = await openApp(readSettings(server.env));
  const other = await serve(opened);
  onTestFinished(() => other.stop().then(opened.close));
  const { shop, payments } = await links(20, { lookupGapSeconds: 300 });
  const ungapped = await linked(server, 'MOMO');
  const asked = () => payments.map(({ txnRef }) => server.simulator.calls(txnRef).query);
  const answered = () => server.app.db.payment.count({ where: { storeId: shop.storeId, lastCode: { not: null } } });

  skip(5000);
  await expect.poll(answered).toBe(20);
  await server.lookUp(ungapped.payment, { afterMs: 280_000 });
  await shop.do('cancelPayment', { paymentId: payments[0].id });
  expect(asked()).toEqual(times(20, () => 1));
  skip(20_000);
  await expect.poll(asked).toEqual(times(20, () => 2));
});

test('a provider that does not answer has 16 calls in flight, and delays no other', async () => {
  const { account } = await links(20);
  const stuck = times(20, () => server.simulator.pauseNext(account, 'query'));
  onTestFinished(() => stuck.forEach((call) => void call.approve()));
  skip(5000);
  await stuck[15].started;

  const { payment, state } = await linked(server, 'ZALOPAY');
  await server.simulator.pay(payment.payUrl, { ipn: 'drop' });
  await server.lookUp(payment);
  expect(await state()).toEqual(SOLD);
  expect(server.simulator.calls(account).query).toBe(16);
});

test('a look-up whose instance died is made again when its lease ends', async () => {
  const { payment, state } = await linked(server, 'PAYOS');
  await server.simulator.pay(payment.payUrl, { ipn: 'drop' });
  expect(await claimNow(server.app, payment.id)).toMatchObject({ id: payment.id });
  skip(MINUTE);
  await expect.poll(state).toEqual(SOLD);
});

test('look-ups back off to a minute, and after an hour to ten', () => {
  expect([1, 2, 3, 7, 1000].map((lookups) => backOffMs(5000, lookups, 0))).toEqual([
    7500,
    11_250,
    16_875,
    MINUTE,
    MINUTE,
  ]);
  expect(backOffMs(5000, 1000, 60 * MINUTE)).toBe(10 * MINUTE);
});
