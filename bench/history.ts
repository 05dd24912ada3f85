// Fills a store with past sales, by copying one real sale's rows under new ids and earlier times.
import pg from 'pg';

const BATCH = 20_000;
const SALES_PER_DAY = 2750;

/** For copy `n`: a time-ordered id like the server's own, the same in every table that has the original. */
const idFor = (column) =>
  `(lpad(to_hex((extract(epoch FROM c.at) * 1000)::bigint), 12, '0') || '7' || substr(md5(n::text || ${column}::text), 1, 3) || '8' || substr(md5(${column}::text || n::text), 1, 15))::uuid`;
const DAY = "to_char(c.at + interval '3 hours', 'YYYY-MM-DD')";

const COPIES = {
  SaleOrder: {
    where: '"id" = $1',
    id: idFor('r."id"'),
    createdAt: 'c.at',
    closedAt: 'c.at',
    openedDay: DAY,
    closedDay: DAY,
    number: `n % ${SALES_PER_DAY} + 1`,
  },
  OrderEvent: { where: '"orderId" = $1', orderId: idFor('r."orderId"'), at: 'c.at' },
  Payment: {
    where: '"orderId" = $1',
    id: idFor('r."id"'),
    orderId: idFor('r."orderId"'),
    txnRef: `upper(replace(${idFor('r."id"')}::text, '-', ''))`,
    createdAt: 'c.at',
    settledAt: 'c.at',
  },
  LedgerEntry: {
    where: '"orderId" = $1',
    id: idFor('r."id"'),
    postingId: idFor('r."postingId"'),
    orderId: idFor('r."orderId"'),
    paymentId: idFor('r."paymentId"'),
    day: DAY,
    at: 'c.at',
  },
  StockMovement: { where: '"orderId" = $1', id: idFor('r."id"'), orderId: idFor('r."orderId"'), at: 'c.at' },
};

export async function addPastSales(store, count) {
  const client = new pg.Client(store.env.DATABASE_URL);
  await client.connect();
  await client.query("SET timezone = 'UTC'; SET jit = off; SET synchronous_commit = off");
  const now = new Date();
  const columns = {};
  for (const table of Object.keys(COPIES))
    columns[table] = (await client.query(`SELECT * FROM "${table}" LIMIT 0`)).fields.map(({ name }) => name);

  for (let done = 0; done < count; done += BATCH) {
    const original = await store.sell();
    const size = Math.min(BATCH, count - done);
    const copies = `(SELECT n, $2::timestamptz - (${count} - n) * interval '1 day' / ${SALES_PER_DAY} AS at FROM generate_series(${done}, ${done + size - 1}) n) c`;
    await client.query('BEGIN');
    for (const [table, { where, ...changed }] of Object.entries(COPIES)) {
      const values = columns[table].map((name) => changed[name] ?? `r."${name}"`);
      await client.query(
        `INSERT INTO "${table}" SELECT ${values} FROM ${copies}, (SELECT * FROM "${table}" WHERE ${where}) r ORDER BY n`,
        [original, now],
      );
    }
    await client.query(
      `UPDATE "Stock" s SET "available" = s."available" + m.available * ${size}
       FROM (SELECT "productId", sum("available") AS available FROM "StockMovement" WHERE "id" >= $1 AND "orderId" = $1 GROUP BY 1) m WHERE s."id" = m."productId"`,
      [original],
    );
    await client.query('COMMIT');
    console.error(`past sales: ${done + size} of ${count}`);
  }
  // Keys are kept for 8 days, and a sale uses 6.
  await client.query(
    `INSERT INTO "IdempotencyKey" SELECT $1, gen_random_uuid(), md5(n::text), '{}', now() FROM generate_series(1, $2) n`,
    [store.storeId, Math.min(count, SALES_PER_DAY * 8) * 6],
  );
  await client.query('VACUUM ANALYZE');
  await client
    .query('CHECKPOINT')
    .catch(() => console.error('Not a superuser, so a checkpoint may fall within the run'));
  await client.end();
}
