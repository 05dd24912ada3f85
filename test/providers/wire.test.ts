import { describe, expect, test, vi } from 'vitest';
import { sign } from '../../src/providers/momo/signing.ts';
import { signData } from '../../src/providers/payos/signing.ts';
import { signMessage } from '../../src/providers/vnpay/signing.ts';
import { listen, price, providerNames, type Shop, stubFetch, useShops, walletCode } from './shop.ts';

const openShop = useShops();

/** The hosts of every call that an adapter can make, and of the link that it builds without one. */
async function hostsReached(shop: Shop): Promise<string[]> {
  const calls = stubFetch(() => ({}));
  const { provider, merchant } = shop;
  const attempt = shop.attempt();
  const link = await provider.link.create(merchant, attempt);
  await shop.lookUp(attempt);
  await provider.cancel?.(merchant, attempt);
  await provider.oneTouch?.charge(merchant, attempt, walletCode);
  await provider.refund?.send(merchant, shop.refundOf(attempt, price));
  await provider.refund?.lookUp?.(merchant, shop.refundOf(attempt, price));
  const urls = [...(link.state === 'created' ? [link.payUrl] : []), ...calls.map(({ url }) => url)];
  return [...new Set(urls.map((url) => new URL(url).origin))];
}

describe.each([
  ['vnpay', ['https://pay.vnpay.vn', 'https://merchant.vnpay.vn'], ['https://sandbox.vnpayment.vn']],
  ['momo', ['https://payment.momo.vn'], ['https://test-payment.momo.vn']],
  ['zalopay', ['https://openapi.zalopay.vn'], ['https://sb-openapi.zalopay.vn']],
  ['payos', ['https://api-merchant.payos.vn'], []],
] as const)('%s hosts', (name, production, sandbox) => {
  test('a real merchant ignores baseUrl', async () => {
    const shop = await openShop(name);
    shop.merchant.sandbox = false;
    expect(await hostsReached(shop)).toEqual(production);
  });

  test('a sandbox merchant never reaches production, even when baseUrl names it', async () => {
    const shop = await openShop(name);
    shop.merchant.baseUrl = null;
    expect(await hostsReached(shop)).toEqual(sandbox);
    for (const baseUrl of [...production, 'nonsense']) {
      shop.merchant.baseUrl = baseUrl;
      expect(await hostsReached(shop)).toEqual([]);
    }
  });
});

