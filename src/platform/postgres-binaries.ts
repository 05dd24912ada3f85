import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { SetupError } from './settings.ts';

const MAJOR_MIN = 15;

export const isRoot: boolean = process.getuid?.() === 0;

// Root runs PostgreSQL as another user, who must be able to read the binaries.
const CONDA_PREFIX = isRoot ? '/opt/chot-postgresql' : join(homedir(), '.local', 'share', 'chot-postgresql');

function onPath(program: string): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => join(folder, program)).filter(existsSync);
}

function versionsIn(parent: string): string[] {
  const names = existsSync(parent) ? readdirSync(parent).filter((name) => /^(\d|postgresql|pgsql)/.test(name)) : [];
  return names.sort((a, b) => b.localeCompare(a, 'en', { numeric: true })).map((name) => join(parent, name, 'bin'));
}

function majorOf(folder: string): number {
  return Number(/\) (\d+)/.exec(execFileSync(join(folder, 'postgres'), ['--version'], { encoding: 'utf8' }))?.[1]);
}

/** The folder of the machine's PostgreSQL: of exactly this major version if one is given, since data needs its own. */
export function findBinaries(major?: number): string | undefined {
  return [
    ...onPath('postgres').map((file) => dirname(realpathSync(file))),
    ...['/usr/lib/postgresql', '/opt/homebrew/opt', '/usr/local/opt', '/usr'].flatMap(versionsIn),
    join(CONDA_PREFIX, 'bin'),
  ]
    .filter((folder) => ['postgres', 'initdb', 'pg_ctl'].every((program) => existsSync(join(folder, program))))
    .find((folder) => (major ? majorOf(folder) === major : majorOf(folder) >= MAJOR_MIN));
}

function installCommand(): string | undefined {
  const has = (program: string): boolean => onPath(program).length > 0;
  const apt = (sudo: string): string =>
    `${sudo}apt-get update && ${sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -y postgresql`;
  if (has('apt-get') && isRoot) return apt('');
  if (has('brew')) return 'brew install postgresql@17';
  const conda = ['micromamba', 'mamba', 'conda'].find(has);
  if (conda) return `${conda} create -y -p '${CONDA_PREFIX}' --override-channels -c conda-forge 'postgresql>=15'`;
  return has('apt-get') ? apt('sudo ') : undefined;
}

export function missingBinaries(): SetupError {
  const command = installCommand();
  const advice = command ? `Install it with:\n  ${command}\n` : 'Install it from postgresql.org, ';
  return new SetupError(`PostgreSQL ${MAJOR_MIN} or later was not found. ${advice}or set DATABASE_URL.`);
}

/** Installs PostgreSQL with the machine's package manager if it is missing, asking first in a terminal. */
export async function installBinaries(): Promise<void> {
  if (findBinaries()) return;
  const command = installCommand();
  if (!command) throw missingBinaries();
  process.stderr.write(`Chốt needs PostgreSQL, which this installs:\n  ${command}\n`);
  if (process.stdin.isTTY) {
    const terminal = createInterface({ input: process.stdin, output: process.stderr });
    const answer = await terminal.question('Run it? [Y/n] ').finally(() => terminal.close());
    if (/^\s*[nk]/i.test(answer)) throw missingBinaries();
  }
  spawnSync(command, { shell: true, stdio: ['inherit', process.stderr, process.stderr] });
  if (!findBinaries()) {
    throw new SetupError(
      `That did not install PostgreSQL ${MAJOR_MIN} or later. Install it another way, or set DATABASE_URL.`,
    );
  }
}
