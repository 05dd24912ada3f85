import { describe, expect, test } from 'vitest';
import { chotJson } from '../support/process.ts';
import { times, useServer } from '../support/server.ts';
import { Tablet } from '../support/tablet.ts';

const server = useServer();

async function hire(shop, name, role, pin = '2468') {
  return { staffId: (await shop.do('saveStaff', { name, role, pin })).staff.id, pin };
}

/** A shop with a manager, and a till on which a cashier is signed in. */
async function staffed() {
  const shop = await server.shop();
  const [approval, cashier] = [await hire(shop, 'Hà', 'MANAGER', '1357'), await hire(shop, 'Lan', 'CASHIER')];
  const till = await shop.tablet();
  await till.do('signIn', cashier);
  return { shop, till, approval, cashier };
}

describe('devices', () => {
  const pair = (code) => new Tablet(server.url).try('pairDevice', { code });

  test('a code pairs one device, however it is typed, until that is revoked', async () => {
    const shop = await server.shop();
    const { code } = await shop.do('createPairingCode', { name: 'Quầy', role: 'CASHIER' });
    const answers = await Promise.all(times(3, () => pair(code.toLowerCase().replaceAll('-', ' '))));
    expect(answers.map(({ error }) => error?.code ?? 'paired').sort()).toEqual(['NOT_FOUND', 'NOT_FOUND', 'paired']);
    const { token, device } = answers.find(({ error }) => !error);
    const till = new Tablet(server.url, token);
    const floor = till.watch('subscription { storeOrders { reset } }');
    await floor.until();
    expect(await shop.query('{ devices { name role } }')).toContainEqual({ name: 'Quầy', role: 'CASHIER' });

    await shop.do('revokeDevice', { deviceId: device.id });
    await expect(floor.until(() => false)).rejects.toThrow();
    await expect(till.query('{ me { id } }')).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
    expect(await shop.query('{ devices { name } }')).toEqual([{ name: 'Quản lý' }]);
    await till.close();
  });

  test('the command line makes a store, a device for it, and revokes that', async () => {
    const { storeId } = await chotJson(['store', 'create', 'Quán', '--day-cutoff-hour', '2'], server.env);
    const adding = ['device', 'add', '--store', storeId, '--role', 'waiter', '--name', 'Bàn'];
    const { deviceId, token } = await chotJson(adding, server.env);
    const me = () => new Tablet(server.url, token).query('{ me { role store { dayCutoffHour } } }');
    expect(await me()).toEqual({ role: 'WAITER', store: { dayCutoffHour: 2 } });
    await chotJson(['device', 'revoke', deviceId], server.env);
    await expect.poll(() => me().catch(({ code }) => code)).toBe('UNAUTHENTICATED');
  });

  test('an expired code is refused, and so is guessing', async () => {
    const shop = await server.shop();
    const { code } = await shop.do('createPairingCode', { name: 'Quầy', role: 'CASHIER' });
    await server.sql(`UPDATE "PairingCode" SET "expiresAt" = now() - interval '1 second'`);
    expect(await pair(code)).toBeRefused('NOT_FOUND', 'code');
    const guesses = await Promise.all(times(21, () => pair('AAAA')));
    expect(guesses.map(({ error }) => error.code)).toContain('LIMIT_EXCEEDED');
  });
});

describe('staff', () => {
  test("a shared device needs someone signed in, and has the lower of its role and that person's", async () => {
    const { shop, till, approval } = await staffed();
    const opening = () => till.do('openShift', { openingFloat: 0 });
    await till.do('signOut');
    await expect(till.do('createOrder', {})).rejects.toMatchObject({ code: 'FORBIDDEN' });
    await till.do('signIn', await hire(shop, 'Minh', 'WAITER'));
    await till.do('createOrder', {});
    await expect(opening()).rejects.toMatchObject({ code: 'FORBIDDEN' });
    await till.do('signIn', approval);
    await opening();
    await expect(till.query('{ salesReport { total } }')).rejects.toMatchObject({ code: 'FORBIDDEN' });
  });

  test('five wrong PINs lock a person out, even sent at once, until time passes or the PIN is reset', async () => {
    const { shop, till, cashier } = await staffed();
    const guesses = await Promise.all(times(8, () => till.try('signIn', { ...cashier, pin: '0000' })));
    expect(guesses.filter(({ error }) => error.code === 'INVALID_INPUT')).toHaveLength(5);
    expect(await shop.try('signIn', cashier)).toBeRefused('LIMIT_EXCEEDED', 'pin');

    await server.sql(`UPDATE "Staff" SET "lastTryAt" = now() - interval '6 minutes' WHERE "id" = $1`, [
      cashier.staffId,
    ]);
    expect(await till.try('signIn', { ...cashier, pin: '0000' })).toBeRefused('INVALID_INPUT', 'pin');
    expect(await till.try('signIn', cashier)).toBeRefused('LIMIT_EXCEEDED', 'pin');
    await shop.do('saveStaff', { id: cashier.staffId, name: 'Lan', role: 'CASHIER', pin: '9753' });
    expect((await till.do('signIn', { ...cashier, pin: '9753' })).device.staff.name).toBe('Lan');
  });

  test('someone who leaves is signed out for good, and only then is their name free', async () => {
    const { shop, till, cashier } = await staffed();
    const lan = { name: 'Lan', role: 'CASHIER' };
    expect(await shop.try('saveStaff', { ...lan, pin: '1111' })).toBeRefused('INVALID_INPUT', 'name');
    await shop.do('saveStaff', { ...lan, id: cashier.staffId, active: false });
    expect(await till.try('signIn', cashier)).toBeRefused('NOT_FOUND', 'staffId');
    await shop.do('saveStaff', { ...lan, id: cashier.staffId, active: true });
    expect(await till.query('{ me { staff { id } } }')).toEqual({ staff: null });
  });
});

