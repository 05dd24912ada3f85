import { describe, expect, test } from 'vitest';
import { present, price, providerNames, useShops } from './shop.ts';

const openShop = useShops();

const brokenAnswers = [
  ['error', 'http-502'],
  ['garbage', 'unreadable'],
  ['drop', 'connection'],
] as const;

describe.each(providerNames)('%s links', (name) => {
  test('a payment is notified as a transfer and looked up as paid', async () => {
    const shop = await openShop(name);
    const link = await shop.link();
    shop.simulator.open(link.payUrl);
    expect(await shop.lookUp(link)).toMatchObject({ state: 'open' });

    const [reply] = await shop.simulator.pay(link.payUrl);
    const { transactionId } = present(shop.simulator.transaction(link.txnRef));
    expect(reply?.status).toBe(name === 'momo' ? 204 : 200);
    expect(shop.notices).toMatchObject([
      { txnRef: link.txnRef, linkId: link.linkId, report: { state: 'transfer', amount: price, transactionId } },
    ]);
    expect(await shop.lookUp(link)).toMatchObject({ state: 'paid', total: price, transactionId });
  });

  test('a refusal is final unless the link can still be paid', async () => {
    const shop = await openShop(name);
    const link = await shop.link();
    await shop.simulator.decline(link.payUrl);
    expect(shop.notices).toMatchObject(['vnpay', 'momo'].includes(name) ? [{ report: { state: 'failed' } }] : []);

    const report = await shop.lookUp(link);
    const payable = await shop.simulator.pay(link.payUrl).then(
      () => true,
      () => false,
    );
    expect([report.state, payable]).toEqual(name === 'zalopay' ? ['open', true] : ['failed', false]);
  });

  test('an expired link has failed and cannot be paid', async () => {
    const shop = await openShop(name);
    const link = await shop.link();
    await shop.simulator.expire(link.payUrl);
    expect(await shop.lookUp(link)).toMatchObject({ state: 'failed' });
    await expect(shop.simulator.pay(link.payUrl)).rejects.toThrow('expired');
  });

  test('a look-up finds a payment whose notification was lost', async () => {
    const shop = await openShop(name);
    const link = await shop.link();
    await shop.simulator.pay(link.payUrl, { ipn: 'drop' });
    await shop.simulator.idle();
    expect(shop.notices).toEqual([]);
    expect(await shop.lookUp(link)).toMatchObject({ state: 'paid', total: price });
  });

  test('late and repeated notifications name the same transfer', async () => {
    const shop = await openShop(name);
    const link = await shop.link();
    expect(await shop.simulator.pay(link.payUrl, { ipn: { delayMs: 5 } })).toEqual([]);
    await shop.simulator.idle();
    await shop.simulator.sendIpn(link.txnRef);
    expect(shop.notices).toEqual([shop.notices[1], expect.objectContaining({ kind: 'verified' })]);

    expect(await shop.simulator.pay((await shop.link()).payUrl, { ipn: { repeat: 3 } })).toHaveLength(3);
    expect(new Set(shop.notices.map((notice) => JSON.stringify(notice))).size).toBe(2);
  });

  test('each notification is read for what it says, in whatever order they come', async () => {
    const shop = await openShop(name);
    const link = await shop.link();
    await shop.simulator.expire(link.payUrl, { ipn: 'drop' });
    const stranger = shop.attempt().txnRef;
    await shop.simulator.sendIpn(link.txnRef, { success: true, badSignature: true });
    await shop.simulator.sendIpn(link.txnRef, { success: true, amount: 7_000 });
    await shop.simulator.sendIpn(link.txnRef, { success: true, txnRef: stranger });
    expect(shop.notices).toMatchObject([
      { kind: 'forged' },
      { txnRef: link.txnRef, report: { state: 'transfer', amount: 7_000 } },
      { txnRef: stranger, report: { state: 'transfer' } },
    ]);
  });

  test("another merchant's notification, an altered one and rubbish are forged", async () => {
    const [shop, other] = [await openShop(name), await openShop(name)];
    const genuine = shop.simulator.buildIpn((await shop.paidLink()).txnRef);
    const requests = [
      other.simulator.buildIpn((await other.paidLink()).txnRef),
      { query: genuine.query.replace('=125000', '=925000'), body: genuine.body.replace(':125000', ':925000') },
      ...['', 'null', '[]', '{', '{"data":{},"signature":7,"mac":[]}'].map((body) => ({ query: '%=&', body })),
      { query: 'vnp_SecureHash=é', body: `{"data":{"a":${'['.repeat(20_000)}${']'.repeat(20_000)}}}` },
    ];
    for (const request of requests) {
      expect(shop.provider.readIpn(shop.merchant.credentials, request)).toEqual({ kind: 'forged' });
    }
  });

  test('a reference that the provider never saw is not found, before and after its expiry', async () => {
    const shop = await openShop(name);
    for (const createdAt of [new Date(), new Date(Date.now() - 3_600_000)]) {
      expect(await shop.lookUp(shop.attempt({ createdAt }))).toMatchObject({ state: 'notFound' });
    }
  });

  test('a look-up that goes wrong says nothing, and is not repeated', async () => {
    const shop = await openShop(name);
    const link = await shop.paidLink();
    for (const [answer, code] of brokenAnswers) {
      shop.simulator.next(shop.account, 'query', { answer });
      expect(await shop.lookUp(link)).toEqual({ state: 'unknown', code });
    }
    shop.simulator.next(shop.account, 'query', { effect: 'decline' });
    expect(await shop.lookUp(link)).toMatchObject({ state: 'unknown' });
    const { started } = shop.simulator.pauseNext(shop.account, 'query');
    expect(await shop.timeOut(started, () => shop.lookUp(link))).toEqual({ state: 'unknown', code: 'timeout' });
    expect(shop.simulator.calls(link.txnRef).query).toBe(5);
  });

  test('a look-up with the wrong secret says nothing', async () => {
    const shop = await openShop(name);
    const link = await shop.paidLink();
    const wrong = { hashSecret: 'x', secretKey: 'x', key1: 'x', checksumKey: 'x' };
    shop.merchant.credentials = shop.provider.credentials.parse({ ...shop.account, ...wrong });
    expect(await shop.lookUp(link)).toMatchObject({ state: 'unknown' });
  });
});

