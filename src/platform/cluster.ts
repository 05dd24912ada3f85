// The private PostgreSQL cluster. Every Chốt process that uses it keeps one connection; the last to leave stops it.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import lockfile from 'proper-lockfile';
import type { Log } from './log.ts';
import { findBinaries, isRoot, missingBinaries } from './postgres-binaries.ts';
import { SetupError } from './settings.ts';

export interface Cluster {
  url: string;
  secretKey: string;
  leave(): Promise<void>;
}

interface Secrets {
  password: string;
  secretKey: string;
  port: number;
}

const START_TIMEOUT_MS = 120_000;

/** True from the moment that another command begins to make it. */
export function hasCluster(dataDir: string): boolean {
  return fs.existsSync(join(dataDir, 'postgres'));
}

export async function joinCluster(dataDir: string, log: Log): Promise<Cluster> {
  fs.mkdirSync(join(dataDir, 'postgres'), { recursive: true, mode: 0o700 });
  let leaving = false;
  let presence: pg.Client;

  const enter = async (): Promise<Secrets> =>
    exclusively(dataDir, async () => {
      // Without this check, a copy of a stopped folder would reach the original, on the port that they share.
      const running = fs.existsSync(join(dataDir, 'postgres', 'data', 'postmaster.pid'));
      presence = (running && (await tryConnect(readSecrets(dataDir)))) || (await start(dataDir));
      presence.once('end', () => void reenter());
      return readSecrets(dataDir);
    });
  const reenter = async (): Promise<void> => {
    await sleep(500, undefined, { ref: false });
    if (leaving) return;
    await enter().catch((err) => {
      log.error({ err }, 'cannot restart the private database');
      return reenter();
    });
  };

  const secrets = await enter();
  return {
    url: urlOf(secrets),
    secretKey: secrets.secretKey,
    leave() {
      leaving = true;
      return exclusively(dataDir, async () => {
        const others = await presence
          .query("SELECT FROM pg_stat_activity WHERE application_name = 'chot presence' AND pid <> pg_backend_pid()")
          .catch(() => undefined);
        await presence.end();
        if (others?.rowCount === 0)
          await run(dataDir, 'pg_ctl', (home) => ['stop', '-m', 'fast', '-D', `${home}/data`]);
      });
    },
  };
}

async function exclusively<T>(dataDir: string, action: () => Promise<T>): Promise<T> {
  const release = await lockfile.lock(join(dataDir, 'postgres'), {
    stale: 5000,
    retries: { retries: START_TIMEOUT_MS / 50, factor: 1, minTimeout: 50 },
  });
  return action().finally(release);
}

function urlOf({ password, port }: Secrets): string {
  return `postgresql://chot:${password}@127.0.0.1:${port}/postgres`;
}

function writeSecrets(dataDir: string, secrets: Secrets): void {
  const file = join(dataDir, 'secrets.json');
  fs.writeFileSync(`${file}.new`, JSON.stringify(secrets), { mode: 0o600, flush: true });
  fs.renameSync(`${file}.new`, file);
}

function readSecrets(dataDir: string): Secrets {
  const file = join(dataDir, 'secrets.json');
  if (!fs.existsSync(file)) {
    if (fs.existsSync(join(dataDir, 'postgres', 'data'))) throw new SetupError(`${file} is missing. Restore it.`);
    const hex = (): string => randomBytes(32).toString('hex');
    writeSecrets(dataDir, { password: hex(), secretKey: hex(), port: 0 });
  }
  return JSON.parse(fs.readFileSync(file, 'utf8'));
}

async function tryConnect(secrets: Secrets): Promise<pg.Client | undefined> {
  const client = new pg.Client({
    connectionString: urlOf(secrets),
    application_name: 'chot presence',
    connectionTimeoutMillis: 5000,
  });
  // A lost connection also ends, and that is where it is handled.
  client.on('error', () => {});
  return client.connect().then(
    () => client,
    () => undefined,
  );
}

