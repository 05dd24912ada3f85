import pg from 'pg';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { times, useServer } from '../support/server.ts';
import { ORDER } from '../support/tablet.ts';

const server = useServer();

async function names(shop, filter) {
  return (await shop.query(`{ products(${filter}) { nodes { name } } }`)).nodes.map(({ name }) => name);
}

test('modifiers are counted against their group, priced, and part of what makes lines equal', async () => {
  const shop = await server.shop();
  const group = async (input) => (await shop.do('saveModifierGroup', input)).modifierGroup;
  const size = await group({ name: 'Cỡ', min: 1, max: 1, options: [{ name: 'M' }, { name: 'L', price: 6000 }] });
  const topping = await group({ name: 'Topping', min: 0, max: 2, options: [{ name: 'Trân châu', price: 5000 }] });
  const [m, l, pearls] = [...size.options, ...topping.options].map(({ id }) => id);
  const tea = await shop.product({ price: 30_000, modifierGroupIds: [size.id, topping.id] });
  const { id: orderId } = await shop.draft();
  const add = (...modifierIds) => shop.try('addItem', { orderId, productId: tea.id, quantity: 1, modifierIds });

  for (const ids of [[], [m, l], [m, pearls, pearls, pearls]])
    expect(await add(...ids)).toBeRefused('INVALID_INPUT', 'modifierIds');
  expect(await add(m, tea.id)).toBeRefused('NOT_FOUND', 'modifierIds');
  await add(l, pearls);
  await add(pearls, l);
  await add(m, pearls, pearls);
  const repriced = await group({ name: 'cỡ', min: 1, max: 1, options: [{ name: 'L', price: 8000 }] });
  expect(repriced).toMatchObject({ id: size.id, options: [{ id: l }] });
  expect((await add(l, pearls)).order.items).toMatchObject([
    { quantity: 2, unitPrice: 41_000, modifiers: [{ name: 'L' }, { name: 'Trân châu' }] },
    { quantity: 1, unitPrice: 40_000 },
    { quantity: 1, unitPrice: 43_000 },
  ]);
});

describe('a combo', () => {
  async function breakfast(shop) {
    const coffee = await shop.product({ name: 'Cà phê', stock: 5, station: 'Bar' });
    const combo = await shop.product({ name: 'Combo sáng', components: [{ productId: coffee.id, quantity: 2 }] });
    return { coffee, combo };
  }

  test('holds its components, together with the same goods sold singly', async () => {
    const shop = await server.shop();
    const { coffee, combo } = await breakfast(shop);
    await shop.checkedOut([combo, coffee]);
    expect(await shop.stock(coffee)).toEqual({ available: 2, held: 3 });
    const { id: orderId, total } = await shop.draft([combo, coffee]);
    const { error } = await shop.try('checkout', { orderId, expectedTotal: total });
    expect(error.shortages).toEqual([{ product: { id: coffee.id }, requested: 3, available: 2 }]);
  });

  test('is sold out while a component is', async () => {
    const shop = await server.shop();
    const { coffee, combo } = await breakfast(shop);
    const { id: orderId } = await shop.draft();
    const add = ({ id }) => shop.try('addItem', { orderId, productId: id, quantity: 1 });
    await shop.do('setSoldOut', { productId: coffee.id, soldOut: true });
    for (const product of [coffee, combo]) expect(await add(product)).toBeRefused('OUT_OF_STOCK', 'productId');
    await shop.do('setSoldOut', { productId: coffee.id, soldOut: false });
    const [{ id: itemId }] = (await add(combo)).order.items;

    const change = (quantityChange) => shop.try('updateItems', { orderId, changes: [{ itemId, quantityChange }] });
    await shop.do('setSoldOut', { productId: coffee.id, soldOut: true });
    expect(await change(1)).toBeRefused('OUT_OF_STOCK');
    expect((await change(-1)).order.items).toEqual([]);
  });

  test('cannot contain a combo, from either end', async () => {
    const shop = await server.shop();
    const { coffee, combo } = await breakfast(shop);
    for (const [sku, part] of [
      ['new', combo],
      [coffee.sku, await shop.product()],
    ]) {
      const input = { sku, name: 'Lồng', price: 1, components: [{ productId: part.id, quantity: 1 }] };
      expect(await shop.try('saveProduct', input)).toBeRefused('INVALID_INPUT', 'components');
    }
  });

  test("with no station goes to its components' station", async () => {
    const shop = await server.shop();
    const { order } = await shop.pay(await shop.checkedOut([(await breakfast(shop)).combo]));
    expect(await shop.query(`{ order(id: "${order.id}") { tickets { station items { details } } } }`)).toEqual({
      tickets: [{ station: 'Bar', items: [{ details: ['2 × Cà phê'] }] }],
    });
  });
});