describe('replies', () => {
  test('a redirect is not followed', async () => {
    const shop = await openShop('payos');
    const paths: unknown[] = [];
    shop.merchant.baseUrl = await listen((request, response) => {
      paths.push(request.url);
      response.writeHead(307, { location: '/elsewhere' }).end();
    });
    expect(await shop.lookUp(shop.attempt())).toEqual({ state: 'unknown', code: 'http-307' });
    expect(paths).toHaveLength(1);
  });

  test.each([
    [200, 'x'.repeat(300_000), 'unreadable'],
    [500, '', 'http-500'],
  ])('a success that is too long or comes as a 5xx is not believed (%i)', async (status, padding, code) => {
    const shop = await openShop('momo');
    const body = JSON.stringify({ resultCode: 0, amount: price, padding });
    shop.merchant.baseUrl = await listen((_, response) => response.writeHead(status).end(body));
    expect(await shop.lookUp(shop.attempt())).toEqual({ state: 'unknown', code });
  });

  test('the deadline covers a body that never ends', async () => {
    const shop = await openShop('momo');
    shop.merchant.timeoutMs = 50;
    shop.merchant.baseUrl = await listen((_, response) => response.write('{'));
    expect(await shop.lookUp(shop.attempt())).toEqual({ state: 'unknown', code: 'timeout' });
  });

  test.each(['momo', 'zalopay'] as const)('%s: a wallet code is neither sent in clear nor kept', async (name) => {
    const shop = await openShop(name);
    const calls = stubFetch(() => ({ resultCode: walletCode, return_code: 2, sub_return_code: walletCode }));
    const report = await shop.charge(shop.attempt());
    expect(report.state).toBe('unknown');
    for (const secret of [walletCode, shop.account.secretKey ?? shop.account.key1]) {
      expect(JSON.stringify([report, calls])).not.toContain(secret);
    }
  });

  test.each(providerNames)('%s: a success about another payment says nothing', async (name) => {
    const shop = await openShop(name);
    const answerAbout = (txnRef: string): object => {
      const vnp = { vnp_ResponseCode: '00', vnp_TransactionStatus: '00', vnp_Amount: price * 100, vnp_TxnRef: txnRef };
      const data = { orderCode: txnRef, status: 'PAID', amountPaid: price };
      return {
        vnpay: { ...vnp, vnp_SecureHash: signMessage(String(shop.account.hashSecret), 'querydrReply', vnp) },
        momo: { resultCode: 0, amount: price, orderId: txnRef },
        zalopay: { return_code: 1, amount: price, app_trans_id: txnRef },
        payos: { code: '00', data, signature: signData(String(shop.account.checksumKey), data) },
      }[name];
    };
    const attempt = shop.attempt();
    stubFetch(() => answerAbout(attempt.txnRef));
    expect(await shop.lookUp(attempt)).toMatchObject({ state: 'paid' });
    expect(await shop.lookUp(shop.attempt())).toMatchObject({ state: 'unknown' });
  });

  test.each(['vnpay', 'momo', 'zalopay'] as const)(
    '%s: the right key does not excuse another merchant id',
    async (name) => {
      const shop = await openShop(name);
      const ipn = shop.simulator.buildIpn((await shop.paidLink()).txnRef);
      const other = shop.provider.credentials.parse({
        ...shop.account,
        tmnCode: 'OTHER',
        partnerCode: 'OTHER',
        appId: '7',
      });
      expect(shop.provider.readIpn(other, ipn)).toEqual({ kind: 'forged' });
    },
  );
});

