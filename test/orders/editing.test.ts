import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { times, useServer } from '../support/server.ts';

const server = useServer();
const table = async (shop, name, fields?) => (await shop.do('saveTable', { name, ...fields })).table;

describe('devices working at once', () => {
  test('20 adds of different products make 20 lines', async () => {
    const shop = await server.shop();
    const products = await Promise.all(times(20, (index) => shop.product({ price: 1000 * (index + 1) })));
    const { id: orderId } = await shop.draft();
    await Promise.all(products.map(({ id }) => shop.do('addItem', { orderId, productId: id, quantity: 1 })));
    expect(await shop.order(orderId)).toMatchObject({ total: 210_000, items: times(20, () => ({ quantity: 1 })) });
  });

  test('a note, a table and a discount are all stored', async () => {
    const shop = await server.shop();
    const seat = await table(shop, '10');
    const { id: orderId } = await shop.draft([100_000]);
    const changes = [{ note: 'Sinh nhật' }, { tableIds: [seat.id] }, { discount: { percent: 5 } }];
    await Promise.all(changes.map(async (change) => (await shop.tablet()).do('updateOrder', { orderId, ...change })));
    expect(await shop.order(orderId)).toMatchObject({ note: 'Sinh nhật', tables: [seat], total: 95_000 });
  });

  test('a device that has not heard of the payment is refused, and shown the paid order', async () => {
    const shop = await server.shop();
    const late = await shop.tablet();
    const order = await shop.checkedOut([100_000]);
    await shop.pay(order);
    for (const [name, input] of [
      ['startPayment', { method: 'CASH' }],
      ['addItem', { custom: { name: 'Bia', unitPrice: 1 }, quantity: 1 }],
    ]) {
      const answer = await late.try(name, { orderId: order.id, ...input });
      expect(answer).toBeRefused('WRONG_STATE');
      expect(answer.order).toMatchObject({ status: 'COMPLETED', total: 100_000, payments: [{ status: 'PAID' }] });
    }
  });
});

describe('lines', () => {
  test('merge where a person would call them the same', async () => {
    const shop = await server.shop();
    const productId = (await shop.product()).id;
    const lines = [
      ...['Hoà  tan', ' hòa TAN'.normalize('NFD'), 'bò', 'bơ', '', null].map((note) => ({ note })),
      ...[{ percent: 10 }, { percent: 10 }, { amount: 500 }, { amount: 500 }].map((discount) => ({ discount })),
    ];
    const order = await shop.draft(lines.map((line) => ({ productId, ...line })));
    expect(order.items.map(({ quantity }) => quantity)).toEqual([2, 1, 1, 2, 2, 1, 1]);
  });

  test('keep the name and price that they were added with', async () => {
    const shop = await server.shop();
    const product = await shop.product();
    const { id: orderId } = await shop.draft([product]);
    await shop.product({ sku: product.sku, name: 'Burger mới', price: 60_000 });
    const { order } = await shop.do('addItem', { orderId, productId: product.id, quantity: 1 });
    expect(order.items).toMatchObject([
      { name: 'Burger', unitPrice: 50_000 },
      { name: 'Burger mới', unitPrice: 60_000 },
    ]);
  });

  test('updateItems changes, removes and merges lines, all or none', async () => {
    const shop = await server.shop();
    const productId = (await shop.product()).id;
    const before = await shop.draft([{ productId }, { productId, note: 'cay' }, 5000, 7000]);
    const [plain, spicy, third, fourth] = before.items.map(({ id }) => id);
    const changes = [
      { itemId: spicy, note: null, quantityChange: 2 },
      { itemId: third, remove: true },
    ];
    const update = (last) => shop.try('updateItems', { orderId: before.id, changes: [...changes, last] });
    const refused = await update({ itemId: fourth, quantityChange: -2 });
    expect(refused).toBeRefused('INVALID_INPUT', 'changes.2.quantityChange');
    expect(refused.order).toEqual(before);
    const { order } = await update({ itemId: fourth, quantityChange: -1 });
    expect(order).toMatchObject({ total: 200_000, items: [{ id: plain, quantity: 4 }] });
  });

  test.each(['clearItems', 'cancelOrder'])('%s can insist on the version that the device saw', async (name) => {
    const shop = await server.shop();
    const { id: orderId, version } = await shop.draft([5000]);
    expect(await shop.try(name, { orderId, expectedVersion: version - 1 })).toBeRefused('ORDER_CHANGED');
    const { order } = await shop.do(name, { orderId, expectedVersion: version });
    expect(order).toMatchObject(name === 'clearItems' ? { items: [], total: 0 } : { status: 'CANCELLED' });
  });
});

