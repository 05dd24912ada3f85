import { randomUUID } from 'node:crypto';
import { describe, expect, test, vi } from 'vitest';
import { audit } from '../../src/reports/audit.ts';
import { chot } from '../support/process.ts';
import { linked, refund, useStillServer } from './scene.ts';

const server = useStillServer({ audited: false });

/** A closed shift with a sale, an open link, and an owed payment that is partly refunded. Returns their ids. */
async function aDay() {
  const { shop, product, order, payment } = await linked(server, 'MOMO');
  const { shift } = await shop.do('openShift', { openingFloat: 0 });
  const sold = await shop.checkedOut([50_000]);
  const { payment: owing } = await shop.pay(sold, 'MOMO');
  const { payment: cash } = await shop.pay(sold, 'CASH', { replacesPaymentId: owing.id });
  await server.simulator.pay(owing.payUrl);
  const { refunds } = await refund(shop, sold, { amount: 10_000 });
  await shop.do('closeShift', { shiftId: shift.id, counted: 50_000 });
  const rows = { product, order, payment, shift, sold, owing, cash, refund: refunds[0] };
  const ids = Object.fromEntries(Object.entries(rows).map(([name, { id }]) => [name, id]));
  return { ...ids, store: shop.storeId, posting: randomUUID() };
}

/** `:name` stands for that id. */
const run = (sql, ids) => server.sql(sql.replace(/:(\w+)/g, (_, name) => `'${ids[name]}'`));
const entry = (account, amount, shift = 'NULL') =>
  `(gen_random_uuid(), :store, :posting, 'PAYMENT', '${account}', ${amount}, ${shift}, '2027-01-01', now())`;
const posting = (...entries) =>
  `INSERT INTO "LedgerEntry" ("id", "storeId", "postingId", "kind", "account", "amount", "shiftId", "day", "at") VALUES ${entries}`;

test('the database itself refuses to rewrite history', async () => {
  const ids = await aDay();
  const refusals = [
    ['UPDATE "LedgerEntry" SET "amount" = 1', 'append only'],
    ['DELETE FROM "LedgerEntry"', 'append only'],
    ['TRUNCATE "LedgerEntry"', 'append only'],
    [posting(entry('cash', 2), entry('sales', -1)), 'must balance'],
    [`UPDATE "Payment" SET "status" = 'FAILED', "applied" = 0 WHERE "id" = :cash`, 'one way'],
    [`UPDATE "Payment" SET "status" = 'UNKNOWN', "settledAt" = NULL WHERE "id" = :owing`, 'one way'],
    [`UPDATE "Payment" SET "status" = 'PAID', "settledAt" = now() WHERE "id" = :payment`, 'paid_in_full'],
    ['UPDATE "Payment" SET "amount" = 1 WHERE "id" = :payment', 'one way'],
    ['DELETE FROM "Payment" WHERE "id" = :payment', 'never deleted'],
    [`UPDATE "Refund" SET "status" = 'FAILED' WHERE "id" = :refund`, 'one way'],
    [`UPDATE "SaleOrder" SET "status" = 'CANCELLED' WHERE "id" = :sold`, 'keeps its status'],
  ];
  for (const [sql, message] of refusals) await expect(run(sql, ids), sql).rejects.toThrow(message);
});

test('chot audit exits 0 on sound books, and 1 with the rows at fault', async () => {
  const ids = await aDay();
  expect(await chot(['audit'], server.env)).toMatchObject({ code: 0, stdout: 'The audit is clean.\n' });
  await run('UPDATE "Payment" SET "fee" = 1 WHERE "id" = :cash', ids);
  expect(await chot(['audit'], server.env)).toMatchObject({ code: 1, stdout: expect.stringContaining(ids.cash) });
});

describe('the audit', () => {
  const unguarded = (sql) =>
    `ALTER TABLE "LedgerEntry" DISABLE TRIGGER balanced; ${sql}; ALTER TABLE "LedgerEntry" ENABLE TRIGGER balanced`;
  const CORRUPTIONS = [
    ['one line of history', 'sold', 'DELETE FROM "OrderEvent" WHERE "orderId" = :sold AND "version" = 2'],
    ['lines and VAT sum', 'order', 'UPDATE "SaleOrder" SET "total" = 1 WHERE "id" = :order'],
    [
      'has its stock held',
      'payment',
      `UPDATE "SaleOrder" SET "status" = 'DRAFT', "holdStatus" = 'RELEASED' WHERE "id" = :order`,
    ],
    ['never more than its total', 'sold', 'UPDATE "Payment" SET "applied" = 1 WHERE "id" = :owing'],
    ['sum of its movements', 'product', 'UPDATE "Stock" SET "available" = 1000 WHERE "id" = :product'],
    ['held stock is', 'product', `UPDATE "SaleOrder" SET "heldStock" = '{}' WHERE "id" = :order`],
    ['is being looked up', 'payment', 'UPDATE "Payment" SET "lookupAt" = NULL WHERE "id" = :payment'],
    ['not left open', 'payment', 'UPDATE "Payment" SET "received" = "amount" WHERE "id" = :payment'],
    ['Every posting balances', 'posting', unguarded(posting(entry('cash', 1)))],
    ["each payment's money", 'owing', 'UPDATE "Payment" SET "cleared" = 1 WHERE "id" = :owing'],
    ["each order's sale", 'sold', 'UPDATE "SaleOrder" SET "writtenOff" = 1 WHERE "id" = :sold'],
    ['has an open discrepancy', 'owing', 'DELETE FROM "Discrepancy" WHERE "paymentId" = :owing'],
    ['unknown references', 'store', posting(entry('cash', 1), entry('owed', -1))],
    ['closed shift', 'shift', posting(entry('cash', 1, ':shift'), entry('sales', -1))],
  ];

  test.each(CORRUPTIONS)('finds a breach of "%s"', async (words, culprit, sql) => {
    const ids = await aDay();
    const named = async () => (await audit(server.app.db)).find(({ rule }) => rule.includes(words))?.ids ?? [];
    expect(await named()).not.toContain(ids[culprit]);
    await run(sql, ids);
    expect(await named()).toContain(ids[culprit]);
  });

  test('has no check that is not shown to fail here', async () => {
    const checks = vi.fn();
    await audit(server.app.db, checks);
    expect(checks).toHaveBeenCalledTimes(CORRUPTIONS.length);
  });
});
