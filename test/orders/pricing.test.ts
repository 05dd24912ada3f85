import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { share, sum } from '../../src/model/money.ts';
import { price } from '../../src/model/pricing.ts';
import { useServer } from '../support/server.ts';

const server = useServer();
const seed = 20_270_104;

const rate = fc.constantFrom(0, 500, 800, 1000);
const storedDiscount = fc.option(
  fc.oneof(fc.record({ rate: fc.integer({ min: 1, max: 10_000 }) }), fc.record({ amount: fc.nat(2_000_000) })),
);
const terms = fc.record({
  lines: fc.array(
    fc.record({
      unitPrice: fc.nat(50_000_000),
      quantity: fc.integer({ min: 1, max: 100_000 }),
      vatRate: rate,
      discount: storedDiscount,
    }),
    { maxLength: 12 },
  ),
  discount: storedDiscount,
  pricesIncludeVat: fc.boolean(),
  serviceRate: rate,
});

describe('for any order', () => {
  test('lines, discounts, service charge and VAT sum to the total, in whole đồng', () => {
    const adds = fc.property(terms, (order) => {
      const { lines, subtotal, discountTotal, serviceCharge, vat, total } = price(order);
      const added = order.pricesIncludeVat ? 0 : sum(vat, (line) => line.vat);
      expect(subtotal - discountTotal + serviceCharge + added).toBe(total);
      expect(sum(lines, (line) => line.due)).toBe(total);
      const amounts = [...lines.flatMap((line) => [line.due, line.total]), ...vat.flatMap((v) => [v.net, v.vat])];
      expect(amounts.filter((amount) => !Number.isInteger(amount) || amount < 0)).toEqual([]);
      for (const line of vat) expect(Math.abs((line.net * line.rate) / 10_000 - line.vat)).toBeLessThan(0.56);
    });
    fc.assert(adds, { seed, numRuns: 1000 });
  });

  test('no total depends on the order of its lines', () => {
    const totals = ({ lines: _, ...rest }) => rest;
    const same = fc.property(terms, (order) => {
      expect(totals(price({ ...order, lines: order.lines.toReversed() }))).toEqual(totals(price(order)));
    });
    fc.assert(same, { seed, numRuns: 300 });
  });

  test('shares sum to the whole, and each is within a đồng of exact', () => {
    const weights = fc.array(fc.integer({ min: 1, max: 1e11 }), { minLength: 1 });
    const exact = fc.property(fc.integer({ min: 0, max: 1e11 }), weights, (amount, parts) => {
      const shares = share(amount, parts, Number);
      expect(sum(shares, ([, part]) => part)).toBe(amount);
      for (const [weight, part] of shares)
        expect(Math.abs(part - (amount * weight) / sum(parts, Number))).toBeLessThan(1);
    });
    fc.assert(exact, { seed });
  });
});

