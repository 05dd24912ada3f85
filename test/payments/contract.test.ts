// What every provider must do, end to end: from startPayment, over its wire protocol, to the stock and the ledger.
import { describe, expect, test } from 'vitest';
import { WALLET_CODE } from '../support/shop.ts';
import {
  CONFIRMING,
  checkedOut,
  linked,
  METHODS,
  MINUTE,
  paidByLink,
  RELEASED,
  SOLD,
  skip,
  soldThrough,
  useStillServer,
  WAITING,
} from './scene.ts';

const server = useStillServer();

const vnpay = (code) => ({ status: 200, body: expect.stringContaining(`"RspCode":"${code}"`) });
const zalopay = (code) => ({ status: 200, body: expect.stringContaining(`"return_code":${code},`) });
const momo = { status: 204, body: '' };
const payos = { status: 200, body: '{"success":true}' };
const DIALECTS = {
  VNPAY: {
    recorded: vnpay('00'),
    repeated: vnpay('02'),
    unknown: vnpay('01'),
    short: vnpay('04'),
    forged: vnpay('97'),
  },
  MOMO: { recorded: momo, repeated: momo, unknown: momo, short: momo, forged: { status: 400, body: '' } },
  ZALOPAY: { recorded: zalopay(1), repeated: zalopay(1), unknown: zalopay(2), short: zalopay(2), forged: zalopay(-1) },
  PAYOS: {
    recorded: payos,
    repeated: payos,
    unknown: payos,
    short: payos,
    forged: { status: 400, body: '{"success":false}' },
  },
};

describe.each(METHODS)('a %s link', (method) => {
  const reply = DIALECTS[method];

  test('is paid, and a repeated IPN changes nothing', async () => {
    const { shop, order, payment, state } = await linked(server, method);
    expect(await state()).toEqual(WAITING);
    expect(await server.simulator.pay(payment.payUrl)).toEqual([reply.recorded]);
    expect(await state()).toEqual(SOLD);
    const before = await shop.order(order.id);
    expect(await server.simulator.sendIpn(payment.payUrl)).toEqual(reply.repeated);
    expect(await shop.order(order.id)).toEqual(before);
    expect(await shop.balances()).toEqual(soldThrough(method));
    expect(await server.app.db.ipn.count({ where: { txnRef: payment.txnRef } })).toBe(2);
  });

  test('is declined, and the stock returns once it can no longer be paid', async () => {
    const { shop, payment, state } = await linked(server, method);
    await server.simulator.decline(payment.payUrl);
    if (method === 'ZALOPAY') {
      await server.lookUp(payment);
      expect(await state()).toEqual(WAITING);
      await server.simulator.expire(payment.payUrl);
    }
    await server.lookUp(payment);
    expect(await state()).toEqual(RELEASED);
    expect(await shop.balances()).toEqual({});
  });

  test('whose IPN is lost outlasts its hold and bad look-ups, is found paid, and is not booked again by a late IPN', async () => {
    const { shop, account, payment, state } = await linked(server, method);
    await server.simulator.pay(payment.payUrl, { ipn: 'drop' });
    for (const answer of ['error', 'garbage']) server.simulator.next(account, 'query', { answer });
    await server.lookUp(payment);
    await server.lookUp(payment, { afterMs: 11 * MINUTE });
    expect(await state()).toEqual(WAITING);
    await server.lookUp(payment);
    expect(await state()).toEqual(SOLD);
    expect(await server.simulator.sendIpn(payment.payUrl)).toEqual(reply.recorded);
    expect(await shop.balances()).toEqual(soldThrough(method));
    expect(await shop.discrepancies()).toEqual([]);
  });

  test('is paid by neither a wrong signature nor a short amount', async () => {
    const { shop, payment, state } = await linked(server, method);
    expect(await server.simulator.sendIpn(payment.payUrl, { badSignature: true })).toEqual(reply.forged);
    expect(await shop.balances()).toEqual({});
    expect(await server.simulator.pay(payment.payUrl, { amount: 60_000 })).toEqual([reply.short]);
    expect(await state()).toEqual(WAITING);
    expect(await shop.balances()).toEqual({ [`receivable:${method}`]: 60_000, owed: -60_000 });
    expect(await shop.discrepancies()).toMatchObject([{ kind: 'AMOUNT_MISMATCH', amount: 60_000 }]);
  });

  test('is not paid by news of another reference, whose money is owed once', async () => {
    const { shop, payment, state } = await linked(server, method);
    for (const _ of [1, 2])
      expect(await server.simulator.sendIpn(payment.payUrl, { txnRef: '4242' })).toEqual(reply.unknown);
    expect(await state()).toEqual(WAITING);
    expect(await shop.discrepancies()).toMatchObject([{ kind: 'UNKNOWN_REFERENCE', txnRef: '4242', payment: null }]);
    expect(await shop.balances()).toEqual({ [`receivable:${method}`]: 100_000, owed: -100_000 });
  });

  test('that is paid after it failed stays failed, and the money is owed', async () => {
    const { shop, payment, state } = await linked(server, method);
    await server.simulator.expire(payment.payUrl);
    await server.lookUp(payment);
    await server.simulator.pay(payment.payUrl, { force: true, ipn: { repeat: 3 } });
    expect(await state()).toEqual(RELEASED);
    expect(await shop.discrepancies()).toMatchObject([{ kind: 'PAID_AFTER_FAILED', amount: 100_000 }]);
    expect(await shop.balances()).toEqual({ [`receivable:${method}`]: 100_000, owed: -100_000 });
  });
});

