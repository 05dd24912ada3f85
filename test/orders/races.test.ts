import { afterAll, beforeAll, expect, test } from 'vitest';
import { spawnServer } from '../support/process.ts';
import { times, useServer } from '../support/server.ts';

const server = useServer();
let second;
beforeAll(async () => {
  second = await spawnServer({ ...server.env, CHOT_LOG_LEVEL: 'info' });
});
afterAll(() => second.stop('SIGKILL'));

async function onBothServers() {
  const shop = await server.shop();
  return { shop, tablets: [await shop.tablet(), await shop.tablet('CASHIER', second.url)] };
}

test('two devices that open one table get one order, with what both added', async () => {
  const { shop, tablets } = await onBothServers();
  const products = [await shop.product({ name: 'Bia', price: 20_000 }), await shop.product()];
  for (let round = 0; round < 10; round++) {
    const tableId = (await shop.do('saveTable', { name: `Bàn ${round}` })).table.id;
    await Promise.all(
      tablets.map(async (tablet, index) => {
        const { order } = await tablet.do('createOrder', { tableId });
        await tablet.do('addItem', { orderId: order.id, productId: products[index].id, quantity: 2 });
      }),
    );
  }
  expect(await shop.query('{ tables { openOrders { total } } }')).toEqual(
    times(10, () => ({ openOrders: [{ total: 140_000 }] })),
  );
});

test('three keyed createOrder requests, replayed over two connections at once, make three orders', async () => {
  const { shop, tablets } = await onBothServers();
  const ids = (tablet) =>
    Promise.all(['a', 'b', 'c'].map(async (key) => (await tablet.do('createOrder', { idempotencyKey: key })).order.id));
  const [here, there] = await Promise.all(tablets.map(ids));
  expect(there).toEqual(here);
  expect((await shop.query('{ orders { nodes { number } } }')).nodes.map(({ number }) => number)).toEqual([3, 2, 1]);
});

test('one key, sent at once for two orders, changes only one', async () => {
  const { shop, tablets } = await onBothServers();
  for (let round = 0; round < 10; round++) {
    const orders = await Promise.all(times(2, () => shop.draft()));
    const answers = await Promise.all(
      tablets.map((tablet, index) =>
        tablet.try('updateOrder', { idempotencyKey: `key ${round}`, orderId: orders[index].id, note: 'Gấp' }),
      ),
    );
    expect(answers.map(({ error, order }) => `${error?.code ?? 'done'} ${order.note}`).sort()).toEqual([
      'IDEMPOTENCY_CONFLICT null',
      'done Gấp',
    ]);
  }
});

/** The input of each mutation, for an order, the other order and the other order's table. */
const MOVES = {
  createOrder: (own) => ({ tableId: own.tables[0].id, orderId: undefined }),
  addItem: (own) => ({ productId: own.productId, quantity: 1 }),
  updateOrder: (_, other) => ({ tableIds: [other.tables[0].id], discount: { percent: 10 } }),
  updateItems: (own) => ({ changes: [{ itemId: own.items[0].id, quantityChange: -2 }], reason: 'Nhầm' }),
  clearItems: () => ({ reason: 'Nhầm' }),
  mergeOrders: (_, other) => ({ sourceOrderIds: [other.id] }),
  splitOrder: (own, other) => ({
    parts: [{ tableId: other.tables[0].id, items: [{ itemId: own.items[0].id, quantity: 2 }] }],
  }),
  sendToKitchen: () => ({}),
  checkout: (own) => ({ expectedTotal: own.total }),
  reopenOrder: () => ({}),
  cancelOrder: () => ({ reason: 'Khách về' }),
};
const names = Object.keys(MOVES);

// Two mutations of different orders meet only where one of them reaches for the other's order or table.
const REACHING = ['updateOrder', 'mergeOrders', 'splitOrder'];
const pairs = names.flatMap((a, index) =>
  names
    .slice(index)
    .flatMap((b) => [[a, b, 0], ...(REACHING.includes(a) ? [[a, b, 1]] : REACHING.includes(b) ? [[b, a, 1]] : [])]),
);

test('every pair of mutations, raced from either server, ends as one of its serial orders does', async () => {
  const { shop, tablets } = await onBothServers();
  const productId = (await shop.product({ stock: 100_000 })).id;
  let tablesMade = 0;

  async function seated(quantity, checkedOut) {
    const { table } = await shop.do('saveTable', { name: `${++tablesMade}` });
    const order = await shop.draft([{ productId, quantity }], { tableId: table.id });
    if (checkedOut) await shop.checkOut(order);
    return { ...order, productId };
  }

  /** Plays the pair on two fresh orders, and describes the ending without its ids. */
  async function ending([a, b, side], play) {
    const orders = await Promise.all(
      [0, 1].map((at) => seated(3 + at, (at === side && b === 'reopenOrder') || (at === 0 && a === 'reopenOrder'))),
    );
    const send = (name, at) => async (tablet) => {
      const answer = await tablet.try(name, { orderId: orders[at].id, ...MOVES[name](orders[at], orders[1 - at]) });
      return answer.error?.code ?? answer.created ?? 'done';
    };
    const answers = await play(send(a, 0), send(b, side));
    const state = 'status version total discount { percent } items { quantity sentQuantity } tickets { readyAt }';
    const { data } = await shop.request(
      `{ ${orders.map(
        ({ id, tables }, at) => `order${at}: order(id: "${id}") { ${state} }
        table${at}: orders(tableId: "${tables[0].id}") { nodes { ${state} } }`,
      )} }`,
    );
    const at = ({ nodes }) => nodes.map((order) => JSON.stringify(order)).sort();
    return { answers, orders: [data.order0, data.order1], tables: [at(data.table0), at(data.table1)] };
  }

  const [here, there] = tablets;
  const plays = [
    async (a, b) => [await a(here), await b(here)],
    async (a, b) => [await b(here), await a(here)].reverse(),
    (a, b) => Promise.all([a(here), b(there)]),
    (a, b) => Promise.all([a(there), b(here)]),
  ];
  for (const pair of pairs) {
    const [forwards, backwards, ...raced] = await Promise.all(plays.map((play) => ending(pair, play)));
    for (const result of raced) expect([forwards, backwards], pair.join(' ')).toContainEqual(result);
  }
  const deadlocks = 'SELECT deadlocks::int FROM pg_stat_database WHERE datname = current_database()';
  expect(await server.sql(deadlocks)).toEqual([{ deadlocks: 0 }]);
}, 240_000);

test('merges in opposite directions, released together, do not deadlock', async () => {
  const { shop, tablets } = await onBothServers();
  const ids = [(await shop.draft([1000])).id, (await shop.draft([2000])).id];
  const release = await server.holding('SELECT FROM "SaleOrder" WHERE "id" = ANY ($1) FOR UPDATE', [ids]);
  const merging = tablets.map((tablet, at) =>
    tablet.try('mergeOrders', { orderId: ids[at], sourceOrderIds: [ids[1 - at]] }),
  );
  await server.untilBlocked();
  await release();
  const endings = (await Promise.all(merging)).map(({ error, order }) => `${error?.code ?? 'done'} ${order.total}`);
  expect(endings.sort()).toEqual(['WRONG_STATE 0', 'done 3000']);
});
