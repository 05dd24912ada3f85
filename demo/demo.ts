// Two tablets on one order, against a real server process, over HTTP and WebSocket.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatMoney } from '../src/model/money.ts';
import { installBinaries } from '../src/platform/postgres-binaries.ts';
import { chot, spawnServer } from '../test/support/process.ts';
import { Tablet } from '../test/support/tablet.ts';

/** The simulator takes the money for a code that ends in 02, never answers, and loses the IPN. */
const STALLING_WALLET = '123456789012345602';

async function pair(manager, name) {
  const { code } = await manager.do('createPairingCode', { name, role: 'CASHIER' });
  const { token } = await new Tablet(manager.url).do('pairDevice', { code });
  return Object.assign(new Tablet(manager.url, token), { name });
}

/** Prints what the tablet's screen shows, as it changes, until the order is complete. */
async function screen(tablet, watcher) {
  let version = 0;
  let shown;
  for (;;) {
    const order = await watcher.until((seen) => seen.version > version);
    const lines = order.items.map(({ name, quantity }) => `${name} × ${quantity}`).join(', ') || '(trống)';
    const text = [lines, formatMoney(order.total), order.status, order.paymentMessage].filter(Boolean).join(' · ');
    if (text !== shown) console.log(`  ${tablet.name}: ${text}`);
    [version, shown] = [order.version, text];
    if (order.status === 'COMPLETED') return;
  }
}

async function play(manager) {
  const tablets = [await pair(manager, 'Tablet A'), await pair(manager, 'Tablet B')];
  const [a, b] = tablets;
  const [burger] = (await a.query('{ products(search: "burger") { nodes { id } } }')).nodes;
  const orderId = (await a.do('createOrder', {})).order.id;
  const watchers = tablets.map((tablet) => tablet.watchOrder(orderId));
  const bothSee = (test) => Promise.all(watchers.map(({ until }) => until(test))).then(() => sleep(300));
  const screens = tablets.map((tablet, index) => screen(tablet, watchers[index]));
  await bothSee(() => true);

  console.log('\nA adds "burger × 2" and B adds "burger × 1", at the same moment.');
  await Promise.all([
    a.do('addItem', { orderId, productId: burger.id, quantity: 2 }),
    b.do('addItem', { orderId, productId: burger.id, quantity: 1 }),
  ]);
  await bothSee(({ version }) => version === 3);

  console.log('\nA checks out, which holds the stock.');
  await a.do('checkout', { orderId, expectedTotal: (await a.order(orderId)).total });
  await bothSee(({ status }) => status === 'PROCESSING');

  console.log("\nA scans the customer's MoMo code. MoMo takes the money and never answers.");
  await a.do('startPayment', { orderId, method: 'MOMO', paymentCode: STALLING_WALLET });
  await bothSee(({ paymentState }) => paymentState === 'CONFIRMING');

  const { error } = await b.try('startPayment', { orderId, method: 'CASH' });
  console.log(`\nB tries to take cash instead: ${error.code}. Chốt asks MoMo what happened.`);
  await Promise.all(screens);
  await Promise.all(tablets.map((tablet) => tablet.close()));
}

await installBinaries();
const env = {
  CHOT_DATA_DIR: mkdtempSync(join(tmpdir(), 'chot-demo-')),
  CHOT_CHARGE_TIMEOUT_SECONDS: '3',
  CHOT_LOOKUP_SECONDS: '4',
};
console.log('Starting Chốt on a temporary database, with the charge timeout cut from 30 s to 3 s.\n');
const server = await spawnServer(env);
try {
  let token;
  while (!token) token = /Token +(\S+)/.exec(await sleep(10, server.output.join('\n')))?.[1];
  await play(new Tablet(server.url, token));
  const audit = await chot(['audit'], env);
  console.log(`\n${audit.stdout}`);
  process.exitCode = audit.code;
} finally {
  await server.stop();
  rmSync(env.CHOT_DATA_DIR, { recursive: true });
}