describe('through the API', () => {
  const discount = fc.option(
    fc.oneof(fc.record({ percent: fc.constantFrom(10, 33.33) }), fc.record({ amount: fc.nat(999) })),
  );
  const item = fc.record({ product: fc.nat(2), quantity: fc.integer({ min: 1, max: 7 }), discount });
  const bill = fc.record({ items: fc.array(item, { minLength: 1, maxLength: 3 }), discount });

  async function open(settings) {
    const shop = await server.shop(settings);
    const products = [
      await shop.product({ name: 'Phở', price: 33_333, vatPercent: 8 }),
      await shop.product({ name: 'Bia', price: 17_001, vatPercent: 10 }),
      await shop.product({ name: 'Tôm', price: 95_500, soldByWeight: true }),
    ];
    const line = ({ product, quantity, discount }) => ({
      productId: products[product].id,
      quantity: product === 2 ? (quantity * 333) / 1000 : quantity,
      discount,
    });
    async function draft({ items, discount }) {
      const { id } = await shop.draft(items.map(line));
      return (await shop.do('updateOrder', { orderId: id, discount })).order;
    }
    return { shop, line, draft };
  }

  function byName(orders, value) {
    const sums = {};
    for (const line of orders.flatMap(({ items }) => items)) sums[line.name] = (sums[line.name] ?? 0) + value(line);
    return sums;
  }

  function expectConserved(before, after) {
    const thousandths = (line) => Math.round(line.quantity * 1000);
    expect(byName(after, thousandths)).toEqual(byName(before, thousandths));
    // A line's price, its discount and the order-wide shares can each round once.
    const rounding = sum([...before, ...after], ({ items }) => items.length + 1);
    const dues = byName(after, (line) => line.due);
    for (const [name, due] of Object.entries(byName(before, (line) => line.due)))
      expect(Math.abs(dues[name] - due)).toBeLessThanOrEqual(rounding);
  }

  test.each([{}, { pricesIncludeVat: false, serviceChargePercent: 5 }])(
    'merging and then splitting keep quantities, and prices to within rounding, with %o',
    async (settings) => {
      const { shop, draft } = await open(settings);
      const conserves = fc.asyncProperty(fc.array(bill, { minLength: 2, maxLength: 3 }), async (bills) => {
        const before = await Promise.all(bills.map(draft));
        const [orderId, ...sourceOrderIds] = before.map(({ id }) => id);
        const { order: merged } = await shop.do('mergeOrders', { orderId, sourceOrderIds });
        expectConserved(before, [merged]);

        const items = merged.items.map(({ id, quantity }) => ({ itemId: id, quantity: Math.min(quantity, 1) }));
        const { order, newOrders } = await shop.do('splitOrder', { orderId, parts: [{ items }] });
        expectConserved([merged], [order, ...newOrders]);
        const worth = sum(merged.items, ({ due, quantity }) => (due * Math.min(quantity, 1)) / quantity);
        expect(Math.abs(newOrders[0].total - worth)).toBeLessThanOrEqual(2 * items.length + 2);
      });
      await fc.assert(conserves, { seed, numRuns: 15 });
    },
  );

  test('adds made at once end as they would in turn', async () => {
    const { shop, line } = await open({ serviceChargePercent: 5 });
    const summary = ({ items, total, vat }) => ({
      total,
      vat,
      items: items.map(({ name, quantity, total }) => `${name} ${quantity} ${total}`).sort(),
    });
    const commutes = fc.asyncProperty(fc.array(item, { minLength: 2, maxLength: 8 }), async (items) => {
      const { id: orderId } = await shop.draft();
      await Promise.all(items.toReversed().map((one) => shop.do('addItem', { orderId, ...line(one) })));
      expect(summary(await shop.order(orderId))).toEqual(summary(await shop.draft(items.map(line))));
    });
    await fc.assert(commutes, { seed, numRuns: 10 });
  });

  test('7 × 33,333 less 10% is 209,998, on the line or on the order', async () => {
    const { shop, draft } = await open();
    const tenth = { percent: 10 };
    expect((await draft({ items: [{ product: 0, quantity: 7, discount: tenth }] })).total).toBe(209_998);
    const order = await draft({ items: [{ product: 0, quantity: 7 }], discount: tenth });
    expect(await shop.order(order.id)).toMatchObject({ total: 209_998, discount: { amount: 23_333, percent: 10 } });
  });

  test('VAT is rounded once per rate, not per unit', async () => {
    const shop = await server.shop();
    const product = await shop.product({ price: 35_000, vatPercent: 8 });
    expect(await shop.draft([{ productId: product.id, quantity: 10 }])).toMatchObject({
      total: 350_000,
      vat: [{ percent: 8, net: 324_074, vat: 25_926 }],
    });
  });

  test('0.333 kg at 95,500 is 31,802', async () => {
    const { draft } = await open();
    expect(await draft({ items: [{ product: 2, quantity: 1 }] })).toMatchObject({ total: 31_802 });
  });

  test('an order keeps the VAT and service settings that it was opened with', async () => {
    const shop = await server.shop({ pricesIncludeVat: false, serviceChargePercent: 5, defaultVatPercent: 10 });
    const early = await shop.draft([100_000]);
    await shop.do('updateStore', { pricesIncludeVat: true, serviceChargePercent: 0 });
    const custom = { name: 'Món', unitPrice: 100_000 };
    const { order } = await shop.do('addItem', { orderId: early.id, custom, quantity: 1 });
    expect(order).toMatchObject({ serviceCharge: 10_000, vat: [{ net: 210_000, vat: 21_000 }], total: 231_000 });

    const late = await shop.draft([100_000]);
    expect(late.total).toBe(100_000);
    const merging = await shop.try('mergeOrders', { orderId: late.id, sourceOrderIds: [early.id] });
    expect(merging).toBeRefused('WRONG_STATE', 'sourceOrderIds.0');
  });
});
