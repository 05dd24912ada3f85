// One pass through the whole API. `mutate` and `ask` are timed; the store's own methods only set the scene.
import { randomUUID } from 'node:crypto';
import { DISCREPANCY, PAYMENT, TICKET } from '../test/support/tablet.ts';
import { menuCsv } from './store.ts';

const REASON = { reason: 'benchmark' };

async function menuAndPeople({ mutate, ask, size, store }) {
  const name = randomUUID();
  const { category } = await mutate('saveCategory', { name });
  await mutate('saveModifierGroup', { name: 'Cỡ', min: 0, max: 1, options: [{ name: 'Lớn', price: 5000 }] });
  const productId = (
    await mutate('saveProduct', { sku: name, name, price: 1000, trackStock: true, categoryId: category.id })
  ).product.id;
  await mutate('adjustStock', { productId, change: 5 });
  await mutate('countStock', { productId, counted: 3 });
  await mutate('setSoldOut', { productId, soldOut: true });
  await mutate('deleteCategory', { categoryId: category.id });
  const price = 30_000 + Math.floor(Math.random() * 1000);
  await mutate('importMenu', { csv: menuCsv(size.products, () => price) });
  await mutate('saveTable', { name: 'Bàn 0' });
  await mutate('updateStore', { phone: name });

  const { code } = await mutate('createPairingCode', { name, role: 'CASHIER' });
  const { device, token } = await mutate('pairDevice', { code });
  const { staff } = await mutate('saveStaff', { name, role: 'CASHIER', pin: '1234' });
  await mutate('signIn', { staffId: staff.id, pin: '1234' }, token);
  await mutate('signOut', undefined, token);
  await mutate('revokeDevice', { deviceId: device.id });

  for (const query of [
    'me { name store { name paymentMethods } }',
    'devices { id name }',
    'staff { id name }',
    'categories { id name }',
    'modifierGroups { id options { id name } }',
    `product(id: "${productId}") { name stock { available } }`,
    'products(search: "ca phe sua da 77") { nodes { id name price category { name } stock { available } } }',
    `stockMovements(productId: "${store.products[0]}") { nodes { kind availableChange } }`,
    'menuCsv',
  ]) {
    await ask(query);
  }
}

async function largeOrder({ mutate, ask, store, menu, subscribes }) {
  const orderId = (await mutate('createOrder', {})).order.id;
  await Promise.all(
    menu.map((productId) => store.mutate('addItem', { orderId, productId, quantity: 2 }, 'error { message }')),
  );
  const { items } = (await mutate('addItem', { orderId, productId: menu[0], quantity: 1 })).order;
  await mutate('updateItems', { orderId, changes: items.map(({ id }) => ({ itemId: id, quantityChange: 1 })) });
  await mutate('updateOrder', { orderId, discount: { percent: 7.5 } });
  const { newOrders } = await mutate('splitOrder', {
    orderId,
    parts: [{ items: items.map(({ id }) => ({ itemId: id, quantity: 1 })) }],
  });
  const { total } = (await mutate('mergeOrders', { orderId, sourceOrderIds: [newOrders[0].id] })).order;
  await mutate('checkout', { orderId, expectedTotal: total });
  await mutate('reopenOrder', { orderId });
  const { tickets } = await mutate('sendToKitchen', { orderId });
  await ask(`order(id: "${orderId}") { … }`);
  await ask(`receipt(orderId: "${orderId}") { html }`);
  if (subscribes) {
    await ask(`orderUpdated(orderId: "${orderId}") { … }`, 'subscription');
    await ask('storeOrders { reset orders { … } }', 'subscription');
    await ask(`kitchenTickets { tickets { ${TICKET} } }`, 'subscription');
    await ask('menuUpdated { version }', 'subscription');
  }
  await mutate('markTicketReady', { ticketId: tickets[0].id });
  await mutate('clearItems', { orderId, ...REASON });
  await mutate('cancelOrder', { orderId });
}

async function money({ mutate, ask, store, simulator, account, accountId, subscribes }) {
  const shiftId = (await mutate('openShift', { openingFloat: 500_000 })).shift.id;
  const cash = await mutate('startPayment', { orderId: await store.checkedOut(), method: 'CASH' });
  await mutate('correctPayment', { paymentId: cash.payment.id, method: 'EXTERNAL', ...REASON });
  await mutate('refundOrder', { orderId: cash.order.id, amount: 1000, ...REASON });
  await mutate('writeOffOrder', { orderId: await store.checkedOut(), ...REASON });

  const link = async () =>
    store.mutate(
      'startPayment',
      { orderId: await store.checkedOut(), method: 'VNPAY' },
      'order { id } payment { id payUrl } error { message }',
    );
  const [paid, given] = [await link(), await link()];
  await ask(`openPayments { nodes { ${PAYMENT} } }`);
  await mutate('cancelPayment', { paymentId: given.payment.id });
  await mutate('settlePayment', { paymentId: given.payment.id, succeeded: false, ...REASON });
  for (const { payment } of [paid, given]) {
    await simulator.pay(payment.payUrl, { ipn: 'drop' });
    await mutate('ipn', { accountId, query: simulator.buildIpn(payment.payUrl).query });
  }
  const { nodes } = await ask(`discrepancies(open: true) { nodes { ${DISCREPANCY} } }`);
  await mutate('resolveDiscrepancy', { discrepancyId: nodes[0].id, resolution: 'ACCEPT', ...REASON });
  simulator.next(account, 'refund', { answer: 'error' });
  const { refunds } = await store.mutate(
    'refundOrder',
    { orderId: paid.order.id, amount: 10_000, ...REASON },
    'refunds { id } error { message }',
  );
  await mutate('settleRefund', { refundId: refunds[0].id, succeeded: true, ...REASON });
  await mutate('moveCash', { direction: 'OUT', amount: 1000, ...REASON });
  await ask('currentShift { drawer { expected } }');
  await mutate('closeShift', { shiftId, counted: 499_000 });

  if (subscribes) await ask(`paymentUpdated(orderId: "${paid.order.id}") { ${PAYMENT} }`, 'subscription');
  const yesterday = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10);
  for (const query of [
    `payment(id: "${paid.payment.id}") { ${PAYMENT} }`,
    'orders(status: [COMPLETED]) { nodes { … } }',
    'tables { name openOrders { … } }',
    'shifts { nodes { drawer { expected } } }',
    `ledgerEntries(day: "${yesterday}") { nodes { account debit credit } }`,
    'trialBalance { account debit credit }',
    `salesReport(from: "${yesterday}") { total csv }`,
  ]) {
    await ask(query);
  }
}

export async function playEverything(world) {
  await menuAndPeople(world);
  await largeOrder(world);
  await money(world);
}
