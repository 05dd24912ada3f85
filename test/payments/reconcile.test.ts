import { describe, expect, test } from 'vitest';
import { reconcile } from '../../src/payments/reconcile.ts';
import { readStatement } from '../../src/payments/statement.ts';
import { chot } from '../support/process.ts';
import { linked, MINUTE, paidByLink, refund, resolve, SOLD, skip, soldThrough, useStillServer } from './scene.ts';

const server = useStillServer();
const ASSET = 'receivable:MOMO';

async function sell(shop) {
  const { payment } = await shop.pay(await shop.checkedOut([100_000]), 'MOMO');
  await server.simulator.pay(payment.payUrl);
  return payment.txnRef;
}

const today = () => new Date().toLocaleDateString('sv', { timeZone: 'Asia/Ho_Chi_Minh' });

async function compare({ accountId }, rows, period = { from: today() }) {
  const statement = readStatement(['Reference,Amount,Fee', ...rows].join('\n'), {});
  return reconcile(server.app, await server.app.accounts.byId(accountId), statement, period);
}

test('chot reconcile lists what is missing on either side, other amounts and other fees; twice adds nothing', async () => {
  const { shop, account, payment } = await paidByLink(server, 'MOMO', { feePercent: 1.1 });
  const [amount, fee, absent] = [await sell(shop), await sell(shop), await sell(shop)];
  const csv = `Đối soát MoMo\n\nMã đối tác;Tiền;Phí;Kết quả
    ${payment.txnRef};100.000;1.100;OK\n${amount};90.000;990;OK\n${fee};100.000;2.000;OK\nLA1;70.000;770;OK\nLA2;5.000;0;Lỗi`;
  const columns = [
    '--ref-column',
    'Mã đối tác',
    '--amount-column',
    'Tiền',
    '--status-column',
    'Kết quả',
    '--paid-status',
    'OK',
  ];
  const run = (...more) =>
    chot(['reconcile', '-', '--account', account.accountId, ...columns, ...more], server.env, csv);
  const balances = await shop.balances();

  const first = await run('--json');
  expect(first.code).toBe(2);
  expect(JSON.parse(first.stdout)).toMatchObject({
    matched: 1,
    skipped: 1,
    differences: [
      { kind: 'STATEMENT_AMOUNT', txnRef: amount, ours: 100_000, theirs: 90_000, isNew: true },
      { kind: 'STATEMENT_FEE', txnRef: fee, ours: 1100, theirs: 2000, isNew: true },
      { kind: 'MISSING_IN_BOOKS', txnRef: 'LA1', ours: 0, theirs: 70_000, isNew: true },
      { kind: 'MISSING_IN_STATEMENT', txnRef: absent, ours: 100_000, theirs: 0, isNew: true },
    ],
  });
  const recorded = await shop.discrepancies();
  expect(recorded).toHaveLength(4);
  expect((await run()).stdout).toContain('1 matched, 4 differ (0 new)');
  expect(await shop.discrepancies()).toEqual(recorded);
  expect(await shop.balances()).toEqual(balances);
});

describe.each([
  ['STATEMENT_FEE', '100000,1500', { [ASSET]: 98_500, fees: 1500 }],
  ['STATEMENT_AMOUNT', '90000,900', { [ASSET]: 89_100, fees: 900, losses: 10_000 }],
  ['STATEMENT_AMOUNT', '110000,1100', { [ASSET]: 108_900, fees: 1100, owed: -10_000 }],
  ['MISSING_IN_STATEMENT', '', { losses: 100_000 }],
])('%s (%s)', (kind, figures, accepted) => {
  test.each([
    ['ACCEPT', accepted],
    ['DISMISS', { [ASSET]: 99_000, fees: 1000 }],
  ])('is resolved by %s, and the same statement does not raise it again', async (resolution, balances) => {
    const { shop, account, payment } = await paidByLink(server, 'MOMO', { feePercent: 1 });
    const rows = figures ? [`${payment.txnRef},${figures}`] : [];
    await compare(account, rows);
    const [open] = await shop.discrepancies();
    expect((await resolve(shop, open, resolution)).discrepancy).toMatchObject({ kind, resolution });
    expect(await shop.balances()).toEqual({ sales: -100_000, ...balances });
    expect((await compare(account, rows)).differences.filter(({ isNew }) => isNew)).toEqual([]);
  });
});

