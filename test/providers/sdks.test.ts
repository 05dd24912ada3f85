import { PayOS } from '@payos/node';
import { describe, expect, test } from 'vitest';
import { ignoreLogger, type QueryDr, type Refund, type ReturnQueryFromVNPay, VNPay } from 'vnpay';
import { price, type Shop, stubFetch, useShops } from './shop.ts';

// Other people's code judges both the adapters and the simulator, which could otherwise share a misreading.
const openShop = useShops();

describe('the vnpay package', () => {
  function sdkFor({ account, simulator }: Shop): VNPay {
    return new VNPay({
      tmnCode: String(account.tmnCode),
      secureSecret: String(account.hashSecret),
      vnpayHost: simulator.url,
      queryDrAndRefundHost: simulator.url,
      loggerFn: ignoreLogger,
    });
  }

  test('builds the same link', async () => {
    const shop = await openShop('vnpay');
    const link = await shop.link({ createdAt: new Date('2026-01-04T17:30:00Z') });
    const theirs = sdkFor(shop).buildPaymentUrl({
      vnp_Amount: price,
      vnp_IpAddr: '127.0.0.1',
      vnp_TxnRef: link.txnRef,
      vnp_OrderInfo: `Thanh toan ${link.txnRef}`,
      vnp_ReturnUrl: link.returnUrl,
      vnp_CreateDate: 20260105003000,
      vnp_ExpireDate: 20260105004500,
    });
    expect(link.payUrl).toBe(theirs);
  });

  test.each([
    [{}, { isVerified: true, isSuccess: true, vnp_Amount: price }, { report: { state: 'transfer', amount: price } }],
    [{ success: false }, { isVerified: true, isSuccess: false }, { report: { state: 'failed' } }],
    [{ badSignature: true }, { isVerified: false }, { kind: 'forged' }],
  ])('reads an IPN with %j as we do', async (claim, theirs, ours) => {
    const shop = await openShop('vnpay');
    const ipn = shop.simulator.buildIpn((await shop.link()).payUrl, claim);
    const query = Object.fromEntries(new URLSearchParams(ipn.query)) as ReturnQueryFromVNPay;
    expect(sdkFor(shop).verifyIpnCall(query)).toMatchObject(theirs);
    expect(shop.provider.readIpn(shop.merchant.credentials, ipn)).toMatchObject(ours);
  });

  // Only requests are compared here: the package hashes a refund's reply after dividing its amount by 100.
  test('signs a query and a refund as we do', async () => {
    const shop = await openShop('vnpay');
    const calls = stubFetch(() => ({ vnp_ResponseCode: '99' }));
    await shop.lookUp(shop.attempt());
    await shop.refund(shop.refundOf(shop.attempt(), 25_000));
    const [query, refund] = calls.map(({ body }) => ({ ...body, vnp_SecureHash: undefined }));
    await sdkFor(shop).queryDr(query as unknown as QueryDr);
    await sdkFor(shop).refund({ ...refund, vnp_Amount: 25_000 } as unknown as Refund);
    expect(calls.slice(2)).toEqual(calls.slice(0, 2));
  });

  test("verifies the simulator's answer to a query", async () => {
    const shop = await openShop('vnpay');
    const link = await shop.link();
    await shop.simulator.pay(link.payUrl);
    const date = Number(new URL(link.payUrl).searchParams.get('vnp_CreateDate'));
    const answer = await sdkFor(shop).queryDr({
      vnp_RequestId: 'Q1',
      vnp_TxnRef: link.txnRef,
      vnp_TransactionNo: 0,
      vnp_TransactionDate: date,
      vnp_CreateDate: date,
      vnp_IpAddr: '127.0.0.1',
      vnp_OrderInfo: 'Truy van',
    });
    // The package also calls an unsigned reply verified, so the hash must be seen to be there.
    expect(answer).toMatchObject({ isVerified: true, vnp_TransactionStatus: '00' });
    expect(answer.vnp_SecureHash).toMatch(/^[0-9a-f]{128}$/);
  });
});

describe('the @payos/node package', () => {
  function sdkFor({ account, simulator }: Shop): PayOS {
    return new PayOS({
      clientId: String(account.clientId),
      apiKey: String(account.apiKey),
      checksumKey: String(account.checksumKey),
      baseURL: simulator.url,
      maxRetries: 0,
      logLevel: 'off',
    });
  }

  test('signs a new link as we do', async () => {
    const shop = await openShop('payos');
    const calls = stubFetch(() => ({}));
    await shop.provider.link.create(shop.merchant, shop.attempt());
    const sdk = sdkFor(shop);
    const request = calls[0]?.body as unknown as Parameters<typeof sdk.paymentRequests.create>[0];
    expect(request.signature).toBe(await sdk.crypto.createSignatureOfPaymentRequest(request, sdk.checksumKey));
  });

  test('creates, reads and cancels at the simulator, and sees what we see', async () => {
    const shop = await openShop('payos');
    const sdk = sdkFor(shop);
    const attempt = shop.attempt();
    const { returnUrl } = attempt;
    const orderCode = Number(attempt.txnRef);
    const request = { orderCode, amount: price, description: 'Cà phê &', returnUrl, cancelUrl: returnUrl };
    const link = await sdk.paymentRequests.create(request);
    await shop.simulator.pay(link.checkoutUrl, { amount: 5_000 });
    await shop.simulator.pay(link.checkoutUrl, { amount: 6_000 });
    expect(await sdk.paymentRequests.get(link.paymentLinkId)).toMatchObject({
      status: 'UNDERPAID',
      amountPaid: 11_000,
    });
    expect(await sdk.paymentRequests.cancel(orderCode)).toMatchObject({ status: 'CANCELLED' });
    expect(await shop.lookUp(attempt)).toMatchObject({ state: 'failed', total: 11_000 });
  });

  test('accepts and refuses the same webhooks', async () => {
    const shop = await openShop('payos');
    const { txnRef } = await shop.paidLink();
    const verify = (badSignature: boolean): Promise<unknown> =>
      sdkFor(shop).webhooks.verify(JSON.parse(shop.simulator.buildIpn(txnRef, { badSignature }).body));
    expect(await verify(false)).toMatchObject({ orderCode: Number(txnRef), amount: price });
    await expect(verify(true)).rejects.toThrow();
    await shop.simulator.sendIpn(txnRef, { badSignature: true });
    expect(shop.notices).toMatchObject([{ kind: 'verified' }, { kind: 'forged' }]);
  });

  test('registers an address, whose sample we read as a probe', async () => {
    const shop = await openShop('payos');
    await sdkFor(shop).webhooks.confirm(shop.merchant.ipnUrl);
    expect(shop.notices).toEqual([{ kind: 'probe' }]);
  });
});
