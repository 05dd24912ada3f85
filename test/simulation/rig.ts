// What a run is made of: a private cluster, two `chot serve` processes, the providers, and the way in for their IPNs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { joinCluster } from '../../src/platform/cluster.ts';
import { createLog } from '../../src/platform/log.ts';
import { installBinaries } from '../../src/platform/postgres-binaries.ts';
import { startSimulator } from '../../src/simulator/simulator.ts';
import { sql } from '../support/postgres.ts';
import { copyProgram } from './program.ts';
import { send } from './transport.ts';
import { eventually } from './waiting.ts';

export class Rig {
  /** The two servers. One that is down has no `url`. */
  servers = [{}, {}];
  /** The last words of each server that ended without being killed. */
  crashes = [];
  /** What becomes of a provider's notification. */
  onIpn = (ipn) => this.deliver(ipn);
  #folder = mkdtempSync(join(tmpdir(), 'chot-simulation-'));
  #children = new Set();
  #turn = 0;
  #cluster;
  #gateway;
  #program;
  #env;
  #opening;
  #closing;

  open(options, settings) {
    this.#opening = this.#open(options, settings);
    return this.#opening;
  }

  async #open({ program, sabotage }, settings) {
    this.#program = copyProgram(program, join(this.#folder, 'program'), sabotage);
    await installBinaries();
    this.#cluster = await joinCluster(this.#folder, createLog('error'));
    this.simulator = await startSimulator();
    // One address for IPNs, as a load balancer would give, since a restarted server has a new port.
    this.#gateway = createServer(async (request, response) => {
      const body = await text(request).catch(() => null);
      response.end();
      if (body !== null) this.onIpn({ path: request.url, body });
    });
    await once(this.#gateway.listen(0, '127.0.0.1'), 'listening');
    this.#env = {
      DATABASE_URL: this.#cluster.url,
      CHOT_SECRET_KEY: this.#cluster.secretKey,
      CHOT_PUBLIC_URL: `http://127.0.0.1:${this.#gateway.address().port}`,
      PORT: '0',
      ...settings,
    };
    await Promise.all(this.servers.map((server) => this.#start(server)));
  }

  #spawn(args) {
    if (this.#closing) throw new Error('The run has ended');
    const child = spawn(process.execPath, [this.#program, ...args], { env: this.#env });
    this.#children.add(child.once('exit', () => this.#children.delete(child)));
    return child;
  }

  #start(server) {
    const child = this.#spawn(['serve']);
    server.child = child;
    child.stdout.resume();
    let lastLines = [];
    return new Promise((resolve, reject) => {
      createInterface(child.stderr).on('line', (line) => {
        lastLines = [...lastLines.slice(-11), line];
        if (!line.includes('"msg":"ready"')) return;
        server.url = JSON.parse(line).url;
        resolve();
      });
      child.once('close', () => {
        if (child.killed) return reject(new Error('The server was killed as it started'));
        server.url = undefined;
        this.crashes.push(lastLines.join('\n'));
        reject(new Error(`chot serve ended:\n${lastLines.join('\n')}`));
      });
    });
  }

  /** A `chot` command's JSON output. */
  async chot(args, input = '') {
    const child = this.#spawn([...args, '--json']);
    child.stdin.end(input);
    const [output, complaint] = await Promise.all([text(child.stdout), text(child.stderr)]);
    if (!output) throw new Error(`chot ${args.join(' ')}: ${complaint}`);
    return JSON.parse(output);
  }

  sql(query, values?) {
    return sql(this.#env.DATABASE_URL, query, values);
  }

  /** The servers that are up, in turn. */
  nextUrl() {
    const up = this.servers.filter(({ url }) => url);
    return up[this.#turn++ % up.length]?.url;
  }

  /** Whether a server answered the notification with a success status. */
  async deliver({ path, body }) {
    const url = this.nextUrl();
    const reply = url && (await send(url + path, body).catch(() => undefined));
    return reply?.status < 300;
  }

  /** `kill -9`, then a new process in its place. */
  async kill(server) {
    server.url = undefined;
    if (this.#children.has(server.child)) await end(server.child);
    await this.#start(server);
  }

  /** SIGINT is a fast shutdown, and SIGQUIT one that needs crash recovery. The cluster's keeper starts it again. */
  async restartDatabase(signal) {
    const before = this.#postmaster();
    process.kill(before.pid, signal);
    const after = await eventually(() => {
      const now = this.#postmaster();
      return now?.ready && now.pid !== before.pid && now;
    });
    if (!after) throw new Error('PostgreSQL did not come back');
    if (after.port === before.port) return;
    // Something else took the port while it was free.
    this.#env.DATABASE_URL = Object.assign(new URL(this.#cluster.url), { port: after.port }).href;
    for (const server of this.servers) await this.kill(server);
  }

  #postmaster() {
    try {
      const lines = readFileSync(join(this.#folder, 'postgres', 'data', 'postmaster.pid'), 'utf8').split('\n');
      return { pid: Number(lines[0]), port: lines[3], ready: lines[7]?.trim() === 'ready' };
    } catch {
      return undefined;
    }
  }

  /** Safe at any moment, and more than once. */
  close() {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close() {
    for (const server of this.servers) server.url = undefined;
    await Promise.all([...this.#children].map(end));
    await this.#opening?.catch(() => {});
    this.#gateway?.close().closeAllConnections();
    await this.simulator?.close();
    await this.#cluster?.leave();
    // Leaving stops nothing if it comes in the middle of a restart.
    await eventually(() => !existsSync(join(this.#folder, 'postgres', 'data', 'postmaster.pid')), {
      patienceMs: () => 15_000,
    });
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

function end(child) {
  child.kill('SIGKILL');
  return once(child, 'exit');
}
