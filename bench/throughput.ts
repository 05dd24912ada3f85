import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { sql } from '../test/support/postgres.ts';
import { chotJson } from '../test/support/process.ts';
import { measure, pick, range, send } from './load.ts';

/** Opens a new order after every 8 adds. Opening it takes time, and is not counted. */
function adder(store) {
  let orderId;
  let adds = 0;
  return {
    async prepare() {
      if (adds++ % 8 === 0) orderId = await store.open();
    },
    step: () => store.add(orderId),
  };
}

export function adds(stores, clients) {
  return (seconds) =>
    measure(
      range(clients, (index) => adder(stores[index % stores.length])),
      seconds,
    );
}

export function addsToOneOrder(store) {
  return async (seconds) => {
    const orderId = await store.open();
    const menu = store.products.slice(0, 8);
    const result = await measure(
      range(8, () => ({ step: () => store.add(orderId, pick(menu)) })),
      seconds,
    );
    const { items } = await store.query('query ($id: ID!) { order(id: $id) { items { quantity } } }', { id: orderId });
    const stored = items.reduce((all, { quantity }) => all + quantity, 0);
    if (stored !== result.count) throw new Error(`${result.count} adds were acknowledged, and ${stored} stored`);
    return result;
  };
}

export function sales(store, productId?) {
  return (seconds) =>
    measure(
      range(16, () => ({ step: () => store.sell(productId) })),
      seconds,
    );
}

export async function connectVnpay(store, simulator) {
  const account = simulator.newAccount('vnpay');
  const added = await chotJson(
    ['provider', 'add', 'vnpay', '--store', store.storeId],
    store.env,
    JSON.stringify(account),
  );
  simulator.register('vnpay', account, added.ipnUrl);
  return { ...added, path: new URL(added.ipnUrl).pathname };
}

/** Each IPN pays a real order of three lines: the ledger is posted, the stock sold and the order completed. */
export function ipns(store, simulator, { path }, count) {
  return async (seconds) => {
    const waiting = await pLimit(16).map(range(count), async () => {
      const input = { orderId: await store.checkedOut(), method: 'VNPAY' };
      const { payment } = await store.mutate('startPayment', input, 'payment { payUrl } error { message }');
      return simulator.buildIpn(payment.payUrl, { success: true }).query;
    });
    // Each link's first look-up is part of making it, not of settling it.
    const due = 'SELECT FROM "Payment" WHERE "settledAt" IS NULL AND "lastCode" IS NULL LIMIT 1';
    while ((await sql(store.env.DATABASE_URL, due)).length > 0) await sleep(500);

    const step = async () => {
      const { text } = await send(store.url, { method: 'GET', path: `${path}?${waiting.pop()}` });
      if (JSON.parse(text).RspCode !== '00') throw new Error(`An IPN was answered ${text}`);
    };
    let left = waiting.length;
    return measure(
      range(16, () => ({ step, exhausted: () => left-- <= 0 })),
      seconds * 10,
    );
  };
}
