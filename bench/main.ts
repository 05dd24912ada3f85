import { randomBytes } from 'node:crypto';
import { arch, availableParallelism } from 'node:os';
import { Option, program } from 'commander';
import { startSimulator } from '../src/simulator/simulator.ts';
import { openPostgres, scratchDatabase, sql } from '../test/support/postgres.ts';
import { chot, spawnServer } from '../test/support/process.ts';
import { addPastSales } from './history.ts';
import { closeConnections, inRounds, quantile, timed } from './load.ts';
import { openPeer } from './peer.ts';
import { Store } from './store.ts';
import { subscribers } from './subscribers.ts';
import { adds, addsToOneOrder, connectVnpay, ipns, sales } from './throughput.ts';
import { timeEverything } from './wide.ts';

const PARTS = ['throughput', 'subscribers', 'start', 'history', 'wide'];
const options = program
  .description('Measures the built server, on a private PostgreSQL or in scratch databases at DATABASE_URL.')
  .option('--peer', 'install Vendure, and measure it in the same run')
  .addOption(new Option('--only <part...>', 'run only these').choices(PARTS).default(PARTS))
  .option('--seconds <n>', 'the length of one run', Number, 5)
  .option('--rounds <n>', 'runs of each workload after its warm-up; the median is shown', Number, 3)
  .option('--history <n>', 'how many past sales to store', Number, 1_000_000)
  .parse()
  .opts();

const cleanUp = [];
const table = [['Workload', 'Chốt', 'Against', 'Ratio', 'Target', 'Met']];
const rate = ({ perSecond }) =>
  `${perSecond.toLocaleString('en', { maximumFractionDigits: perSecond < 100 ? 1 : 0 })}/s`;
const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
const row = (...cells) => table.push([...cells.slice(0, 5), cells[5] === undefined ? '' : cells[5] ? 'yes' : 'no']);

function versus(name, ours, theirs, p99Max?) {
  const times = theirs && ours.perSecond / theirs.perSecond;
  const met = theirs && times >= 15 && ours.p99 < (p99Max ?? Infinity);
  const target = p99Max ? `15×, p99 < ${p99Max} ms` : '15×';
  row(
    name,
    `${rate(ours)}, p99 ${ms(ours.p99)}`,
    theirs ? `Vendure ${rate(theirs)}` : '',
    theirs ? `${times.toFixed(1)}×` : '',
    target,
    met,
  );
}

function share(name, ours, base, baseName, least) {
  const part = (100 * ours.perSecond) / base.perSecond;
  row(name, rate(ours), `${baseName} ${rate(base)}`, `${part.toFixed(0)}%`, `${least}%`, part >= least);
}

async function newDatabase(postgres) {
  const database = await scratchDatabase(postgres.url);
  cleanUp.push(database.drop);
  return database.url;
}

async function newServer(postgres) {
  const env = { DATABASE_URL: await newDatabase(postgres), CHOT_SECRET_KEY: randomBytes(32).toString('hex') };
  const server = await spawnServer(env);
  cleanUp.push(server.stop);
  return { ...server, env };
}

async function throughput(server, simulator, peer) {
  const stores = [];
  for (let count = 0; count < 16; count++) stores.push(await Store.open(server));
  const [store] = stores;
  const both = (name, ours) => ({ [name]: ours, ...(peer && { [`peer ${name}`]: peer[name] }) });
  const result = await inRounds(
    {
      ...both('adds', adds([store], 16)),
      ownStores: adds(stores, 16),
      ...both('oneOrder', addsToOneOrder(store)),
      ...both('sales', sales(store)),
      oneProduct: sales(store, store.products[0]),
      ...both('oneClient', adds([store], 1)),
      ipns: ipns(store, simulator, await connectVnpay(store, simulator), options.seconds * 600),
    },
    options,
  );
  versus('Add item, 16 clients, own orders', result.adds, result['peer adds']);
  share('The same, each client in its own store', result.ownStores, result.adds, 'one store', 90);
  versus('Add item, 8 clients on one order', result.oneOrder, result['peer oneOrder'], 25);
  versus('Whole sale, 16 clients', result.sales, result['peer sales']);
  const [ours, theirs] = [result.oneClient.p50, result['peer oneClient']?.p50];
  row(
    'Add item, one client',
    `p50 ${ms(ours)}`,
    peer ? `Vendure ${ms(theirs)}` : '',
    peer ? `1/${(theirs / ours).toFixed(1)}` : '',
    '1/6',
    peer && theirs / ours >= 6,
  );
  share('Whole sale, all buying one tracked product', result.oneProduct, result.sales, 'spread out', 80);
  share('IPNs settled', result.ipns, result.adds, 'add item', 60);
}

