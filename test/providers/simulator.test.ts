import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startSimulator } from '../../src/simulator/simulator.ts';
import { present, price, providerNames, Shop, useShops } from './shop.ts';

const openShop = useShops();

/** Opens a payment's page and presses one of its buttons. */
async function press(payUrl: string, action: string): Promise<Response> {
  const page = await (await fetch(payUrl)).text();
  expect(page).toContain(`value="${action}"`);
  const target = new URL(present(/action="([^"]+)"/.exec(page)?.[1]), payUrl);
  return fetch(target, { method: 'POST', body: new URLSearchParams({ action }), redirect: 'manual' });
}

describe('pages', () => {
  test.each(providerNames)('%s: paying notifies the merchant, then goes to the return address', async (name) => {
    const shop = await openShop(name);
    const link = await shop.link();
    const location = (await press(link.payUrl, 'pay')).headers.get('location');
    expect(location?.startsWith(link.returnUrl)).toBe(true);
    expect(location).toContain(link.txnRef);
    expect(shop.notices).toHaveLength(1);
    expect(await (await fetch(link.payUrl)).text()).not.toContain('<button');
    expect(await (await fetch(shop.simulator.url)).text()).toContain(link.txnRef);
  });

  test.each([
    ['decline', 'declined', 1],
    ['lose', 'paid', 0],
    ['thrice', 'paid', 3],
  ])('the %s button leaves it %s, with %i notifications', async (action, state, count) => {
    const shop = await openShop('momo');
    const link = await shop.link();
    await press(link.payUrl, action);
    expect(shop.simulator.transaction(link.txnRef)).toMatchObject({ state });
    expect(shop.notices).toHaveLength(count);
  });

  test("a merchant's text is escaped", async () => {
    const shop = await openShop('zalopay');
    const link = await shop.link({ txnRef: `${shop.attempt().txnRef.slice(0, 7)}<script>"` });
    for (const url of [link.payUrl, shop.simulator.url]) {
      const page = await (await fetch(url)).text();
      expect(page).toContain('&#60;script&#62;&#34;');
      expect(page).not.toContain('<script>');
    }
  });
});

describe('strictness', () => {
  test('VNPay refuses an altered link, a reused reference, a small amount and a link past its time', async () => {
    const shop = await openShop('vnpay');
    const link = await shop.link();
    shop.simulator.open(link.payUrl);
    const refusals = {
      'Wrong signature': link.payUrl.replace('=12500000', '=500000'),
      'Duplicate reference': (await shop.link({ txnRef: link.txnRef, amount: 6_000 })).payUrl,
      'out of range': (await shop.link({ amount: 4_999 })).payUrl,
      'already expired': (await shop.link({ createdAt: new Date(Date.now() - 901_000) })).payUrl,
    };
    for (const [reason, payUrl] of Object.entries(refusals)) {
      await expect(shop.simulator.pay(payUrl)).rejects.toThrow(reason);
    }
  });

  test("MoMo's limits are the adapter's", async () => {
    const shop = await openShop('momo');
    const { min, max } = shop.provider.link.range;
    for (const amount of [min, max]) await shop.link({ amount });
    for (const amount of [min - 1, max + 1]) await expect(shop.link({ amount })).rejects.toThrow('22');
    const amount = present(shop.provider.oneTouch).range.max + 1;
    expect(await shop.charge(shop.attempt({ amount }))).toEqual({ state: 'failed', code: '22' });
  });

  test('money arrives on a closed payment only by force', async () => {
    const shop = await openShop('momo');
    const link = await shop.link();
    await shop.simulator.decline(link.payUrl);
    await shop.simulator.pay(link.payUrl, { force: true });
    expect(shop.notices).toMatchObject([{ report: { state: 'failed' } }, { report: { state: 'transfer' } }]);
    expect(shop.simulator.transaction(link.txnRef)).toMatchObject({ charged: price });
  });
});

describe('faults', () => {
  test("a script touches only its own merchant's next call, and outranks the policy", async () => {
    const [shop, other] = [await openShop('momo'), await openShop('momo')];
    shop.simulator.policy = ({ merchant }) => (merchant === shop.account.partnerCode ? { answer: 'error' } : undefined);
    onTestFinished(() => {
      shop.simulator.policy = undefined;
    });
    shop.simulator.next(shop.account, 'charge', { effect: 'decline', answer: { delayMs: 5 } });
    expect(await other.charge(other.attempt())).toMatchObject({ state: 'paid' });
    expect(await shop.charge(shop.attempt())).toMatchObject({ state: 'failed' });
    expect(await shop.charge(shop.attempt())).toMatchObject({ state: 'unknown' });
  });

  test.each([
    ['02', 'paid', 'connection'],
    ['03', 'declined', 'connection'],
    ['04', 'paid', 'http-502'],
  ])('a wallet code ending in %s is %s, and close() ends whatever is waiting', async (ending, state, code) => {
    const simulator = await startSimulator();
    onTestFinished(() => simulator.close());
    const shop = new Shop(simulator, 'zalopay', simulator.url);
    const attempt = shop.attempt({ oneTouch: true });
    const charging = shop.charge(attempt, `1234567890123456${ending}`);
    await vi.waitFor(() => expect(simulator.transaction(attempt.txnRef)).toMatchObject({ state }), 4_000);
    if (code !== 'connection') await charging;
    await simulator.close();
    await simulator.idle();
    expect(await charging).toEqual({ state: 'unknown', code });
  });
});
