import { expect, test } from 'vitest';
import { WALLET_CODE } from '../support/shop.ts';
import { Tablet } from '../support/tablet.ts';
import {
  CONFIRMING,
  checkedOut,
  linked,
  MINUTE,
  RELEASED,
  SOLD,
  skip,
  soldThrough,
  useStillServer,
  WAITING,
} from './scene.ts';

const server = useStillServer();

test('the hold outlasts its 10 minutes while the customer is on the gateway page, and the IPN at minute 12 sells', async () => {
  const { shop, product, payment, state } = await linked(server, 'VNPAY');
  const idle = await shop.checkedOut([5000]);
  server.simulator.open(payment.payUrl);
  skip(12 * MINUTE);
  await expect.poll(() => shop.order(idle.id)).toMatchObject({ status: 'DRAFT' });

  expect(await state()).toEqual(WAITING);
  const rival = await shop.draft([product]);
  expect(await shop.try('checkout', { orderId: rival.id, expectedTotal: rival.total })).toBeRefused('OUT_OF_STOCK');
  await server.simulator.pay(payment.payUrl);
  expect(await state()).toEqual(SOLD);
});

test('an unpaid hold is released, and a payment after its expiry never reaches the provider', async () => {
  const { shop, account, order, state } = await checkedOut(server, 'MOMO');
  const input = { orderId: order.id, method: 'MOMO', paymentCode: WALLET_CODE };
  skip(10 * MINUTE);
  expect(await shop.try('startPayment', input)).toBeRefused('HOLD_EXPIRED');
  await expect.poll(state).toEqual({ ...RELEASED, payment: undefined });
  expect(await shop.try('startPayment', input)).toBeRefused('HOLD_EXPIRED');
  expect(server.simulator.calls(account).charge).toBe(0);

  await shop.checkOut(order);
  await shop.do('startPayment', input);
  expect(await state()).toEqual(SOLD);
});

test('the ipn mutation needs no token, and paymentUpdated tells of its result', async () => {
  const { shop, account, order, payment } = await linked(server, 'VNPAY');
  const watcher = shop.watch('subscription ($id: ID!) { paymentUpdated(orderId: $id) { message } }', { id: order.id });
  await watcher.until();
  const { query, body } = server.simulator.buildIpn(payment.payUrl);
  const reply = await new Tablet(server.url).try('ipn', { accountId: account.accountId, query, body });
  expect(reply).toMatchObject({ status: 200, contentType: 'application/json' });
  await watcher.until(({ message }) => message === 'đã thanh toán');
  expect(watcher.events).toEqual([{ message: 'chờ thanh toán' }, { message: 'đã thanh toán' }]);
});

test('a badly signed IPN does not make the real one a duplicate', async () => {
  const { payment, state } = await linked(server, 'VNPAY');
  await server.simulator.sendIpn(payment.payUrl, { badSignature: true });
  expect((await server.simulator.pay(payment.payUrl))[0].body).toContain('"00"');
  expect(await state()).toEqual(SOLD);
});

test('the shim turns away what is no notification', async () => {
  const { account, payment, state } = await linked(server, 'MOMO');
  const post = async (url, body) => (await fetch(url, { method: 'POST', body })).status;
  const { body } = server.simulator.buildIpn(payment.payUrl);
  expect(await post(`${server.url}/ipn/paypal/${account.accountId}`, body)).toBe(404);
  expect(await post(`${server.url}/ipn/momo/nobody`, body)).toBe(404);
  expect(await post(account.ipnUrl, body + ' '.repeat(70_000))).toBe(413);
  for (const junk of ['', '[]', '{"a":', '\0']) expect(await post(account.ipnUrl, junk)).toBe(400);
  expect(await state()).toEqual(WAITING);
});

test("the return page shows what is stored, and settles nothing, even with the provider's signed success", async () => {
  const { payment, state } = await linked(server, 'VNPAY');
  const returnUrl = new URL(payment.payUrl).searchParams.get('vnp_ReturnUrl');
  const page = async () => (await fetch(`${returnUrl}?${server.simulator.buildIpn(payment.payUrl).query}`)).text();
  expect(await page()).toContain('chờ thanh toán');
  expect(await state()).toEqual(WAITING);
  await server.simulator.pay(payment.payUrl);
  expect(await page()).toContain('đã thanh toán');
  expect((await fetch(`${server.url}/return/nothing`)).status).toBe(404);
});

test('partial bank transfers add up, and only the excess is owed', async () => {
  const { shop, payment, state } = await linked(server, 'PAYOS');
  await server.simulator.pay(payment.payUrl, { amount: 40_000, ipn: { repeat: 2 } });
  await server.lookUp(payment);
  expect(await shop.payment(payment.id)).toMatchObject({ status: 'PENDING', received: 40_000, owed: 40_000 });
  await server.simulator.pay(payment.payUrl, { amount: 70_000 });
  expect(await state()).toEqual(SOLD);
  expect(await shop.discrepancies(true)).toMatchObject([{ kind: 'AMOUNT_MISMATCH', amount: 10_000 }]);
  expect(await shop.balances()).toEqual({ 'receivable:PAYOS': 110_000, sales: -100_000, owed: -10_000 });
});

test('a ZaloPay callback for a failed charge is asked for again until a look-up can check it', async () => {
  const { shop, account, order, state } = await checkedOut(server, 'ZALOPAY');
  server.simulator.next(account, 'charge', { answer: 'drop', ipn: 'drop' });
  const { payment } = await shop.pay(order, 'ZALOPAY', { paymentCode: WALLET_CODE });
  expect(await state()).toEqual(CONFIRMING);
  await shop.do('settlePayment', { paymentId: payment.id, succeeded: false, reason: 'Khách nói chưa bị trừ' });

  server.simulator.next(account, 'query', { answer: 'error' });
  expect((await server.simulator.sendIpn(payment.txnRef)).body).toContain('"return_code":0');
  expect((await server.simulator.sendIpn(payment.txnRef)).body).toContain('"return_code":1');
  expect(await shop.discrepancies()).toMatchObject([{ kind: 'PAID_AFTER_FAILED', amount: 100_000 }]);
});

test("news at a retired account's address is checked with the provider, and booked once", async () => {
  const { shop, account, order, state } = await checkedOut(server, 'VNPAY');
  const { accountId, ipnUrl, ...sameMerchant } = account;
  await shop.connect('VNPAY', sameMerchant);
  server.simulator.register('vnpay', account, ipnUrl);
  await server.app.accounts.retire(await server.app.accounts.byId(accountId));
  const { payment } = await shop.pay(order, 'VNPAY');

  await server.simulator.sendIpn(payment.payUrl);
  expect(await state()).toEqual(WAITING);
  await server.simulator.pay(payment.payUrl);
  expect(await state()).toEqual(SOLD);
  expect(await shop.balances()).toEqual(soldThrough('VNPAY'));
});

test("one store's account cannot pay another store's order", async () => {
  const [mine, theirs] = [await linked(server, 'MOMO'), await linked(server, 'MOMO')];
  await server.simulator.sendIpn(mine.payment.payUrl, { txnRef: theirs.payment.txnRef });
  expect(await theirs.state()).toEqual(WAITING);
  expect(await mine.shop.discrepancies()).toMatchObject([{ kind: 'UNKNOWN_REFERENCE' }]);
  expect(await mine.shop.payment(theirs.payment.id)).toBeNull();
  expect(await mine.shop.try('cancelPayment', { paymentId: theirs.payment.id })).toBeRefused('NOT_FOUND');
});