test('an archived product leaves the menu, and open orders that have it can still be paid', async () => {
  const shop = await server.shop();
  const product = await shop.product();
  const order = await shop.draft([product]);
  await shop.product({ sku: product.sku, archived: true });
  expect([await names(shop, 'first: 5'), await names(shop, 'archived: true')]).toEqual([[], ['Burger']]);
  const adding = { orderId: order.id, productId: product.id, quantity: 1 };
  expect(await shop.try('addItem', adding)).toBeRefused('WRONG_STATE', 'productId');
  expect((await shop.pay(await shop.checkOut(order))).order.status).toBe('COMPLETED');
});

test('search ignores case, accents and word order, and has no wildcards', async () => {
  const shop = await server.shop();
  await shop.product({ sku: 'CF01', name: 'Cà phê sữa đá' });
  await shop.product({ sku: 'NC01', name: 'Nước cam 100%' });
  for (const words of ['ca phe sua da', ' SỮA  cà'.normalize('NFD'), 'Ðá', 'cf01'])
    expect(await names(shop, `search: "${words}"`)).toEqual(['Cà phê sữa đá']);
  expect(await names(shop, 'search: "%"')).toEqual(['Nước cam 100%']);
  expect(await names(shop, 'search: "_"')).toEqual([]);
});

test('categories filter the menu, and deleting one keeps its products', async () => {
  const shop = await server.shop();
  const { category } = await shop.do('saveCategory', { name: 'Đồ uống' });
  await shop.do('saveCategory', { name: 'Món ăn' });
  expect(await shop.try('saveCategory', { id: category.id, name: 'món ăn' })).toBeRefused('INVALID_INPUT', 'name');
  await shop.product({ name: 'Trà', categoryId: category.id });
  await shop.product();
  expect(await names(shop, `categoryId: "${category.id}"`)).toEqual(['Trà']);
  await shop.do('deleteCategory', { categoryId: category.id });
  expect((await shop.query('{ products { nodes { category { id } } } }')).nodes).toEqual(
    times(2, () => ({ category: null })),
  );
});

test('a tablet hears of a menu change, and fetches only what changed', async () => {
  const shop = await server.shop();
  await shop.product({ name: 'Trà' });
  const { sku } = await shop.product();
  const menu = (await shop.tablet('DISPLAY')).watch('subscription { menuUpdated { version } }');
  const { version } = await menu.until();
  await shop.product({ sku, archived: true });
  await menu.until((event) => event.version > version);
  expect(await names(shop, `changedSince: ${version}`)).toEqual(['Burger']);
});

test('a count includes what is held and leaves the holds alone, and every movement is recorded', async () => {
  const shop = await server.shop();
  const product = await shop.product({ stock: 10 });
  const productId = product.id;
  const paying = await shop.checkedOut([{ productId, quantity: 3 }]);
  const leaving = await shop.checkedOut([product]);
  expect(await shop.try('countStock', { productId, counted: 3 })).toBeRefused('WRONG_STATE', 'counted');
  expect(await shop.try('adjustStock', { productId, change: -7 })).toBeRefused('OUT_OF_STOCK');
  expect(await shop.try('adjustStock', { productId, change: 0.5 })).toBeRefused('INVALID_INPUT', 'change');
  expect((await shop.do('countStock', { productId, counted: 8 })).product.stock).toEqual({ available: 4, held: 4 });
  await shop.pay(paying);
  await shop.do('cancelOrder', { orderId: leaving.id });
  expect(await shop.stock(product)).toEqual({ available: 5, held: 0 });

  const { nodes } = await shop.query(
    `{ stockMovements(productId: "${productId}") { nodes { kind availableChange heldChange } } }`,
  );
  expect(nodes.reverse().map((move) => Object.values(move).join(' '))).toEqual([
    'ADJUST 10 0',
    'HOLD -3 3',
    'HOLD -1 1',
    'COUNT -2 0',
    'SELL 0 -3',
    'RELEASE 1 -1',
  ]);
});

