import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';

/** Imports point down this list, or along one of its lines. */
const LAYERS = [
  ['cli', 'server'],
  ['api'],
  ['orders', 'payments', 'kitchen', 'shifts', 'reports', 'stock'],
  ['write'],
  ['catalog', 'ledger', 'access', 'live', 'webhooks', 'providers'],
  ['platform', 'generated'],
  ['model'],
];
const APART = ['simulator', 'web'];

const imports = readdirSync('src', { recursive: true })
  .filter((file) => /\.tsx?$/.test(file) && !file.startsWith('generated'))
  .flatMap((file) =>
    [...readFileSync(join('src', file), 'utf8').matchAll(/(?:from |import ?\(?)'(\.[^']+)'/g)].map(([, target]) => ({
      file,
      from: file.split('/')[0],
      to: relative('src', join('src', dirname(file), target)).split('/')[0],
    })),
  )
  .filter(({ from, to }) => from !== to);

test('imports point down the layers', () => {
  const depth = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));
  const layered = imports.filter(({ from, to }) => !APART.includes(from) && !(from === 'cli' && to === 'simulator'));
  expect(layered.length).toBeGreaterThan(100);
  expect(layered.filter(({ from, to }) => depth(from) < 0 || depth(to) < depth(from))).toEqual([]);
});

test('the simulator and the till import nothing from the server', () => {
  expect(imports.filter(({ from, to }) => APART.includes(from) && to !== 'generated')).toEqual([]);
});
