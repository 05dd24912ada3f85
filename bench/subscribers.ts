import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import WebSocket from 'ws';
import { pick, quantile, range } from './load.ts';

const ORDERS = 2500;
const DEVICES_PER_ORDER = 4;
const CHANGES_PER_SECOND = 200;
const QUERY =
  'subscription ($id: ID!) { orderUpdated(orderId: $id) { id version status total paymentMessage items { id name quantity total } } }';

/** Resolves once the snapshot has come. It speaks the protocol directly, so that 10,000 clients stay light. */
async function subscribe(store, orderId, onVersion) {
  const socket = new WebSocket(store.url.href.replace('http', 'ws'), 'graphql-transport-ws');
  const next = async () => JSON.parse((await once(socket, 'message'))[0]);
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'connection_init', payload: { authorization: `Bearer ${store.token}` } }));
  await next();
  socket.send(JSON.stringify({ type: 'subscribe', id: '1', payload: { query: QUERY, variables: { id: orderId } } }));
  if (!(await next()).payload.data) throw new Error('A subscription was refused');
  return socket.on('message', (message) => onVersion(JSON.parse(message).payload.data.orderUpdated.version));
}

/** From sending a change until the last of its order's devices has it. Changes are sent on time, answered or not. */
export async function subscribers(store, serverPid, seconds) {
  const limit = pLimit(32);
  const orders = await limit.map(range(ORDERS), async () => {
    const id = await store.open();
    for (let line = 0; line < 3; line++) await store.add(id);
    return { id, version: 4, sentAt: 0, behind: 0 };
  });
  let delays = [];
  const sockets = await limit.map(range(ORDERS * DEVICES_PER_ORDER), (index) => {
    const order = orders[index % ORDERS];
    return subscribe(store, order.id, (version) => {
      if (version === order.version && --order.behind === 0) delays.push(performance.now() - order.sentAt);
    });
  });

  async function change(count) {
    delays = [];
    const start = performance.now();
    const sent = [];
    for (let index = 0; index < count; index++) {
      await sleep(Math.max(0, start + (index * 1000) / CHANGES_PER_SECOND - performance.now()));
      let order = pick(orders);
      for (let tries = 0; order.behind > 0; tries++) {
        if (tries > ORDERS) throw new Error('The subscribers have stopped hearing of changes');
        order = pick(orders);
      }
      Object.assign(order, { version: order.version + 1, sentAt: performance.now(), behind: DEVICES_PER_ORDER });
      sent.push(store.add(order.id));
    }
    await Promise.all(sent);
    for (let waited = 0; delays.length < count; waited++) {
      if (waited > 100) throw new Error(`${count - delays.length} changes never reached every device`);
      await sleep(50);
    }
  }
  await change(CHANGES_PER_SECOND * 3);
  await change(CHANGES_PER_SECOND * seconds);

  const megabytes =
    process.platform === 'linux'
      ? Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${serverPid}/status`, 'utf8'))[1]) / 1024
      : Number.NaN;
  for (const socket of sockets) socket.terminate();
  return { p50: quantile(delays, 0.5), p99: quantile(delays, 0.99), megabytes };
}
