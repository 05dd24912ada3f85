import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { copyProgram, SABOTAGES } from './program.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

async function simulate(options) {
  const args = ['--import', 'tsx', 'test/simulation/main.ts', '--seed', '1', ...options.split(' ')];
  const child = spawn(process.execPath, args, { cwd: ROOT });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), exited]);
  return { code, output: stderr + stdout };
}

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'chot-sabotage-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

describe('the simulation', { timeout: 300_000 }, () => {
  test.for([
    ['a bad day', 'day --orders 150 --kills 2 --restarts 1 --devices 12', /Servers killed with SIGKILL +2\n/],
    ['a sale of ambiguous charges', 'sale --scale 0.01 --devices 4', /Paid: 22 .*Failed: 14 .*Back in stock: 14 /s],
    ['IPNs that race timeouts', 'experiment --scale 0.01', /Charges that timed out: 100 .*are not paid: 0 /s],
  ])('finds no difference after %s', async ([, options, expected]) => {
    const { code, output } = await simulate(options);
    expect(code, output).toBe(0);
    expect(output).toMatch(expected);
  });

  test('catches a timeout that is treated as a failure', async () => {
    const { code, output } = await simulate('experiment --scale 0.005 --sabotage timeout-is-failure');
    expect(code, output).toBe(1);
    expect(output).toMatch(/Got an IPN, and are not paid: [1-9]/);
  });

  test.for(Object.keys(SABOTAGES))('can sabotage the built program with %s, and fails where it cannot', (name) => {
    const sabotaged = temporaryFolder();
    copyProgram(ROOT, sabotaged, name);
    expect(() => copyProgram(sabotaged, temporaryFolder(), name)).toThrow('no longer applies');
  });
});
