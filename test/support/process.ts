// The built program, run as users run it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const CHOT = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Nothing of the caller's own settings leaks in. */
function environment(env) {
  return { PATH: process.env.PATH, HOME: process.env.HOME, ...env };
}

export async function chot(args, env, input = '') {
  const child = spawn(process.execPath, [CHOT, ...args], { env: environment(env) });
  // A command that refuses its arguments exits without reading, and its exit code says so.
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { code, stdout, stderr };
}

export async function chotJson(args, env, input?) {
  const { code, stdout, stderr } = await chot([...args, '--json'], env, input);
  if (code !== 0) throw new Error(`chot ${args.join(' ')}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Resolves once `chot serve` is ready. `logs` has its log lines, and `output` what it printed for people. */
export async function spawnServer(env, nodeArgs = []) {
  const child = spawn(process.execPath, [...nodeArgs, CHOT, 'serve'], { env: environment({ PORT: '0', ...env }) });
  const exited = once(child, 'exit');
  const logs = [];
  const output = [];
  createInterface(child.stdout).on('line', (line) => output.push(line));
  const { url, metricsUrl } = await new Promise((resolve, reject) => {
    createInterface(child.stderr).on('line', (line) => {
      logs.push(line);
      if (line.includes('"msg":"ready"')) resolve(JSON.parse(line));
    });
    child.once('close', () => reject(new Error(`chot serve ended before it was ready:\n${logs.join('\n')}`)));
  });
  return {
    url,
    metricsUrl,
    pid: child.pid,
    logs,
    output,
    /** Resolves with the exit code. */
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
