import { describe, expect, test } from 'vitest';
import { linked, paidByLink, RELEASED, refund, resolve, useStillServer } from './scene.ts';

const server = useStillServer();
const ASSET = 'receivable:MOMO';
const FEE = { feePercent: 1 };
const SALE = { cash: 100_000, sales: -100_000 };

/** Each leaves 100,000 đ owed at MoMo, less a fee of 1,000 đ. `rest` is what else is in the books. */
const OWING = {
  async PAID_AFTER_FAILED() {
    const sale = await linked(server, 'MOMO', FEE);
    await server.simulator.decline(sale.payment.payUrl);
    await server.simulator.pay(sale.payment.payUrl, { force: true });
    return { ...sale, rest: {} };
  },
  async OVERPAID() {
    const sale = await linked(server, 'MOMO', FEE);
    await sale.shop.pay(sale.order, 'CASH', { replacesPaymentId: sale.payment.id });
    await server.simulator.pay(sale.payment.payUrl);
    return { ...sale, rest: SALE };
  },
};

describe.each(Object.keys(OWING))('%s', (kind) => {
  test.each([
    ['REFUND', { [ASSET]: -1000, fees: 1000 }],
    ['ACCEPT', { [ASSET]: 99_000, fees: 1000, 'other-income': -100_000 }],
    ['DISMISS', {}],
  ])('is resolved by %s, once', async (resolution, balances) => {
    const { shop, payment, rest } = await OWING[kind]();
    const [open] = await shop.discrepancies(true);
    expect(open).toMatchObject({ kind, amount: 100_000, payment: { id: payment.id } });
    const answers = await Promise.all([1, 2].map(() => resolve(shop, open, resolution)));
    expect(answers.map(({ error }) => error?.code).sort()).toEqual(['WRONG_STATE', undefined]);
    expect(await shop.discrepancies()).toMatchObject([{ resolution }]);
    expect(await shop.balances()).toEqual({ ...rest, ...balances });
    expect(server.simulator.transaction(payment.txnRef).refunded).toBe(resolution === 'REFUND' ? 100_000 : 0);
  });
});

test.each([
  ['REFUND', { inCash: true }, { [ASSET]: 100_000, cash: -100_000 }],
  ['REFUND', {}, {}],
  ['ACCEPT', {}, { [ASSET]: 100_000, 'other-income': -100_000 }],
  ['DISMISS', {}, {}],
])(
  'UNKNOWN_REFERENCE is resolved by %s %j, and a repeat of its IPN does not reopen it',
  async (resolution, fields, balances) => {
    const { shop, payment } = await linked(server, 'MOMO');
    await server.simulator.sendIpn(payment.payUrl, { txnRef: 'OTHER' });
    const [open] = await shop.discrepancies();
    expect((await resolve(shop, open, resolution, fields)).discrepancy).toMatchObject({ resolution });
    await server.simulator.sendIpn(payment.payUrl, { txnRef: 'OTHER' });
    expect(await shop.balances()).toEqual(balances);
  },
);

test('a short amount can be refunded only when no more can come', async () => {
  const { shop, payment, state } = await linked(server, 'PAYOS');
  await server.simulator.pay(payment.payUrl, { amount: 60_000 });
  const [short] = await shop.discrepancies();
  expect(await resolve(shop, short, 'REFUND')).toBeRefused('PAYMENT_IN_PROGRESS');
  await shop.do('cancelPayment', { paymentId: payment.id });
  expect(await state()).toEqual(RELEASED);
  expect((await resolve(shop, short, 'REFUND')).refunds).toMatchObject([{ amount: 60_000, byHand: true }]);
  expect(await shop.balances()).toEqual({});
});

test.each([
  ['ACCEPT', { losses: 100_000 }],
  ['DISMISS', { [ASSET]: 99_000, fees: 1000 }],
])('FAILED_AFTER_PAID is resolved by %s, with its evidence and on the record', async (resolution, balances) => {
  const { shop, payment } = await paidByLink(server, 'MOMO', FEE);
  const { body } = server.simulator.buildIpn(payment.payUrl, { success: false });
  await fetch((await server.app.accounts.ofStore(shop.storeId))[0].merchant.ipnUrl, { method: 'POST', body });
  const [open] = await shop.discrepancies();
  for (const wrong of ['REFUND', 'SETTLED'])
    expect(await resolve(shop, open, wrong)).toBeRefused('INVALID_INPUT', 'resolution');
  await resolve(shop, open, resolution);
  expect(await shop.balances()).toEqual({ sales: -100_000, ...balances });
  const { nodes } = await shop.query('{ discrepancies { nodes { reason resolvedBy { device } ipns { body } } } }');
  expect(nodes).toEqual([
    { reason: 'Đã kiểm tra', resolvedBy: { device: expect.any(String) }, ipns: expect.arrayContaining([{ body }]) },
  ]);
});

test.each([
  ['REFUND', { [ASSET]: -1000 }],
  ['ACCEPT', { [ASSET]: 99_000, 'other-income': -100_000 }],
  ['DISMISS', { [ASSET]: -1000 }],
])(
  'REFUND_FAILED is resolved by %s, which also closes the other entry about that money',
  async (resolution, balances) => {
    const { shop, account, order } = await OWING.OVERPAID();
    server.simulator.next(account, 'refund', { effect: 'decline' });
    expect((await refund(shop, order, { amount: 100_000 })).refunds).toMatchObject([
      { method: 'MOMO', status: 'FAILED' },
    ]);
    const [, failed] = await shop.discrepancies();
    await resolve(shop, failed, resolution);
    expect(await shop.discrepancies()).toMatchObject([
      { kind: 'OVERPAID', resolution: 'SETTLED' },
      { kind: 'REFUND_FAILED', resolution },
    ]);
    expect(await shop.balances()).toEqual({ ...SALE, fees: 1000, ...balances });
  },
);

test('the ledger lists entries by order, payment and day, a page at a time, for a manager only', async () => {
  const { shop, order, payment } = await OWING.OVERPAID();
  await shop.pay(await shop.checkedOut([5000]));
  const list = (filter, tablet = shop) =>
    tablet.query(`{ ledgerEntries(${filter}) { nodes { id kind day } pageInfo { endCursor } } }`);
  const kinds = async (filter) => (await list(filter)).nodes.map(({ kind }) => kind).join(' ');
  expect(await kinds(`paymentId: "${payment.id}"`)).toBe('PAYMENT PAYMENT FEE FEE');
  expect(await kinds(`orderId: "${order.id}"`)).toBe('PAYMENT PAYMENT SALE SALE PAYMENT PAYMENT FEE FEE');
  expect(await kinds('day: "2020-01-01"')).toBe('');

  const first = await list('first: 5');
  const rest = await list(`after: "${first.pageInfo.endCursor}"`);
  expect([...first.nodes, ...rest.nodes]).toEqual((await list(`day: "${first.nodes[0].day}"`)).nodes);
  expect(rest.nodes).toHaveLength(7);
  await expect(list('first: 1', await shop.tablet())).rejects.toMatchObject({ code: 'FORBIDDEN' });
});