test('malformed input names its field and changes nothing', async () => {
  const shop = await server.shop();
  const productId = (await shop.product()).id;
  const before = await shop.draft([{ productId, quantity: 2 }]);
  const itemId = before.items[0].id;
  const add = (fields) => ['addItem', { productId, quantity: 1, ...fields }];
  const custom = (fields) => add({ productId: null, custom: { name: 'Món', unitPrice: 1, ...fields } });
  const split = (...parts) => ['splitOrder', { parts: parts.map((quantity) => ({ items: [{ itemId, quantity }] })) }];
  const cases = [
    ...[0, -1, 0.5, 0.0001, 1e30].map((quantity) => [add({ quantity }), 'quantity']),
    [add({ quantity: 1e9 }), 'quantity', 'LIMIT_EXCEEDED'],
    [add({ productId: null }), 'productId'],
    [add({ productId: 'burger' }), 'productId', 'NOT_FOUND'],
    [add({ idempotencyKey: ' ' }), 'idempotencyKey'],
    ...['a\0b', '\ud800', 'x'.repeat(501)].map((note) => [add({ note }), 'note']),
    [add({ discount: { percent: 101 } }), 'discount.percent'],
    [add({ discount: { amount: 50_001 } }), 'discount.amount'],
    [add({ discount: { amount: 1, percent: 1 } }), 'discount.amount'],
    [custom({ name: '  ' }), 'custom.name'],
    ...[-1, 0.5].map((unitPrice) => [custom({ unitPrice }), 'custom.unitPrice']),
    [['updateOrder', { discount: { amount: 100_001 } }], 'discount.amount'],
    [['updateOrder', { tableIds: [randomUUID()] }], 'tableIds.0', 'NOT_FOUND'],
    [['updateOrder', { buyer: { name: 'An', taxCode: '12' } }], 'buyer.taxCode'],
    [['updateItems', { changes: [] }], 'changes'],
    [['updateItems', { changes: [{ itemId }, { itemId }] }], 'changes'],
    [['mergeOrders', { sourceOrderIds: [before.id] }], 'sourceOrderIds.0'],
    [split(0.5), 'parts.0.items.0.quantity'],
    [split(1, 2), 'parts.1.items.0.quantity'],
    [['checkout', { expectedTotal: 1 }], 'expectedTotal', 'TOTAL_CHANGED'],
  ];
  for (const [[name, input], field, code = 'INVALID_INPUT'] of cases) {
    const answer = await shop.try(name, { orderId: before.id, ...input });
    expect(answer).toBeRefused(code, field);
    expect(answer.order).toEqual(before);
  }
  expect(await shop.order(before.id)).toEqual(before);
});

describe('idempotency', () => {
  const adding = (order, fields?) => ({
    idempotencyKey: 'key',
    orderId: order.id,
    custom: { name: 'Món', unitPrice: 1000 },
    quantity: 1,
    ...fields,
  });

  test('a replay does nothing and shows the order as it is now; other input conflicts', async () => {
    const shop = await server.shop();
    const draft = await shop.draft();
    const first = await shop.do('addItem', adding(draft));
    const order = await shop.checkOut(first.order);
    expect(await shop.do('addItem', adding(draft))).toMatchObject({ order, item: first.item });
    expect(await shop.try('addItem', adding(draft, { quantity: 2 }))).toBeRefused('IDEMPOTENCY_CONFLICT');
    const reopening = { idempotencyKey: 'key', orderId: draft.id };
    expect(await shop.try('reopenOrder', reopening)).toBeRefused('IDEMPOTENCY_CONFLICT');
  });

  test('neither a refusal nor another store uses up a key', async () => {
    const [shop, other] = [await server.shop(), await server.shop()];
    await other.do('addItem', adding(await other.draft()));
    const order = await shop.checkedOut([5000]);
    expect(await shop.try('addItem', adding(order))).toBeRefused('WRONG_STATE');
    await shop.do('reopenOrder', { orderId: order.id });
    expect((await shop.do('addItem', adding(order))).order.total).toBe(6000);
  });
});

