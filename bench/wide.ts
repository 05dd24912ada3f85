// Every query, mutation, subscription and command, one at a time, at a usual size and at ten times that.
import { randomUUID } from 'node:crypto';
import { chot, chotJson } from '../test/support/process.ts';
import { mutationDocument, ORDER, publicSchema, Tablet } from '../test/support/tablet.ts';
import { addPastSales } from './history.ts';
import { graphql, quantile, range, timed } from './load.ts';
import { playEverything } from './script.ts';
import { menuCsv, Store } from './store.ts';

const USUAL = { lines: 50, products: 2000, sales: 10_000, tables: 20 };
const REPEATS = 5;

const over = {
  HTTP:
    (store) =>
    async (query, variables, token = store.token) =>
      (await graphql(store.url, token, query, variables)).result,
  WebSocket:
    (store, sockets) =>
    async (query, variables, token = store.token) => {
      if (!sockets.has(token)) sockets.set(token, new Tablet(store.url.origin, token));
      const watcher = sockets.get(token).watch(query, variables);
      return watcher.until().finally(watcher.stop);
    },
};

async function setUp(server, simulator, size) {
  const store = await Store.open(server);
  await addPastSales(store, size.sales);
  const account = simulator.newAccount('vnpay');
  const input = JSON.stringify({ ...account, lookupGapSeconds: 0 });
  const { accountId } = await chotJson(['provider', 'add', 'vnpay', '--store', store.storeId], store.env, input);
  await store.mutate('importMenu', { csv: menuCsv(size.products) }, 'error { message }', false);
  for (const index of range(size.tables)) {
    const { table } = await store.mutate(
      'saveTable',
      { name: `Bàn ${index}` },
      'table { id } error { message }',
      false,
    );
    const { order } = await store.mutate('createOrder', { tableId: table.id });
    for (const _ of range(8)) await store.add(order.id);
  }
  const products = [];
  for (let after; products.length < size.lines; ) {
    const page = await store.query(
      'query ($after: String) { products(first: 200, after: $after) { nodes { id } pageInfo { endCursor } } }',
      { after },
    );
    products.push(...page.nodes.map(({ id }) => id));
    after = page.pageInfo.endCursor;
  }
  const menu = products.slice(0, size.lines);
  for (const productId of menu) await store.mutate('adjustStock', { productId, change: 1e6 }, 'error { message }');
  return { store, simulator, account, accountId, menu, size };
}

async function timeApi(world, send, record) {
  const call = async (name, query, variables, token?) => {
    let result;
    record(
      name,
      await timed(async () => {
        result = await send(query, variables, token);
      }),
    );
    if (result?.error) throw new Error(`${name}: ${result.error.message}`);
    return result;
  };
  const mutate = (name, input, token?) => {
    const { query, keyed } = mutationDocument(name);
    return call(name, query, { input: keyed ? { idempotencyKey: randomUUID(), ...input } : input }, token);
  };
  const ask = (text, kind = 'query') => call(/^\w+/.exec(text)[0], `${kind} { ${text.replaceAll('…', ORDER)} }`);
  for (const _ of range(REPEATS)) await playEverything({ ...world, mutate, ask });
}

async function timeCommands({ store, accountId, size }, record) {
  const run = async (name, args, input?, expected = 0) => {
    const ms = await timed(async () => {
      const { code, stderr } = await chot(args, store.env, input);
      if (code !== expected) throw new Error(`${name}: ${stderr}`);
    });
    record(name, ms);
  };
  const here = ['--store', store.storeId];
  const { storeId } = await chotJson(['store', 'create', 'Empty'], store.env);
  const from = new Date(Date.now() - 60 * 86_400_000).toISOString().slice(0, 10);
  const to = new Date(Date.now() + 86_400_000).toISOString().slice(0, 10);
  await run('chot store list', ['store', 'list']);
  await run('chot menu import', ['menu', 'import', '-', '--store', storeId], menuCsv(size.products));
  await run('chot menu export', ['menu', 'export', ...here]);
  await run('chot report, all sales', ['report', ...here, '--from', from, '--to', to]);
  const statement = ['Reference,Amount', ...range(size.products, (index) => `STRAY${index},50000`)].join('\n');
  await run('chot reconcile, every row differing', ['reconcile', '-', '--account', accountId], statement, 2);
  await run('chot audit', ['audit']);
}

export async function timeEverything(newServer, simulator) {
  const columns = [];
  for (const factor of [1, 10]) {
    const size = Object.fromEntries(Object.entries(USUAL).map(([name, count]) => [name, count * factor]));
    const world = await setUp(await newServer(), simulator, size);
    for (const [transport, sender] of Object.entries(over)) {
      console.error(`everything, ${factor}×, over ${transport}`);
      const times = new Map();
      const record = (name, ms) => times.set(name, [...(times.get(name) ?? []), ms]);
      const sockets = new Map();
      await timeApi({ ...world, subscribes: transport === 'WebSocket' }, sender(world.store, sockets), record);
      if (transport === 'HTTP') await timeCommands(world, record);
      for (const socket of sockets.values()) await socket.close();
      columns.push({ title: `${transport} ${factor}×`, times });
    }
  }

  const roots = [publicSchema.getQueryType(), publicSchema.getMutationType(), publicSchema.getSubscriptionType()];
  const names = new Set(columns.flatMap(({ times }) => [...times.keys()]));
  const untimed = roots.flatMap((root) => Object.keys(root.getFields())).filter((name) => !names.has(name));
  if (untimed.length > 0) throw new Error(`The benchmark leaves out ${untimed.join(', ')}`);

  const rows = [...names].map((name) => [name, ...columns.map(({ times }) => quantile(times.get(name) ?? [], 0.5))]);
  const worst = ([, ...medians]) => Math.max(...medians.filter(Boolean));
  const shown = rows
    .sort((a, b) => worst(b) - worst(a))
    .map(([name, ...medians]) => [name, ...medians.map((ms) => ms?.toFixed(ms < 10 ? 1 : 0) ?? '')]);
  return [['Median ms', ...columns.map(({ title }) => title)], ...shown];
}