test('a hold that outlives stock tracking still ends', async () => {
  const shop = await server.shop();
  const product = await shop.product({ stock: 2 });
  const order = await shop.checkedOut([product]);
  await shop.product({ sku: product.sku, trackStock: false });
  expect(await shop.try('adjustStock', { productId: product.id, change: 1 })).toBeRefused('WRONG_STATE');
  await shop.pay(order);
  expect((await shop.product({ sku: product.sku, trackStock: true })).stock).toEqual({ available: 1, held: 0 });
});

describe('lists', () => {
  async function walk(shop, list) {
    const seen = [];
    for (let after = null, more = true; more; ) {
      const { nodes, pageInfo } = await shop.query(
        `query ($after: String) { ${list}(first: 2, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }`,
        { after },
      );
      seen.push(...nodes.map(({ id }) => id));
      [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
    }
    return seen;
  }

  test('give each row once by cursor, and refuse a bad page', async () => {
    const shop = await server.shop();
    const [products, orders] = [[], []];
    for (const name of ['Ăn sáng', 'bia', 'Cơm', 'Đậu', 'Xôi']) {
      products.push((await shop.product({ name })).id);
      orders.unshift((await shop.draft()).id);
    }
    expect([await walk(shop, 'products'), await walk(shop, 'orders')]).toEqual([products, orders]);
    for (const page of ['first: -1', 'first: 201', 'after: "x"', 'day: "2027-02-30"', 'day: "0000-01-01"'])
      await expect(shop.query(`{ orders(${page}) { nodes { id } } }`)).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  });

  test('of orders filter by status, table, day and number', async () => {
    const shop = await server.shop();
    const { table } = await shop.do('saveTable', { name: '1' });
    await shop.draft([], { tableId: table.id });
    const { id } = await shop.checkedOut([5000]);
    const [{ openedDay }] = await server.sql('SELECT "openedDay" FROM "SaleOrder" WHERE "id" = $1', [id]);
    const filters = [
      'status: [PROCESSING]',
      `tableId: "${table.id}"`,
      `day: "${openedDay}", number: 2`,
      'day: "2020-01-01"',
    ];
    const found = await Promise.all(filters.map((filter) => shop.query(`{ orders(${filter}) { nodes { number } } }`)));
    expect(found.map(({ nodes }) => nodes.map(({ number }) => number))).toEqual([[2], [1], [2], []]);
  });

  test('take no more queries for a long page than for a short one', async () => {
    const shop = await server.shop();
    await Promise.all(
      times(12, async (index) => {
        const { category } = await shop.do('saveCategory', { name: `Nhóm ${index}` });
        const { table } = await shop.do('saveTable', { name: `${index}` });
        const product = await shop.product({ stock: 1, categoryId: category.id });
        await shop.pay(await shop.checkedOut([product], { tableId: table.id }));
      }),
    );
    const queries = vi.spyOn(pg.Client.prototype, 'query');
    onTestFinished(() => queries.mockRestore());
    async function count(query) {
      queries.mockClear();
      await shop.query(query);
      // Workers and new connections also send queries, but name none of these tables.
      const read = /FROM ("public"\.)?"(Product|Category|Stock|DiningTable|OrderEvent)"|to_json\(o\)/;
      return queries.mock.calls.filter(([sent]) => read.test(sent.text ?? sent)).length;
    }
    const product = 'category { name } stock { available }';
    for (const list of [
      (size) => `{ products(first: ${size}) { nodes { ${product} } } }`,
      (size) => `{ orders(first: ${size}) { nodes { ${ORDER} history { action } items { product { ${product} } } } } }`,
    ]) {
      const short = await count(list(1));
      expect(short).toBeGreaterThan(2);
      expect(await count(list(12))).toBe(short);
    }
  });
});
