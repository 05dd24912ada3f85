import { expect, test } from 'vitest';
import { times, useServer } from '../support/server.ts';
import { TICKET } from '../support/tablet.ts';

const server = useServer();

async function restaurant() {
  const shop = await server.shop();
  const pho = await shop.product({ name: 'Phở', station: 'Bếp', stock: 10 });
  const tea = await shop.product({ name: 'Trà', station: 'Bar' });
  const send = async ({ id }) => (await shop.do('sendToKitchen', { orderId: id })).tickets;
  const ticketsOf = async ({ id }) => (await shop.query(`{ order(id: "${id}") { tickets { ${TICKET} } } }`)).tickets;
  return { shop, pho, tea, send, ticketsOf };
}

function printed(tickets) {
  return tickets.map(({ station, items }) => [
    station,
    ...items.map(({ kind, quantity, name, note, reason }) => [kind, quantity, name, reason ?? note].join(' ').trim()),
  ]);
}

test('each station gets only what changed since the last send', async () => {
  const { shop, pho, tea, send } = await restaurant();
  const order = await shop.draft([pho, pho, tea]);
  const orderId = order.id;
  expect(printed(await send(order))).toEqual([
    ['Bếp', 'NEW 2 Phở'],
    ['Bar', 'NEW 1 Trà'],
  ]);
  expect(await send(order)).toEqual([]);

  const changes = [
    { itemId: order.items[0].id, quantityChange: 1, note: 'Không hành' },
    { itemId: order.items[1].id, remove: true },
  ];
  expect(await shop.try('updateItems', { orderId, changes })).toBeRefused('INVALID_INPUT', 'reason');
  await shop.do('updateItems', { orderId, changes, reason: 'Đổi ý' });
  expect(printed(await send(order))).toEqual([
    ['Bếp', 'NOTE 2 Phở Không hành', 'NEW 1 Phở Không hành'],
    ['Bar', 'VOID 1 Trà Đổi ý'],
  ]);
});

test('devices that send at once make one ticket', async () => {
  const { shop, pho, send } = await restaurant();
  const order = await shop.draft([pho]);
  expect((await Promise.all(times(4, () => send(order)))).flat()).toHaveLength(1);
  expect(await shop.stock(pho)).toEqual({ available: 9, held: 0 });
});

test('sending takes stock and can refuse; checkout holds, and a release returns, only the rest', async () => {
  const { shop, pho, send } = await restaurant();
  const greedy = await shop.draft([{ productId: pho.id, quantity: 11 }]);
  expect(await shop.try('sendToKitchen', { orderId: greedy.id })).toBeRefused('OUT_OF_STOCK');

  const draft = await shop.draft([pho, pho]);
  await send(draft);
  const { order } = await shop.do('addItem', { orderId: draft.id, productId: pho.id, quantity: 1 });
  await shop.checkOut(order);
  expect(await shop.stock(pho)).toEqual({ available: 7, held: 1 });
  await shop.do('reopenOrder', { orderId: order.id });
  expect(await shop.stock(pho)).toEqual({ available: 8, held: 0 });
  await send(await shop.checkOut(order));
  await shop.do('reopenOrder', { orderId: order.id });
  expect(await shop.stock(pho)).toEqual({ available: 7, held: 0 });
});

test.each([
  [false, 9],
  [true, 10],
])('cancelling tells the kitchen at once, and with restock %s leaves %i', async (restock, available) => {
  const { shop, pho, send, ticketsOf } = await restaurant();
  const order = await shop.draft([pho]);
  await send(order);
  await shop.do('cancelOrder', { orderId: order.id, reason: 'Khách về', restock });
  expect(printed(await ticketsOf(order)).at(-1)).toEqual(['Bếp', 'VOID 1 Phở Khách về']);
  expect(await shop.stock(pho)).toEqual({ available, held: 0 });
});

test('sent quantities and tickets follow dishes through a merge, a split and the payment', async () => {
  const { shop, pho, send, ticketsOf } = await restaurant();
  const [target, source] = [await shop.draft([pho]), await shop.draft([pho, pho])];
  const [ticket] = await send(source);
  const { order } = await shop.do('mergeOrders', { orderId: target.id, sourceOrderIds: [source.id] });
  expect(order.items).toMatchObject([{ quantity: 3, sentQuantity: 2 }]);
  const parts = [{ items: [{ itemId: order.items[0].id, quantity: 1 }] }];
  const [part] = (await shop.do('splitOrder', { orderId: order.id, parts })).newOrders;
  expect([printed(await send(order)), await send(part)]).toEqual([[['Bếp', 'NEW 1 Phở']], []]);

  const { order: paid } = await shop.pay(await shop.checkOut(part));
  await shop.do('markTicketReady', { ticketId: ticket.id });
  expect((await shop.order(paid.id)).version).toBe(paid.version + 1);
  expect(await ticketsOf(paid)).toMatchObject([{ id: ticket.id, readyAt: expect.any(String) }]);
  expect(await shop.stock(pho)).toEqual({ available: 7, held: 0 });
});

