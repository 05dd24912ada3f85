// What the commands share: opening the app, finding a store, reading a file and printing.
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { Option } from 'commander';
import { toId } from '../model/id.ts';
import type { Store } from '../model/store.ts';
import type { Locale } from '../model/text.ts';
import { hasCluster } from '../platform/cluster.ts';
import type { Cell } from '../platform/csv.ts';
import { readSettings, type Settings, SetupError } from '../platform/settings.ts';
import type { Account } from '../providers/accounts.ts';
import { type OpenApp, openApp } from '../server/open-app.ts';
import type { App } from '../write/app.ts';

export interface Output {
  json?: boolean;
}

export const JSON_OPTION = ['--json', 'print the result as JSON'] as const;
export const STORE_OPTION = ['--store <id>', 'the store; `chot store list` shows them'] as const;

export function languageOption(): Option {
  return new Option('--lang <language>', 'the language of the headers').choices(['vi', 'en']).default('vi');
}

export function localeOf({ lang }: { lang: string }): Locale {
  return lang === 'en' ? 'EN' : 'VI';
}

/** Only a command that sets a shop up may make the private database. An audit of a mistyped folder must not pass. */
export function commandSettings(mayCreate: boolean): Settings {
  const settings = readSettings(process.env);
  if (mayCreate || settings.databaseUrl || hasCluster(settings.dataDir)) return settings;
  throw new SetupError(
    `There is no database in ${settings.dataDir}. Set CHOT_DATA_DIR or DATABASE_URL, or make one with \`chot serve\` or \`chot store create\`.`,
  );
}

export async function withApp(
  action: (app: App, opened: OpenApp) => Promise<void>,
  { mayCreate = false } = {},
): Promise<void> {
  const opened = await openApp(commandSettings(mayCreate));
  await action(opened.app, opened).finally(opened.close);
}

export async function findStore(app: App, id: string): Promise<Store> {
  if (!(await app.db.store.count({ where: { id: toId(id) } })))
    throw new SetupError(`There is no store ${id}. See \`chot store list\`.`);
  return (await app.sessions.system(toId(id))).store;
}

export async function findAccount(app: App, id: string): Promise<Account> {
  const account = await app.accounts.byId(toId(id));
  if (!account) throw new SetupError(`There is no account ${id}. See \`chot provider list\`.`);
  return account;
}

/** "-" is standard input. */
export async function readText(file: string): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(
      await (file === '-' ? buffer(process.stdin) : readFile(file)),
    );
  } catch (error) {
    const why =
      error instanceof TypeError ? 'it is not UTF-8 text. In Excel, save it as "CSV UTF-8".' : (error as Error).message;
    throw new SetupError(`Cannot read ${file}: ${why}`);
  }
}

/** On standard error, and only where a person is watching. */
export function progress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

/** Aligned within each run of rows. Control characters in people's text could drive the terminal, so they go. */
export function printRows(rows: Cell[][]): void {
  progress('');
  const shown = (cell: Cell): string =>
    typeof cell === 'number' ? cell.toLocaleString('en') : (cell ?? '').replace(/\p{Cc}/gu, ' ');
  const sections = rows.reduce<Cell[][][]>(
    (all, row) => {
      if (row.length === 0) all.push([]);
      else all.at(-1)?.push(row);
      return all;
    },
    [[]],
  );
  const texts = sections.map((section) => {
    const widths = (section[0] ?? []).map((_, at) =>
      section.reduce((most, row) => Math.max(most, shown(row[at] ?? null).length), 0),
    );
    const numeric = widths.map((_, at) => section.some((row) => typeof row[at] === 'number'));
    const line = (row: Cell[]): string =>
      row.map((cell, at) => shown(cell)[numeric[at] ? 'padStart' : 'padEnd'](widths[at] ?? 0)).join('  ');
    return section.map((row) => line(row).trimEnd()).join('\n');
  });
  console.log(texts.join('\n\n'));
}

function cellOf(value: unknown): Cell {
  if (value instanceof Date) return value.toISOString();
  return typeof value === 'number' || value === null ? value : String(value);
}

/** One record as lines of name and value, or a list as a table. */
export function print(result: object | object[], { json }: Output): void {
  progress('');
  if (json) console.log(JSON.stringify(result));
  else if (!Array.isArray(result))
    printRows(Object.entries(result).map(([key, value]) => [key, String(cellOf(value) ?? '')]));
  else if (result[0]) printRows([Object.keys(result[0]), ...result.map((record) => Object.values(record).map(cellOf))]);
  else console.log('None.');
}