describe.each(['momo', 'zalopay', 'payos'] as const)('%s link creation', (name) => {
  test('fails on a refusal, a duplicate or a broken answer', async () => {
    const shop = await openShop(name);
    expect(await shop.provider.link.create(shop.merchant, await shop.link())).toMatchObject({ state: 'failed' });
    for (const fault of [
      { effect: 'decline' },
      { effect: 'lost' },
      { answer: 'error' },
      { answer: 'garbage' },
    ] as const) {
      shop.simulator.next(shop.account, 'create', fault);
      expect(await shop.provider.link.create(shop.merchant, shop.attempt())).toMatchObject({ state: 'failed' });
    }
  });
});

describe.each(['momo', 'zalopay'] as const)('%s one-touch', (name) => {
  test.each([
    ['00', 'paid', price],
    ['01', 'failed', 0],
  ])('a wallet code ending in %s is %s', async (ending, state, charged) => {
    const shop = await openShop(name);
    const attempt = shop.attempt({ oneTouch: true });
    expect(await shop.charge(attempt, `1234567890123456${ending}`)).toMatchObject({ state });
    expect(await shop.lookUp(attempt)).toMatchObject({ state });
    expect(shop.simulator.transaction(attempt.txnRef)).toMatchObject({ charged });

    await shop.simulator.idle();
    const misleading = shop.notices.some((n) => n.kind === 'verified' && n.report.state === 'transfer' && !charged);
    expect(misleading).toBe(!charged && shop.provider.oneTouch?.ipnNeedsLookup);
  });

  test.each([
    ['approve', 'paid'],
    ['decline', 'failed'],
  ] as const)('a timeout is unknown, and after a late %s the look-up says %s', async (decision, state) => {
    const shop = await openShop(name);
    const attempt = shop.attempt({ oneTouch: true });
    const pause = shop.simulator.pauseNext(shop.account, 'charge');
    expect(await shop.timeOut(pause.started, () => shop.charge(attempt))).toEqual({
      state: 'unknown',
      code: 'timeout',
    });
    expect(await shop.lookUp(attempt)).toMatchObject({ state: 'notFound' });
    pause[decision]({ ipn: 'drop' });
    expect(await shop.lookUp(attempt)).toMatchObject({ state });
    expect(shop.simulator.calls(attempt.txnRef).charge).toBe(1);
  });

  test.each(brokenAnswers)('an answer of %s is unknown, charged or not', async (answer, code) => {
    const shop = await openShop(name);
    for (const effect of ['approve', 'lost'] as const) {
      const attempt = shop.attempt({ oneTouch: true });
      shop.simulator.next(shop.account, 'charge', { effect, answer, ipn: 'drop' });
      expect(await shop.charge(attempt)).toEqual({ state: 'unknown', code });
      expect(await shop.lookUp(attempt)).toMatchObject({ state: effect === 'lost' ? 'notFound' : 'paid' });
    }
  });

  test('"duplicate" is unknown, because the first charge may have been paid', async () => {
    const shop = await openShop(name);
    const attempt = shop.attempt({ oneTouch: true });
    await shop.charge(attempt);
    expect(await shop.charge(attempt)).toMatchObject({ state: 'unknown' });
    expect(shop.simulator.transaction(attempt.txnRef)).toMatchObject({ charged: price });
  });

  test('the public key may be bare base64', async () => {
    const shop = await openShop(name);
    shop.merchant.publicKey = shop.simulator.publicKey().replace(/-----.*-----|\n/g, '');
    expect(await shop.charge(shop.attempt())).toMatchObject({ state: 'paid' });
  });

  test('a code that is rejected or cannot be encrypted has failed', async () => {
    const shop = await openShop(name);
    expect(await shop.charge(shop.attempt(), 'not a code')).toMatchObject({ state: 'failed' });
    for (const publicKey of [null, 'not a key']) {
      shop.merchant.publicKey = publicKey;
      expect(await shop.charge(shop.attempt())).toEqual({ state: 'failed', code: 'not-encrypted' });
    }
    expect(shop.simulator.calls(shop.account).charge).toBe(1);
  });
});