/** This port if it is free, so that other processes' addresses stay good; otherwise any free one. */
async function freePort(wanted: number): Promise<number> {
  const server = createServer().listen(wanted, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch {
    return freePort(0);
  }
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function start(dataDir: string): Promise<pg.Client> {
  const home = join(dataDir, 'postgres');
  let secrets = readSecrets(dataDir);
  if (!fs.existsSync(join(home, 'data'))) await initialise(dataDir, secrets);

  const deadline = Date.now() + START_TIMEOUT_MS;
  for (let failures = 0; Date.now() < deadline && failures < 20; await sleep(250)) {
    // Exits with 0 while a server is up, including one that is still recovering or stopping.
    if ((await run(dataDir, 'pg_ctl', (at) => ['status', '-D', `${at}/data`])) !== 0) {
      secrets = { ...secrets, port: await freePort(secrets.port) };
      writeSecrets(dataDir, secrets);
      // After a kill, this fails until the old server's children have noticed and gone.
      const launch = (at: string): string[] => ['start', '-D', `${at}/data`, '-o', `-p ${secrets.port}`];
      if ((await run(dataDir, 'pg_ctl', launch)) !== 0) failures++;
    }
    const client = await tryConnect(secrets);
    if (client) return client;
  }
  throw failed(dataDir, 'start');
}

/** Built aside and renamed, so that a kill halfway leaves nothing that looks like a cluster. */
async function initialise(dataDir: string, { password }: Secrets): Promise<void> {
  const home = join(dataDir, 'postgres');
  const draft = `new-${randomBytes(4).toString('hex')}`;
  const passwordFile = join(home, 'password');
  fs.writeFileSync(passwordFile, password, { mode: 0o600 });
  const user = serverUser();
  if (user) for (const path of [home, passwordFile]) fs.chownSync(path, user.uid, user.gid);
  const code = await run(dataDir, 'initdb', (at) => [
    ...['-D', `${at}/${draft}`, '-U', 'chot', `--pwfile=${at}/password`],
    ...['--auth=scram-sha-256', '--encoding=UTF8', '--locale=C', '--data-checksums'],
  ]);
  fs.rmSync(passwordFile);
  if (code !== 0) throw failed(dataDir, 'be created');
  fs.appendFileSync(
    join(home, draft, 'postgresql.conf'),
    "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nshared_buffers = 256MB\nmax_connections = 200\n",
  );
  fs.renameSync(join(home, draft), join(home, 'data'));
}

function failed(dataDir: string, step: string): SetupError {
  const file = join(dataDir, 'postgres.log');
  const lastLines = fs.readFileSync(file, 'utf8').trim().split('\n').slice(-8).join('\n');
  return new SetupError(`The private database could not ${step}. From ${file}:\n${lastLines}`);
}

/** PostgreSQL refuses to run as root. */
function serverUser(): { uid: number; gid: number } | undefined {
  if (!isRoot) return undefined;
  const user = /^postgres:/m.test(fs.readFileSync('/etc/passwd', 'utf8')) ? 'postgres' : 'nobody';
  const idOf = (flag: string): number => Number(execFileSync('id', [flag, user], { encoding: 'utf8' }));
  return { uid: idOf('-u'), gid: idOf('-g') };
}

async function run(dataDir: string, program: string, args: (home: string) => string[]): Promise<number> {
  const home = join(dataDir, 'postgres');
  const versionFile = join(home, 'data', 'PG_VERSION');
  const major = fs.existsSync(versionFile) ? Number(fs.readFileSync(versionFile, 'utf8')) : undefined;
  const binaries = findBinaries(major);
  if (!binaries) throw major ? new SetupError(`${dataDir} needs PostgreSQL ${major}. Install it.`) : missingBinaries();

  const output = fs.openSync(join(dataDir, 'postgres.log'), 'a', 0o600);
  const folder = fs.openSync(home, 'r');
  // The server's user may not be allowed down the path to root's folder, so it is handed the open folder instead.
  const child = spawn(join(binaries, program), args(isRoot ? '/proc/self/fd/3' : home), {
    ...serverUser(),
    cwd: '/',
    env: { PATH: process.env.PATH, LC_ALL: 'C' },
    stdio: ['ignore', output, output, folder],
  });
  for (const descriptor of [output, folder]) fs.closeSync(descriptor);
  const [code] = await once(child, 'exit');
  return code;
}
