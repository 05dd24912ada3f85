// Vendure, installed apart from Chốt's own dependencies, and the workloads that it can run.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { sql } from '../test/support/postgres.ts';
import { graphql, measure, pick, range, timed } from './load.ts';

const FOLDER = fileURLToPath(new URL('.peer', import.meta.url));
const REPLY = '{ ... on Order { id total lines { id quantity linePrice } } ... on ErrorResult { message } }';
const ADD = `mutation ($id: ID!) { addItemToOrder(productVariantId: $id, quantity: 1) ${REPLY} }`;
const CHECK_OUT = `mutation { transitionOrderToState(state: "ArrangingPayment") ${REPLY} }`;
const PAY = `mutation { addPaymentToOrder(input: { method: "cash", metadata: {} }) ${REPLY} }`;

function install() {
  cpSync(fileURLToPath(new URL('vendure', import.meta.url)), FOLDER, { recursive: true });
  if (existsSync(`${FOLDER}/node_modules/@vendure/core`)) return;
  console.error('Installing Vendure');
  execFileSync('npm', ['install', '--ignore-scripts', '--prefix', FOLDER], { cwd: FOLDER, stdio: ['ignore', 2, 2] });
}

async function start(databaseUrl, switches, cleanUp) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const env = {
    DATABASE_URL: databaseUrl,
    PORT: port,
    NODE_ENV: 'production',
    VENDURE_DISABLE_TELEMETRY: 'true',
    ...switches,
  };
  const child = spawn(process.execPath, ['server.mjs'], { cwd: FOLDER, env, stdio: ['ignore', 'pipe', 'inherit'] });
  cleanUp.push(() => child.kill('SIGKILL'));
  await new Promise((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => (line === 'ready' ? resolve() : console.error(line)));
    child.once('exit', () => reject(new Error('Vendure did not start')));
  });
  return new URL(`http://127.0.0.1:${port}/shop-api`);
}

/** A shopper's token names their active order, which Vendure opens with the first add. */
function shopper(url) {
  let token;
  return async (query, variables?) => {
    const { result, headers } = await graphql(url, token, query, variables);
    token = headers['vendure-auth-token'] ?? token;
    if (!result?.id) throw new Error(`Vendure refused: ${result?.message}`);
  };
}

export async function openPeer(databaseUrl, cleanUp) {
  install();
  const url = await start(databaseUrl, { SEED: '1' }, cleanUp);
  let lockingUrl;
  const startMs = await timed(async () => {
    lockingUrl = await start(databaseUrl, { LOCK_ORDER: '1' }, cleanUp);
  });
  const variants = (await sql(databaseUrl, 'SELECT id FROM product_variant')).map(({ id }) => id);
  // Without fresh statistics, a young database gives it bad plans.
  const analysed = (run) => async (seconds) => {
    await sql(databaseUrl, 'ANALYZE');
    return measure(await run(), seconds);
  };

  const adder = () => {
    let call;
    let adds = 0;
    return {
      step() {
        if (adds++ % 8 === 0) call = shopper(url);
        return call(ADD, { id: pick(variants) });
      },
    };
  };
  const seller = () => {
    const call = shopper(url);
    return {
      async step() {
        for (let line = 0; line < 3; line++) await call(ADD, { id: pick(variants) });
        await call(CHECK_OUT);
        await call(PAY);
      },
    };
  };
  return {
    startMs,
    adds: analysed(() => range(16, adder)),
    oneClient: analysed(() => [adder()]),
    sales: analysed(() => range(16, seller)),
    oneOrder: analysed(async () => {
      const call = shopper(lockingUrl);
      const menu = variants.slice(0, 8);
      await call(ADD, { id: menu[0] });
      return range(8, () => ({ step: () => call(ADD, { id: pick(menu) }) }));
    }),
  };
}