describe.each(['zalopay', 'payos'] as const)('%s cancellation', (name) => {
  test('reports failure only when the link can no longer be paid', async () => {
    const shop = await openShop(name);
    const cancel = present(shop.provider.cancel);
    const link = await shop.link();
    shop.simulator.next(shop.account, 'cancel', { effect: 'decline' });
    expect(await cancel(shop.merchant, link)).toMatchObject({ state: 'unknown' });
    expect(await cancel(shop.merchant, link)).toMatchObject({ state: 'failed' });
    expect(await shop.lookUp(link)).toMatchObject({ state: 'failed' });
    await expect(shop.simulator.pay(link.payUrl)).rejects.toThrow('cancelled');
    expect(await cancel(shop.merchant, await shop.paidLink())).toMatchObject({ state: 'unknown' });
  });
});

test('payOS reports each of several transfers, and what arrived before a link closed', async () => {
  const shop = await openShop('payos');
  const [whole, short] = [await shop.link(), await shop.link()];
  await shop.simulator.pay(whole.payUrl, { amount: 25_000 });
  expect(await shop.lookUp(whole)).toMatchObject({ state: 'open', total: 25_000 });
  await shop.simulator.pay(whole.payUrl);
  expect(await shop.lookUp(whole)).toMatchObject({ state: 'paid', total: price });
  expect(shop.notices).toMatchObject([{ report: { amount: 25_000 } }, { report: { amount: 100_000 } }]);

  await shop.simulator.pay(short.payUrl, { amount: 25_000 });
  expect(await shop.provider.cancel?.(shop.merchant, short)).toMatchObject({ state: 'failed', total: 25_000 });
});

describe.each(['vnpay', 'momo', 'zalopay'] as const)('%s refunds', (name) => {
  test('go through whole or in parts, up to what was paid', async () => {
    const shop = await openShop(name);
    const [first, second] = [await shop.paidLink(), await shop.paidLink()];
    for (const refund of [shop.refundOf(first, price), shop.refundOf(second, 25_000), shop.refundOf(second, 90_000)]) {
      expect(await shop.refund(refund)).toMatchObject({ state: name === 'zalopay' ? 'unknown' : 'refunded' });
      if (shop.provider.refund?.lookUp) expect(await shop.lookUpRefund(refund)).toMatchObject({ state: 'refunded' });
    }
    expect(await shop.refund(shop.refundOf(second, 10_001))).toMatchObject({ state: 'failed' });
    expect(shop.simulator.transactions(shop.account)).toMatchObject([{ refunded: price }, { refunded: 115_000 }]);
  });

  test('fail when refused, and are unknown when repeated', async () => {
    const shop = await openShop(name);
    const payment = await shop.paidLink();
    shop.simulator.next(shop.account, 'refund', { effect: 'decline' });
    expect(await shop.refund(shop.refundOf(payment, 25_000))).toMatchObject({ state: 'failed' });
    const refund = shop.refundOf(payment, 25_000);
    await shop.refund(refund);
    expect(await shop.refund(refund)).toMatchObject({ state: 'unknown' });
    expect(shop.simulator.transaction(payment.txnRef)).toMatchObject({ refunded: 25_000 });
  });

  test.each([
    ['approve', 'refunded'],
    ['decline', 'failed'],
    ['lost', 'notFound'],
  ] as const)('are unknown without an answer, and after %s a look-up says %s', async (effect, state) => {
    const shop = await openShop(name);
    const refund = shop.refundOf(await shop.paidLink(), 25_000);
    shop.simulator.next(shop.account, 'refund', { effect, answer: 'drop' });
    expect(await shop.refund(refund)).toMatchObject({ state: 'unknown' });
    expect(shop.simulator.calls(refund.payment.txnRef).refund).toBe(1);
    if (!shop.provider.refund?.lookUp) return;

    expect(await shop.lookUpRefund(refund)).toMatchObject({ state });
    shop.simulator.next(shop.account, 'refundQuery', { answer: 'error' });
    expect(await shop.lookUpRefund(refund)).toMatchObject({ state: 'unknown' });
  });
});
