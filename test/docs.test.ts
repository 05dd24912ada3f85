import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { createCafe } from '../src/cli/cafe.ts';
import { ERROR_CODES } from '../src/model/refusal.ts';
import { useServer } from './support/server.ts';

const server = useServer();
const guide = readFileSync('docs/tablets.md', 'utf8');
const example = (language) => new RegExp(`\`\`\`${language}\n([^]+?)\`\`\``).exec(guide)[1];
const pages = ['README.md', ...readdirSync('docs', { recursive: true }).map((file) => join('docs', file))].filter(
  (file) => file.endsWith('.md'),
);

test("the tablet guide's examples run, and print what it says", async () => {
  const { token } = await createCafe(server.app);
  const env = { PATH: process.env.PATH, CHOT_URL: server.url, CHOT_TOKEN: token };
  const run = async (program, ...args) => (await promisify(execFile)(program, args, { env })).stdout;
  expect(JSON.parse(await run('sh', '-c', example('sh'))).data.me.role).toBe('MANAGER');
  expect(await run(process.execPath, '--input-type=module', '-e', example('js'))).toBe(example('text'));
});

test('every error code and setting is documented', () => {
  expect(ERROR_CODES.filter((code) => !guide.includes(`\`${code}\``))).toEqual([]);
  const operations = readFileSync('docs/operations.md', 'utf8');
  const settings = readFileSync('src/platform/settings.ts', 'utf8').match(/CHOT_\w+/g);
  expect(settings.filter((name) => !operations.includes(`\`${name}\``))).toEqual([]);
});

test('links between pages lead somewhere', () => {
  const links = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) =>
      join(dirname(page), target),
    ),
  );
  expect(links.length).toBeGreaterThan(10);
  expect(links.filter((link) => !existsSync(link))).toEqual([]);
});