test('a takeaway is sent when it is paid, and a table only when asked, without what was refunded', async () => {
  const { shop, pho, send, ticketsOf } = await restaurant();
  const { order: takeaway } = await shop.pay(await shop.checkedOut([pho, await shop.product({ name: 'Khăn' })]));
  expect(printed(await ticketsOf(takeaway))).toEqual([['Bếp', 'NEW 1 Phở']]);

  const tableId = (await shop.do('saveTable', { name: '1' })).table.id;
  const { order } = await shop.pay(await shop.checkedOut([pho, pho, pho], { tableId }));
  const items = [{ itemId: order.items[0].id, quantity: 1 }];
  await shop.do('refundOrder', { orderId: order.id, items, restock: true, reason: 'Gọi thừa' });
  expect(printed(await send(order))).toEqual([['Bếp', 'NEW 2 Phở']]);
  expect(await shop.query(`{ order(id: "${order.id}") { hasUnsent } }`)).toEqual({ hasUnsent: false });
  expect(await shop.stock(pho)).toEqual({ available: 7, held: 0 });
});

test("a screen sees its station's tickets, and the tablets see them marked ready", async () => {
  const { shop, pho, tea, send } = await restaurant();
  const cook = await shop.tablet('KITCHEN');
  const order = await shop.draft([pho, tea]);
  const [ticket] = await send(order);
  const screen = cook.watch(`subscription { kitchenTickets(station: "bếp") { reset tickets { ${TICKET} } } }`);
  const tablet = shop.watch(`subscription { orderUpdated(orderId: "${order.id}") { tickets { readyAt } } }`);
  expect(await screen.until()).toEqual({ reset: true, tickets: [ticket] });
  await tablet.until();

  const { readyAt } = (await cook.do('markTicketReady', { ticketId: ticket.id })).ticket;
  expect(await screen.until(({ reset }) => !reset)).toMatchObject({ tickets: [{ id: ticket.id, readyAt }] });
  expect(await tablet.until(({ tickets }) => tickets[0].readyAt)).toEqual({
    tickets: [{ readyAt }, { readyAt: null }],
  });
});

test("all of an order's tickets can be marked ready at once", async () => {
  const { shop, send, ticketsOf } = await restaurant();
  const order = await shop.draft(times(8, (index) => ({ custom: { name: 'Món', unitPrice: 1, station: `${index}` } })));
  await Promise.all((await send(order)).map(({ id }) => shop.do('markTicketReady', { ticketId: id })));
  expect((await ticketsOf(order)).filter(({ readyAt }) => readyAt)).toHaveLength(8);
});

test('a split sends what was waiting, and an emptied order keeps nothing for the next guests', async () => {
  const { shop, pho, send, ticketsOf } = await restaurant();
  const order = await shop.draft([pho], { note: 'Sinh nhật' });
  const [{ id: itemId }] = order.items;
  await send(order);
  await shop.do('updateItems', { orderId: order.id, changes: [{ itemId, note: 'Không đậu phộng' }] });
  const split = await shop.do('splitOrder', { orderId: order.id, parts: [{ items: [{ itemId, quantity: 1 }] }] });
  expect(printed(await ticketsOf(split.newOrders[0])).at(-1)).toEqual(['Bếp', 'NOTE 1 Phở Không đậu phộng']);
  expect([split.order.note, split.newOrders[0].note]).toEqual([null, 'Sinh nhật']);
});

test('a takeaway is not made if it is written off, and is voided if it is refunded and restocked', async () => {
  const { shop, pho, ticketsOf } = await restaurant();
  const unpaid = await shop.checkedOut([pho]);
  await shop.do('writeOffOrder', { orderId: unpaid.id, reason: 'Khách bỏ' });
  expect(await ticketsOf(unpaid)).toEqual([]);

  const { order } = await shop.pay(await shop.checkedOut([pho, pho]));
  const items = [{ itemId: order.items[0].id, quantity: 1 }];
  await shop.do('refundOrder', { orderId: order.id, items, restock: true, reason: 'Đổi ý' });
  expect(printed(await ticketsOf(order))).toEqual([
    ['Bếp', 'NEW 2 Phở'],
    ['Bếp', 'VOID 1 Phở Đổi ý'],
  ]);
});