describe('merge and split', () => {
  test('a merged order points to its target, which gets its tables and keeps each discount', async () => {
    const shop = await server.shop();
    const [one, two] = [await table(shop, '1'), await table(shop, '2')];
    const burger = await shop.product();
    const target = await shop.draft([burger], { tableId: one.id });
    const source = await shop.draft([burger, 30_000], { tableId: two.id, note: 'Ít cay' });
    await shop.do('updateOrder', { orderId: source.id, discount: { percent: 10 } });
    const watcher = shop.watchOrder(source.id);
    await watcher.until();

    const { order } = await shop.do('mergeOrders', { orderId: target.id, sourceOrderIds: [source.id] });
    expect(order).toMatchObject({ tables: [one, two], note: 'Ít cay', discount: null, total: 122_000 });
    expect(order.items.map(({ id }) => id)).toEqual([...target.items, ...source.items].map(({ id }) => id));
    const seen = await watcher.until(({ status }) => status === 'MERGED');
    expect(seen).toMatchObject({ items: [], total: 0, mergedInto: { id: target.id } });
    expect(await shop.do('createOrder', { tableId: two.id })).toMatchObject({ order: { id: target.id } });
  });

  test('a split shares an amount discount, and its replay names the same orders', async () => {
    const shop = await server.shop();
    const seat = await table(shop, '5');
    const { id: orderId, items } = await shop.draft([{ productId: (await shop.product()).id, quantity: 3 }, 50_000]);
    await shop.do('updateOrder', { orderId, discount: { amount: 10_001 } });
    const parts = [
      { items: [{ itemId: items[0].id, quantity: 1 }] },
      { items: [{ itemId: items[1].id, quantity: 1 }], tableId: seat.id },
    ];
    const split = await shop.do('splitOrder', { idempotencyKey: 'split', orderId, parts });
    expect(split.order).toMatchObject({ total: 94_999, items: [{ id: items[0].id, quantity: 2 }] });
    expect(split.newOrders).toMatchObject([
      { number: 2, total: 47_500, tables: [] },
      { number: 3, total: 47_500, tables: [seat], items: [{ id: items[1].id }] },
    ]);
    expect(await shop.do('splitOrder', { idempotencyKey: 'split', orderId, parts })).toEqual(split);
  });

  test('history says who did what, and where items went', async () => {
    const shop = await server.shop();
    const waiter = await shop.tablet('WAITER');
    const { id: orderId, items } = await shop.draft([await shop.product()]);
    const parts = [{ items: [{ itemId: items[0].id, quantity: 1 }] }];
    const [{ id }] = (await waiter.do('splitOrder', { orderId, parts })).newOrders;
    await shop.do('mergeOrders', { orderId, sourceOrderIds: [id] });
    const { history } = await shop.query(`{ order(id: "${orderId}") {
      history { action by { device } items { name quantity } otherOrders { id } } } }`);
    const burger = (quantity) => [{ name: 'Burger', quantity }];
    expect(history).toEqual([
      { action: 'createOrder', by: { device: 'Quản lý' }, items: [], otherOrders: [] },
      { action: 'addItem', by: { device: 'Quản lý' }, items: burger(1), otherOrders: [] },
      { action: 'splitOrder', by: { device: 'WAITER 1' }, items: burger(-1), otherOrders: [{ id }] },
      { action: 'mergeOrders', by: { device: 'Quản lý' }, items: burger(1), otherOrders: [{ id }] },
    ]);
  });
});

describe('tables', () => {
  test('an order moves to another table, and frees its own', async () => {
    const shop = await server.shop();
    const [inside, garden] = [await table(shop, '1'), await table(shop, '1', { area: 'Sân vườn' })];
    expect(await table(shop, '1', { area: 'sân vườn' })).toEqual(garden);
    const { id } = await shop.draft([], { tableId: inside.id });
    await shop.do('updateOrder', { orderId: id, tableIds: [garden.id] });
    expect(await shop.query('{ tables { id openOrders { id } } }')).toEqual([
      { id: inside.id, openOrders: [] },
      { id: garden.id, openOrders: [{ id }] },
    ]);
    expect((await shop.do('createOrder', { tableId: inside.id })).created).toBe(true);
  });

  test('only an empty table is archived, and then its name is free', async () => {
    const shop = await server.shop();
    const old = await table(shop, '1');
    const order = await shop.draft([], { tableId: old.id });
    expect(await shop.try('saveTable', { name: '1', archived: true })).toBeRefused('WRONG_STATE');
    await shop.do('cancelOrder', { orderId: order.id });
    await table(shop, '1', { archived: true });
    expect(await shop.try('createOrder', { tableId: old.id })).toBeRefused('INVALID_INPUT', 'tableId');
    const fresh = await table(shop, '1');
    expect(await shop.try('saveTable', { ...old, archived: false })).toBeRefused('INVALID_INPUT', 'name');
    expect(await shop.query('{ tables { id name } }')).toEqual([fresh]);
  });
});

test('the buyer can be added after the sale, but nothing else can', async () => {
  const shop = await server.shop();
  const { id: orderId } = (await shop.pay(await shop.checkedOut([5000]))).order;
  const buyer = { name: 'Công ty An', taxCode: '0312345678-001' };
  expect(await shop.try('updateOrder', { orderId, buyer, note: 'x' })).toBeRefused('WRONG_STATE');
  expect((await shop.do('updateOrder', { orderId, buyer })).order).toMatchObject({ status: 'COMPLETED', buyer });
});

test('storeOrders sends the open orders, then each change up to the one that closes an order', async () => {
  const shop = await server.shop();
  await shop.do('cancelOrder', { orderId: (await shop.draft()).id });
  const open = await shop.draft();
  const floor = shop.watch('subscription { storeOrders { reset orders { id status } } }');
  expect(await floor.until()).toEqual({ reset: true, orders: [{ id: open.id, status: 'DRAFT' }] });
  const { order } = await shop.pay(await shop.checkedOut([5000]));
  const closing = await floor.until(({ orders }) => orders.some(({ status }) => status === 'COMPLETED'));
  expect(closing).toEqual({ reset: false, orders: [{ id: order.id, status: 'COMPLETED' }] });
});