test.each(['ACCEPT', 'its IPN'])('an open payment that a statement shows as paid is settled by %s', async (way) => {
  const { shop, account, payment, state } = await linked(server, 'MOMO');
  await compare(account, [`${payment.txnRef},100000,0`]);
  const [open] = await shop.discrepancies();
  await (way === 'ACCEPT' ? resolve(shop, open, way) : server.simulator.pay(payment.payUrl));
  expect(await state()).toEqual(SOLD);
  expect(await shop.discrepancies()).toMatchObject([
    { kind: 'MISSING_IN_BOOKS', resolution: way === 'ACCEPT' ? way : 'SETTLED' },
  ]);
  expect(await shop.balances()).toEqual(soldThrough('MOMO'));
});

test.each(['IPN first', 'ACCEPT first'])("money under a stranger's reference is booked once: %s", async (sequence) => {
  const { shop, account, payment } = await linked(server, 'MOMO');
  await compare(account, ['LA1,100000,0']);
  const [missing] = await shop.discrepancies();
  const steps = [
    () => server.simulator.sendIpn(payment.payUrl, { txnRef: 'LA1' }),
    () => resolve(shop, missing, 'ACCEPT'),
  ];
  for (const step of sequence === 'IPN first' ? steps : steps.reverse()) await step();
  expect(await shop.balances()).toEqual({ [ASSET]: 100_000, owed: -100_000 });
  expect(await compare(account, ['LA1,100000,0'])).toMatchObject({ matched: 1, differences: [] });
});

test.each(['the report', 'the statement'])(
  'owed money that never came leaves the books once, deciding %s first',
  async (first) => {
    const { shop, account, payment } = await linked(server, 'MOMO', { feePercent: 1 });
    await server.simulator.decline(payment.payUrl);
    await server.simulator.sendIpn(payment.payUrl, { success: true });
    await compare(account, []);
    const [late, missing] = await shop.discrepancies();
    const steps = [() => resolve(shop, late, 'DISMISS'), () => resolve(shop, missing, 'ACCEPT')];
    for (const step of first === 'the report' ? steps : steps.reverse()) expect((await step()).error).toBeNull();
    expect(await shop.balances()).toEqual({});
  },
);

test("a payment heard of after midnight does not make the next day's payments missing", async () => {
  skip(Date.parse(`${today()}T23:58:00+07:00`) + 24 * 60 * MINUTE - Date.now());
  const day = today();
  const { shop, account, payment } = await linked(server, 'MOMO');
  const earlier = await sell(shop);
  await server.simulator.pay(payment.payUrl, { ipn: 'drop' });
  await server.lookUp(payment, { afterMs: 5 * MINUTE });
  await sell(shop);
  const result = await compare(account, [`${earlier},100000,0`, `${payment.txnRef},100000,0`], {});
  expect(result).toMatchObject({ from: day, to: day, matched: 2, differences: [] });
});

test('a failed refund that did go through counts as refunded, and hides no later loss', async () => {
  const { shop, account, order, payment } = await paidByLink(server, 'MOMO');
  server.simulator.next(account, 'refund', { effect: 'decline' });
  await refund(shop, order, { amount: 30_000 });
  await resolve(shop, (await shop.discrepancies(true))[0], 'DISMISS');
  const { takings } = await shop.query('{ salesReport { takings { received refunded } } }');
  expect(takings).toEqual([{ received: 100_000, refunded: 30_000 }]);
  expect(await shop.order(order.id)).toMatchObject({ refunded: 30_000, owed: 0 });
  expect(server.simulator.calls(account).refund).toBe(1);

  await compare(account, [`${payment.txnRef},90000,0`]);
  await resolve(shop, (await shop.discrepancies(true))[0], 'ACCEPT');
  expect(await shop.balances()).toEqual({ [ASSET]: 60_000, sales: -100_000, refunds: 30_000, losses: 10_000 });
});

test("a shared merchant's statement raises nothing about another store's payments", async () => {
  const { account, payment } = await paidByLink(server, 'MOMO');
  const branch = await server.shop();
  const { accountId, ipnUrl, ...credentials } = account;
  const shared = await branch.connect('MOMO', credentials);
  expect(await compare(shared, [`${payment.txnRef},100000,0`, 'NOBODYS,5000,0'])).toMatchObject({
    skipped: 1,
    differences: [{ kind: 'MISSING_IN_BOOKS', txnRef: 'NOBODYS' }],
  });
});

