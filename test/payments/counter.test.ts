// What a cashier and a manager do at the till.
import { describe, expect, test } from 'vitest';
import { WALLET_CODE } from '../support/shop.ts';
import {
  checkedOut,
  linked,
  MINUTE,
  RELEASED,
  refund,
  resolve,
  SOLD,
  skip,
  soldThrough,
  useStillServer,
  WAITING,
} from './scene.ts';

const server = useStillServer();
const reason = 'Đã hỏi lại';

describe('changing one’s mind', () => {
  test.each([
    ['ZALOPAY', RELEASED],
    ['PAYOS', RELEASED],
    ['VNPAY', WAITING],
    ['MOMO', WAITING],
  ])('cancelPayment ends a %s link only if the provider can close it', async (method, ending) => {
    const { shop, payment, state } = await linked(server, method);
    expect((await shop.do('cancelPayment', { paymentId: payment.id })).payment.status).toBe(ending.payment);
    expect(await state()).toEqual(ending);
  });

  test.each(['ZALOPAY', 'PAYOS', 'VNPAY', 'MOMO'])('cancelPayment finds that a %s link was paid', async (method) => {
    const { shop, payment, state } = await linked(server, method);
    await server.simulator.pay(payment.payUrl, { ipn: 'drop' });
    expect((await shop.do('cancelPayment', { paymentId: payment.id })).payment.status).toBe('PAID');
    expect(await state()).toEqual(SOLD);
  });

  test('cash replaces a QR code, which is still looked up, and is owed if it is paid after all', async () => {
    const { shop, order, payment } = await linked(server, 'MOMO');
    const refused = await shop.try('startPayment', { orderId: order.id, method: 'CASH' });
    expect(refused).toBeRefused('PAYMENT_IN_PROGRESS');
    expect(refused.payment.id).toBe(payment.id);
    const paid = await shop.pay(order, 'CASH', { replacesPaymentId: payment.id });
    expect(paid.order).toMatchObject({ paymentState: 'PAID', payments: [{ status: 'PENDING', replaced: true }, {}] });

    await server.simulator.pay(payment.payUrl, { ipn: 'drop' });
    await server.lookUp(payment);
    expect(await shop.order(order.id)).toMatchObject({ paid: 100_000, owed: 100_000 });
    expect(await shop.discrepancies()).toMatchObject([{ kind: 'OVERPAID', amount: 100_000 }]);
  });

  test('when the replaced link is paid first, the order says paid, and does not ask for its replacement', async () => {
    const { shop, order, payment } = await linked(server, 'MOMO');
    await shop.pay(order, 'MOMO', { replacesPaymentId: payment.id });
    await server.simulator.pay(payment.payUrl);
    expect(await shop.order(order.id)).toMatchObject({ status: 'COMPLETED', paymentMessage: 'đã thanh toán' });
  });

  test('a replaced link keeps the stock and the order until it ends', async () => {
    const { shop, order, payment, state } = await linked(server, 'MOMO');
    const second = await shop.pay(order, 'MOMO', { replacesPaymentId: payment.id });
    await server.simulator.decline(second.payment.payUrl);
    expect(await state()).toEqual(WAITING);
    expect(await shop.try('reopenOrder', { orderId: order.id })).toBeRefused('PAYMENT_IN_PROGRESS');
    await server.simulator.expire(payment.payUrl);
    expect(await state()).toEqual(RELEASED);
  });

  test.each([
    ['a one-touch charge', 'MOMO', { paymentCode: WALLET_CODE }, () => {}],
    ['a link that has some money', 'PAYOS', {}, (url) => server.simulator.pay(url, { amount: 1000 })],
    ['a link with a reported debit', 'VNPAY', {}, (url) => server.simulator.sendIpn(url, { code: '07' })],
  ])('%s cannot be replaced', async (_, method, fields, then) => {
    const { shop, account, order } = await checkedOut(server, method);
    server.simulator.next(account, 'charge', { effect: 'lost' });
    const { payment } = await shop.pay(order, method, fields);
    await then(payment.payUrl);
    const input = { orderId: order.id, method: 'CASH', replacesPaymentId: payment.id };
    expect(await shop.try('startPayment', input)).toBeRefused('PAYMENT_IN_PROGRESS');
  });
});