describe('approval', () => {
  const ACTIONS = {
    async refundOrder(shop, order) {
      await shop.pay(await shop.checkOut(order));
      return { amount: 1000, reason: 'Nguội' };
    },
    updateOrder: async () => ({ discount: { percent: 11 } }),
    addItem: async () => ({ custom: { name: 'Món', unitPrice: 1000 }, quantity: 1, discount: { amount: 101 } }),
    async clearItems(shop, { id }) {
      await shop.do('sendToKitchen', { orderId: id });
      return { reason: 'Nhầm bàn' };
    },
  };

  test.each(Object.keys(ACTIONS))("%s takes a manager's PIN, and history names both people", async (name) => {
    const { shop, till, approval, cashier } = await staffed();
    const order = await shop.draft([100_000]);
    const input = { idempotencyKey: 'once', orderId: order.id, ...(await ACTIONS[name](shop, order)) };
    for (const wrong of [undefined, cashier, { ...approval, pin: '0000' }])
      expect(await till.try(name, { ...input, approval: wrong })).toBeRefused('APPROVAL_REQUIRED');
    await till.do(name, { ...input, approval });
    const { history } = await shop.query(`{ order(id: "${order.id}") { history { action by { staff approver } } } }`);
    expect(history.at(-1)).toEqual({ action: name, by: { staff: 'Lan', approver: 'Hà' } });
  });

  test('covers one action, and is not needed up to the threshold', async () => {
    const { shop, till, approval } = await staffed();
    const { id: orderId } = await shop.draft([100_000]);
    const discounting = (percent, more?) => till.try('updateOrder', { orderId, discount: { percent }, ...more });
    expect((await discounting(10)).order.total).toBe(90_000);
    expect((await discounting(20, { approval })).order.total).toBe(80_000);
    expect(await discounting(30)).toBeRefused('APPROVAL_REQUIRED');
    const more = { orderId, custom: { name: 'Món', unitPrice: 500_000 }, quantity: 1 };
    expect(await till.try('addItem', more)).toBeRefused('APPROVAL_REQUIRED');
  });

  test('cannot be avoided by stacking discounts, or by shrinking or emptying the order under one', async () => {
    const { shop, till } = await staffed();
    const { id: orderId, items } = await shop.draft([900_000, 100_000]);
    await till.do('updateOrder', { orderId, discount: { amount: 100_000 } });
    for (const change of [{ discount: { percent: 10 } }, { remove: true }]) {
      const changes = [{ itemId: items[0].id, ...change }];
      expect(await till.try('updateItems', { orderId, changes })).toBeRefused('APPROVAL_REQUIRED');
    }
    await till.do('clearItems', { orderId });
    const { order } = await till.do('addItem', { orderId, custom: { name: 'Món', unitPrice: 100_000 }, quantity: 1 });
    expect(order.total).toBe(100_000);
  });

  test.each([
    ['a percent over more of the item', { line: { percent: 100 } }, 1],
    ["an order's percent over more of it", { order: { percent: 50 } }, 1],
    ["a line's amount over less of it", { line: { amount: 100_000 } }, -1],
    ["an order's amount over less of it", { order: { amount: 100_000 } }, -1],
  ])('is needed again to stretch %s', async (_, discount, quantityChange) => {
    const { shop, till, approval } = await staffed();
    const line = { custom: { name: 'Món', unitPrice: 100_000 }, quantity: 3, discount: discount.line };
    const { id: orderId, items } = await shop.draft([line]);
    await till.do('updateOrder', { orderId, discount: discount.order, approval });
    const changing = (change, more?) =>
      till.try('updateItems', { orderId, changes: [{ itemId: items[0].id, ...change }], ...more });
    expect(await changing({ quantityChange })).toBeRefused('APPROVAL_REQUIRED');
    for (const harmless of [{ note: 'Ít đá' }, { quantityChange: -quantityChange }])
      expect((await changing(harmless)).error).toBeNull();
    expect((await changing({ quantityChange }, { approval })).order.items[0].quantity).toBe(3);
  });

  test.each(['clearItems', 'splitOrder'])('does not pass to the next guests after %s', async (name) => {
    const { shop, till, approval } = await staffed();
    const { id: orderId, items } = await shop.draft([100_000]);
    await till.do('updateOrder', { orderId, discount: { percent: 50 }, approval });
    const parts = name === 'splitOrder' ? [{ items: [{ itemId: items[0].id, quantity: 1 }] }] : undefined;
    await till.do(name, { orderId, parts });
    const { order } = await till.do('addItem', { orderId, custom: { name: 'Món', unitPrice: 80_000 }, quantity: 1 });
    expect(order.total).toBe(80_000);
  });

  test('is never asked for in a shop with no staff', async () => {
    const shop = await server.shop();
    const { id: orderId } = await shop.draft([100_000]);
    const { order } = await (await shop.tablet('WAITER')).do('updateOrder', { orderId, discount: { percent: 100 } });
    expect(await shop.checkOut(order)).toMatchObject({ status: 'COMPLETED', total: 0 });
  });
});