test.each(['MISSING_IN_STATEMENT', 'STATEMENT_AMOUNT'])('%s is settled by a statement that agrees', async (kind) => {
  const { shop, account, payment } = await paidByLink(server, 'MOMO');
  await compare(account, kind === 'STATEMENT_AMOUNT' ? [`${payment.txnRef},60000,0`] : []);
  expect(await compare(account, [`${payment.txnRef},100000,0`])).toMatchObject({ matched: 1 });
  expect(await shop.discrepancies()).toMatchObject([{ kind, resolution: 'SETTLED' }]);
});

test('a loss is made good when a later statement has the money', async () => {
  const { shop, account, payment } = await paidByLink(server, 'MOMO', { feePercent: 1 });
  for (const rows of [[], [`${payment.txnRef},100000,1000`]]) {
    await compare(account, rows);
    await resolve(shop, (await shop.discrepancies(true))[0], 'ACCEPT');
  }
  expect(await shop.balances()).toEqual({ [ASSET]: 99_000, fees: 1000, sales: -100_000 });
  expect(await compare(account, [`${payment.txnRef},100000,1000`])).toMatchObject({ matched: 1, differences: [] });
});

test('dismissed money is owed again when a statement has it, and money booked as lost is not refunded', async () => {
  const { shop, account, payment } = await linked(server, 'MOMO');
  const decide = async (resolution) => resolve(shop, (await shop.discrepancies(true)).at(-1), resolution);
  await server.simulator.decline(payment.payUrl);
  await server.simulator.pay(payment.payUrl, { force: true });
  await decide('DISMISS');
  await compare(account, [`${payment.txnRef},100000,0`]);
  await decide('ACCEPT');
  expect(await shop.balances()).toEqual({ [ASSET]: 100_000, owed: -100_000 });

  await compare(account, [`${payment.txnRef},60000,0`]);
  await decide('ACCEPT');
  expect((await decide('REFUND')).refunds).toMatchObject([{ amount: 60_000, status: 'REFUNDED' }]);
  expect(await shop.balances()).toEqual({});
});

test('a loss takes nothing from a refund that failed, nor from money that came after the statement', async () => {
  const { shop, account, order, payment } = await paidByLink(server, 'MOMO');
  const decide = async (resolution) => resolve(shop, (await shop.discrepancies(true))[0], resolution);
  await compare(account, [`${payment.txnRef},90000,0`]);
  await decide('ACCEPT');
  server.simulator.next(account, 'refund', { effect: 'decline' });
  await refund(shop, order, { amount: 30_000 });
  expect((await decide('REFUND')).refunds).toMatchObject([{ amount: 30_000, status: 'REFUNDED' }]);

  const twice = await paidByLink(server, 'PAYOS');
  await compare(twice.account, [`${twice.payment.txnRef},90000,0`]);
  await server.simulator.pay(twice.payment.payUrl, { amount: 100_000, force: true });
  await resolve(twice.shop, (await twice.shop.discrepancies(true))[0], 'ACCEPT');
  expect(await twice.shop.balances()).toMatchObject({ losses: 10_000, owed: -100_000 });
});

test("a stranger's money is booked at a statement's lower figure once its notification is dismissed", async () => {
  const { shop, account, payment } = await linked(server, 'MOMO');
  await server.simulator.sendIpn(payment.payUrl, { txnRef: 'LA1' });
  await compare(account, ['LA1,60000,0']);
  const [notified, stated] = await shop.discrepancies();
  expect(await resolve(shop, stated, 'ACCEPT')).toBeRefused('WRONG_STATE');
  await resolve(shop, notified, 'DISMISS');
  expect(await compare(account, ['LA1,100000,0'])).toMatchObject({ matched: 0 });
  await resolve(shop, stated, 'ACCEPT');
  expect(await shop.balances()).toEqual({ [ASSET]: 60_000, owed: -60_000 });
});

test("money that comes a day late does not make that day's payments missing", async () => {
  const { shop, account, payment } = await linked(server, 'MOMO');
  await server.simulator.decline(payment.payUrl);
  await sell(shop);
  skip(24 * 60 * MINUTE);
  await server.simulator.sendIpn(payment.payUrl, { success: true });
  const rows = [payment.txnRef, await sell(shop)].map((txnRef) => `${txnRef},100000,0`);
  expect(await compare(account, rows, {})).toMatchObject({ from: today(), matched: 2, differences: [] });
});