describe('tenders', () => {
  test('four guests pay parts of one bill at once, and one who is declined pays again', async () => {
    const { shop, order, state } = await checkedOut(server, 'MOMO');
    await shop.connect('VNPAY');
    const [momo, vnpay] = await Promise.all(
      ['MOMO', 'VNPAY', 'CASH', 'EXTERNAL'].map((method) => shop.pay(order, method, { amount: 25_000 })),
    );
    expect(await shop.order(order.id)).toMatchObject({ paid: 50_000, balance: 50_000, payable: 0 });
    await Promise.all([server.simulator.decline(momo.payment.payUrl), server.simulator.pay(vnpay.payment.payUrl)]);

    expect(await shop.order(order.id)).toMatchObject({ paymentState: 'PARTLY_PAID', payable: 25_000 });
    expect(await shop.try('cancelOrder', { orderId: order.id })).toBeRefused('WRONG_STATE');
    expect(await shop.try('startPayment', { orderId: order.id, method: 'CASH', amount: 25_001 })).toBeRefused(
      'AMOUNT_TOO_HIGH',
      'amount',
    );
    await shop.pay(order);
    expect(await state()).toMatchObject({ order: 'COMPLETED', available: 0, held: 0 });
    expect(await shop.balances()).toEqual({
      cash: 50_000,
      'tender:Thẻ': 25_000,
      'receivable:VNPAY': 25_000,
      sales: -100_000,
    });
  });

  test("EXTERNAL carries one of the store's tenders, and a reference", async () => {
    const shop = await server.shop({ tenders: ['Thẻ', 'GrabFood'] });
    const order = await shop.checkedOut([80_000]);
    const { payment } = await shop.pay(order, 'EXTERNAL', { tender: 'grabfood', reference: 'GF-204' });
    expect(await shop.query(`{ payment(id: "${payment.id}") { tender reference } }`)).toEqual({
      tender: 'GrabFood',
      reference: 'GF-204',
    });
    expect(await shop.balances()).toEqual({ 'tender:GrabFood': 80_000, sales: -80_000 });
  });

  test.each([
    [500, 31_802, 198],
    [1000, 31_499, -499],
    [1000, 31_500, 500],
  ])(
    'cash rounded to %i đ takes %i đ with %i đ of rounding, and a refund returns the same notes',
    async (cashRounding, total, rounding) => {
      const shop = await server.shop({ cashRounding });
      const order = await shop.checkedOut([total]);
      const { payment } = await shop.pay(order, 'CASH', { tendered: 50_000 });
      expect(payment).toMatchObject({ amount: total, rounding, change: 50_000 - total - rounding });
      expect(await shop.balances()).toEqual({ cash: total + rounding, rounding: -rounding, sales: -total });
      expect((await refund(shop, order, { amount: total })).refunds).toMatchObject([{ amount: total, rounding }]);
      expect(await shop.balances()).toEqual({ refunds: total, sales: -total });
    },
  );

  test.each([
    [{ method: 'MOMO', amount: 999 }, 'INVALID_INPUT', 'amount'],
    [{ method: 'MOMO', paymentCode: WALLET_CODE }, 'AMOUNT_TOO_HIGH', 'amount'],
    [{ method: 'MOMO', paymentCode: 'mã ví' }, 'INVALID_INPUT', 'paymentCode'],
    [{ method: 'MOMO', tendered: 6_000_000 }, 'INVALID_INPUT', 'tendered'],
    [{ method: 'VNPAY' }, 'METHOD_UNAVAILABLE', 'method'],
    [{ method: 'CASH', amount: 0 }, 'INVALID_INPUT', 'amount'],
    [{ method: 'CASH', paymentCode: WALLET_CODE }, 'INVALID_INPUT', 'paymentCode'],
    [{ method: 'CASH', replacesPaymentId: 'none' }, 'NOT_FOUND', 'replacesPaymentId'],
    [{ method: 'EXTERNAL', tender: 'Vàng' }, 'INVALID_INPUT', 'tender'],
  ])('%j is refused before anything is held as PAYING', async (fields, code, field) => {
    const shop = await server.shop();
    await shop.connect('MOMO');
    const order = await shop.checkedOut([6_000_000]);
    expect(await shop.try('startPayment', { orderId: order.id, ...fields })).toBeRefused(code, field);
    expect(await shop.order(order.id)).toEqual(order);
  });
});