describe('known traps', () => {
  test.each(['UTC', 'America/Los_Angeles'])('dates are in Vietnam time on a host in %s', async (zone) => {
    vi.stubEnv('TZ', zone);
    const createdAt = new Date('2026-01-04T17:30:00Z');
    const { payUrl } = await (await openShop('vnpay')).link({ createdAt });
    expect(payUrl).toMatch(/vnp_CreateDate=20260105003000&.*vnp_ExpireDate=20260105004500/);
    const { provider } = await openShop('zalopay');
    expect(provider.newTxnRef(createdAt)).toMatch(/^260105_/);
    expect(provider.newTxnRef(new Date('2026-01-04T16:59:59Z'))).toMatch(/^260104_/);
  });

  test('VNPay: a return address with the characters that its samples encode differently still verifies', async () => {
    const shop = await openShop('vnpay');
    const link = await shop.link({ returnUrl: "http://127.0.0.1/a!b'c(d)e*f~g?x=1 2" });
    expect(shop.simulator.open(link.payUrl)).toMatchObject({ state: 'open' });
  });

  test('VNPay: the signed pay link is not a notification', async () => {
    const shop = await openShop('vnpay');
    const query = new URL((await shop.link()).payUrl).search.slice(1);
    expect(shop.provider.readIpn(shop.merchant.credentials, { query, body: '' })).toEqual({ kind: 'forged' });
  });

  test('VNPay: an unopened link is not found, and can still be paid', async () => {
    const shop = await openShop('vnpay');
    const link = await shop.link();
    expect(await shop.lookUp(link)).toEqual({ state: 'notFound', code: '91' });
    await shop.simulator.pay(link.payUrl);
    expect(await shop.lookUp(link)).toMatchObject({ state: 'paid' });
  });

  test('VNPay: a refund made later names the date of the payment', async () => {
    const shop = await openShop('vnpay');
    const link = await shop.link({ createdAt: new Date(Date.now() - 600_000) });
    await shop.simulator.pay(link.payUrl);
    const misdated = { ...link, createdAt: new Date() };
    expect(await shop.refund(shop.refundOf(misdated, price))).toEqual({ state: 'failed', code: '91' });
    expect(await shop.refund(shop.refundOf(link, price))).toEqual({ state: 'refunded', code: '00/05' });
  });

  test.each(['00', '02', '05', '09'])('VNPay: an unsigned reply with status %s settles nothing', async (status) => {
    const shop = await openShop('vnpay');
    stubFetch(({ body }) => ({
      ...body,
      vnp_SecureHash: undefined,
      vnp_Amount: price * 100,
      vnp_ResponseCode: '00',
      vnp_TransactionStatus: status,
    }));
    const unknown = { state: 'unknown', code: '00 unsigned' };
    expect(await shop.lookUp(shop.attempt())).toEqual(unknown);
    expect(await shop.refund(shop.refundOf(shop.attempt(), price))).toEqual(unknown);
  });

  test('MoMo: an IPN signed over the fields of a request is forged', async () => {
    const shop = await openShop('momo');
    const ipn = JSON.parse(shop.simulator.buildIpn((await shop.paidLink()).txnRef).body);
    const keys = { accessKey: String(shop.account.accessKey), secretKey: String(shop.account.secretKey) };
    const body = JSON.stringify({ ...ipn, signature: sign(keys, 'create', ipn) });
    expect(shop.provider.readIpn(shop.merchant.credentials, { query: '', body })).toEqual({ kind: 'forged' });
  });

  test('MoMo: a refusal sent as HTTP 400 is read', async () => {
    const shop = await openShop('momo');
    shop.merchant.credentials = { ...shop.account, secretKey: 'wrong' };
    expect(await shop.charge(shop.attempt())).toEqual({ state: 'failed', code: '20' });
  });

  test("MoMo: only a refund's own entry decides it, wherever that is listed", async () => {
    const shop = await openShop('momo');
    const refund = shop.refundOf(shop.attempt(), 25_000);
    stubFetch(({ url }) => ({
      resultCode: 0,
      refundTrans: url.endsWith('/refund/query')
        ? [{ orderId: 'ANOTHER', resultCode: 0, amount: 25_000 }]
        : [{ orderId: refund.refundRef, resultCode: 1080, amount: 25_000 }],
    }));
    expect(await shop.lookUpRefund(refund)).toEqual({ state: 'failed', code: '1080' });
  });

  test('payOS: a refusal sent as HTTP 200 is no link', async () => {
    const shop = await openShop('payos');
    shop.merchant.credentials = { ...shop.account, checksumKey: 'wrong' };
    expect(await shop.provider.link.create(shop.merchant, shop.attempt())).toEqual({ state: 'failed', code: '20' });
  });

  test('payOS: the unsigned envelope cannot turn a webhook into a success', async () => {
    const shop = await openShop('payos');
    const webhook = JSON.parse(shop.simulator.buildIpn((await shop.link()).txnRef, { success: false }).body);
    const body = JSON.stringify({ ...webhook, code: '00', success: true });
    const notice = shop.provider.readIpn(shop.merchant.credentials, { query: '', body });
    expect(notice).toMatchObject({ report: { state: 'unknown' } });
  });
});

test.each([
  ['vnpay', ['00', '02', '01', '04', '97', '99']],
  ['momo', [204, 204, 204, 204, 400, 500]],
  ['zalopay', [1, 1, 2, 2, -1, 0]],
  ['payos', [200, 200, 200, 200, 400, 500]],
] as const)('%s is answered in its own terms', async (name, expected) => {
  const { provider } = await openShop(name);
  const outcomes = ['recorded', 'repeated', 'unknownReference', 'wrongAmount', 'forged', 'error'] as const;
  const answers = outcomes.map(provider.answerIpn).map(({ status, body }) => {
    const json = JSON.parse(body || '{}');
    return json.RspCode ?? json.return_code ?? status;
  });
  expect(answers).toEqual(expected);
});