test.each(['VNPAY', 'MOMO'])('a %s failure that arrives after the success moves nothing', async (method) => {
  const { shop, payment, state } = await paidByLink(server, method);
  for (const _ of [1, 2]) await server.simulator.sendIpn(payment.payUrl, { success: false });
  expect(await state()).toEqual(SOLD);
  expect(await shop.discrepancies()).toMatchObject([{ kind: 'FAILED_AFTER_PAID', evidence: [{ source: 'IPN' }] }]);
  expect(await shop.balances()).toEqual(soldThrough(method));
});

test('a VNPay link that is "not found" fails only a grace time after its expiry', async () => {
  const { payment, state } = await linked(server, 'VNPAY');
  await server.lookUp(payment);
  expect(await state()).toEqual(WAITING);
  await server.lookUp(payment, { afterMs: 16 * MINUTE });
  await expect.poll(state).toEqual(CONFIRMING);
  skip(15 * MINUTE);
  await expect.poll(state).toEqual(RELEASED);
});

describe.each(['MOMO', 'ZALOPAY', 'PAYOS'])('a %s link that nobody saw', (method) => {
  test.each(['error', 'garbage'])('fails at once after %s', async (answer) => {
    const { shop, account, order, state } = await checkedOut(server, method);
    server.simulator.next(account, 'create', { answer });
    expect((await shop.pay(order, method)).payment).toMatchObject({ status: 'FAILED', payUrl: null });
    expect(await state()).toEqual(RELEASED);
  });

  test('fails at once after a timeout', async () => {
    const { shop, account, order, state } = await checkedOut(server, method);
    const { call } = await server.timeOut(account, 'create', () => shop.pay(order, method));
    call.approve();
    expect(await state()).toEqual(RELEASED);
  });
});

describe.each(['MOMO', 'ZALOPAY'])('a %s one-touch charge', (method) => {
  async function scanned() {
    const sale = await checkedOut(server, method);
    return { ...sale, charge: () => sale.shop.pay(sale.order, method, { paymentCode: WALLET_CODE }) };
  }

  test.each([
    ['approve', SOLD, soldThrough(method)],
    ['decline', RELEASED, {}],
  ])('ends with its answer, to %s, whatever its IPN then says', async (effect, ending, balances) => {
    const { shop, account, charge, state } = await scanned();
    server.simulator.next(account, 'charge', { effect });
    expect((await charge()).payment.status).toBe(ending.payment);
    await server.simulator.idle();
    expect(await state()).toEqual(ending);
    expect(await shop.balances()).toEqual(balances);
    expect(await shop.discrepancies()).toEqual([]);
  });

  test.each([
    ['approve', SOLD],
    ['decline', RELEASED],
  ])('that times out is UNKNOWN until a look-up finds that they chose to %s', async (effect, ending) => {
    const { shop, account, charge, state } = await scanned();
    const { payment, call } = await server.timeOut(account, 'charge', charge);
    expect(await state()).toEqual(CONFIRMING);
    call[effect]({ ipn: 'drop' });
    await server.lookUp(payment);
    expect(await state()).toEqual(ending);
    expect(server.simulator.calls(account).charge).toBe(1);
    expect(await shop.discrepancies()).toEqual([]);
  });

  test.each(['error', 'garbage'])('that is answered with %s is UNKNOWN until its IPN comes', async (answer) => {
    const { account, charge, state } = await scanned();
    server.simulator.next(account, 'charge', { answer, ipn: 'drop' });
    const { payment } = await charge();
    expect(await state()).toEqual(CONFIRMING);
    expect(await server.simulator.sendIpn(payment.txnRef)).toEqual(DIALECTS[method].recorded);
    expect(await state()).toEqual(SOLD);
  });

  test('that never arrived is "not found", and fails only after the grace time', async () => {
    const { account, charge, state } = await scanned();
    server.simulator.next(account, 'charge', { effect: 'lost' });
    const { payment } = await charge();
    await server.lookUp(payment, { afterMs: 15 * MINUTE });
    expect(await state()).toEqual(CONFIRMING);
    skip(MINUTE);
    await expect.poll(state).toEqual(RELEASED);
  });
});