describe('a manager', () => {
  test.each([
    [true, SOLD],
    [false, RELEASED],
  ])('settles an open payment with succeeded: %s, once and on the record', async (succeeded, ending) => {
    const { shop, order, payment, state } = await linked(server, 'VNPAY');
    const input = { paymentId: payment.id, succeeded, reason };
    await expect((await shop.tablet()).try('settlePayment', input)).rejects.toMatchObject({ code: 'FORBIDDEN' });
    await shop.do('settlePayment', input);
    expect(await state()).toEqual(ending);
    expect(await shop.try('settlePayment', { ...input, succeeded: !succeeded })).toBeRefused('WRONG_STATE');
    const { history } = await shop.query(`{ order(id: "${order.id}") { history { action note by { device } } } }`);
    expect(history).toContainEqual({ action: 'settlePayment', note: reason, by: { device: expect.any(String) } });
  });

  test('is told of a payment still open after a day, and must settle it rather than dismiss it', async () => {
    const { shop, payment } = await linked(server, 'VNPAY');
    await server.simulator.pay(payment.payUrl, { ipn: 'drop' });
    server.simulator.policy = ({ txnRef }) => (txnRef === payment.txnRef ? { answer: 'error' } : undefined);
    skip(24 * 60 * MINUTE);
    await expect.poll(() => shop.discrepancies()).toMatchObject([{ kind: 'NEEDS_REVIEW' }]);
    await server.simulator.sendIpn(payment.payUrl, { code: '07' });
    const [review] = await shop.discrepancies();
    expect(review).toMatchObject({ amount: 100_000, evidence: [{ source: 'CLOCK' }, { source: 'IPN' }] });
    expect(await shop.query('{ openPayments { nodes { id } } }')).toEqual({ nodes: [{ id: payment.id }] });
    expect(await resolve(shop, review, 'DISMISS')).toBeRefused('WRONG_STATE');

    await shop.do('settlePayment', { paymentId: payment.id, succeeded: true, reason });
    await server.simulator.sendIpn(payment.payUrl);
    expect(await shop.discrepancies()).toMatchObject([{ resolution: 'SETTLED' }]);
    expect(await shop.balances()).toEqual(soldThrough('VNPAY'));
  });

  test('writes off the balance of a guest who walked out, once no payment claims it', async () => {
    const { shop, product, order } = await checkedOut(server, 'PAYOS');
    await shop.pay(order, 'CASH', { amount: 30_000 });
    const { payment } = await shop.pay(order, 'PAYOS');
    expect(await shop.try('writeOffOrder', { orderId: order.id, reason })).toBeRefused('PAYMENT_IN_PROGRESS');
    await shop.do('cancelPayment', { paymentId: payment.id });
    const stale = { orderId: order.id, expectedVersion: order.version, reason };
    expect(await shop.try('writeOffOrder', stale)).toBeRefused('ORDER_CHANGED');
    const { order: closed } = await shop.do('writeOffOrder', { orderId: order.id, reason });
    expect(closed).toMatchObject({ status: 'COMPLETED', writtenOff: 70_000, balance: 0, paymentState: 'PARTLY_PAID' });
    expect(await shop.stock(product)).toEqual({ available: 0, held: 0 });
    expect(await shop.balances()).toEqual({ cash: 30_000, 'write-offs': 70_000, sales: -100_000 });
  });

  test('corrects cash that should have been card by a reversing posting', async () => {
    const shop = await server.shop({ cashRounding: 1000 });
    const { payment } = await shop.pay(await shop.checkedOut([31_802]));
    const input = { paymentId: payment.id, method: 'EXTERNAL', tender: 'Thẻ', reason };
    expect(await shop.try('correctPayment', { ...input, method: 'MOMO' })).toBeRefused('INVALID_INPUT', 'method');
    expect((await shop.do('correctPayment', input)).payment).toMatchObject({
      method: 'EXTERNAL',
      rounding: 0,
      change: null,
    });
    expect(await shop.balances()).toEqual({ 'tender:Thẻ': 31_802, sales: -31_802 });
    expect((await shop.query('{ ledgerEntries(account: "cash") { nodes { kind debit credit memo } } }')).nodes).toEqual(
      [
        { kind: 'PAYMENT', debit: 32_000, credit: 0, memo: null },
        { kind: 'CORRECTION', debit: 0, credit: 32_000, memo: reason },
      ],
    );
  });

  test("corrects a closed shift's payment, which explains its shortage and leaves today's drawer alone", async () => {
    const shop = await server.shop();
    const { shift } = await shop.do('openShift', { openingFloat: 0 });
    const { payment } = await shop.pay(await shop.checkedOut([80_000]));
    skip(MINUTE);
    await shop.do('closeShift', { shiftId: shift.id, counted: 0 });
    await shop.do('openShift', { openingFloat: 0 });
    await shop.do('correctPayment', { paymentId: payment.id, method: 'EXTERNAL', reason });
    expect(await shop.query('{ currentShift { drawer { expected } } }')).toEqual({ drawer: { expected: 0 } });
    expect(await shop.balances()).toEqual({ 'tender:Thẻ': 80_000, sales: -80_000 });
  });
});