async function history(postgres) {
  const empty = await Store.open(await newServer(postgres));
  const full = await Store.open(await newServer(postgres));
  await addPastSales(full, options.history);
  const workloads = {
    emptyAdds: adds([empty], 16),
    fullAdds: adds([full], 16),
    emptySales: sales(empty),
    fullSales: sales(full),
  };
  const result = await inRounds(workloads, options);
  const stored = `${options.history.toLocaleString('en')} past orders`;
  share(`Add item with ${stored}`, result.fullAdds, result.emptyAdds, 'empty', 90);
  share(`Whole sale with ${stored}`, result.fullSales, result.emptySales, 'empty', 90);
}

async function start({ env }, peer) {
  const times = [];
  for (let run = 0; run < 5; run++) {
    let server;
    times.push(
      await timed(async () => {
        server = await spawnServer(env);
        await fetch(`${server.url}/readyz`);
      }),
    );
    await server.stop();
  }
  const median = quantile(times, 0.5);
  row('Start to ready', ms(median), peer ? `Vendure ${ms(peer.startMs)}` : '', '', '< 1 s', median < 1000);
}

function printTable([header, ...rows]) {
  if (rows.length > 0)
    console.log(
      `\n${[header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`,
    );
}

async function run() {
  const wanted = (part) => options.only.includes(part);
  const postgres = await openPostgres();
  cleanUp.push(postgres.close);
  const simulator = await startSimulator();
  cleanUp.push(() => simulator.close());
  const [{ version, fsync }] = await sql(
    postgres.url,
    "SELECT current_setting('server_version') AS version, current_setting('fsync') AS fsync",
  );
  console.log(
    `${availableParallelism()} ${arch()} cores, Node ${process.version}, PostgreSQL ${version}, fsync ${fsync}`,
  );

  const kept = cleanUp.length;
  const part = async (name, measure) => {
    if (name.some(wanted)) await measure();
    await undo(kept);
  };
  await part(['throughput', 'subscribers', 'start'], async () => {
    const server = await newServer(postgres);
    const peer = options.peer ? await openPeer(await newDatabase(postgres), cleanUp) : undefined;
    if (wanted('throughput')) await throughput(server, simulator, peer);
    if (wanted('subscribers')) {
      const { p50, p99, megabytes } = await subscribers(
        await Store.open(server),
        server.pid,
        Math.max(options.seconds * options.rounds, 1),
      );
      const figures = `p50 ${ms(p50)}, p99 ${ms(p99)}, ${megabytes.toFixed(0)} MB`;
      row(
        '10,000 subscribers, 200 changes a second',
        figures,
        '',
        '',
        'p99 < 50 ms, < 600 MB',
        p99 < 50 && megabytes < 600,
      );
    }
    if (wanted('start')) await start(server, peer);
    const audit = await chot(['audit'], server.env);
    if (audit.code !== 0) throw new Error(`The audit failed:\n${audit.stdout}${audit.stderr}`);
  });
  await part(['history'], () => history(postgres));
  printTable(table);
  await part(['wide'], async () => printTable(await timeEverything(() => newServer(postgres), simulator)));
}

async function undo(downTo) {
  closeConnections();
  while (cleanUp.length > downTo) await cleanUp.pop()();
}

process.once('SIGINT', () => undo(0).finally(() => process.exit(130)));
await run().finally(() => undo(0));
