import { spawnSync } from 'node:child_process';
import { chmodSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import pg from 'pg';
import { joinCluster } from '../platform/cluster.ts';
import { createLog } from '../platform/log.ts';
import { findBinaries, missingBinaries } from '../platform/postgres-binaries.ts';
import { type Settings, SetupError } from '../platform/settings.ts';
import { commandSettings, progress } from './command.ts';

interface Target {
  tables: number;
  run(program: 'pg_dump' | 'pg_restore', args: string[]): void;
}

/** Without migrating: a backup is of the database as it is, and a restore needs it empty. */
async function withDatabase(settings: Settings, action: (target: Target) => void): Promise<void> {
  const cluster = settings.databaseUrl ? undefined : await joinCluster(settings.dataDir, createLog(settings.logLevel));
  const connectionString = (cluster?.url ?? settings.directDatabaseUrl ?? settings.databaseUrl) as string;
  const client = new pg.Client({ connectionString });
  try {
    await client.connect().catch((error: Error) => {
      throw new SetupError(`Cannot connect to PostgreSQL: ${error.message}`);
    });
    const { rows } = await client.query(`SELECT current_setting('server_version_num')::int / 10000 AS major,
      (SELECT count(*)::int FROM pg_tables WHERE schemaname = current_schema()) AS tables`);
    const binaries = findBinaries(rows[0].major) ?? findBinaries();
    if (!binaries) throw missingBinaries();
    // Anyone on the machine can read a command line, so the password goes by the environment.
    const env = { ...process.env, PGPASSWORD: client.password ?? undefined };
    const address = connectionString.replace(/^([^/]*\/\/[^:@/]*):[^@/]*@/, '$1@');
    action({
      tables: rows[0].tables,
      run(program, args) {
        const { status, stderr, error } = spawnSync(
          join(binaries, program),
          [`--dbname=${address}`, '--no-owner', '--no-acl', ...args],
          { env, encoding: 'utf8' },
        );
        progress('');
        if (status !== 0) throw new SetupError(error?.message ?? stderr.trim());
      },
    });
  } finally {
    await client.end();
    await cluster?.leave();
  }
}

export function addBackupCommands(program: Command): void {
  program
    .command('backup <file>')
    .description('dump the database with pg_dump; it is safe while the server runs')
    .action((file: string) =>
      withDatabase(commandSettings(false), ({ tables, run }) => {
        if (tables === 0) throw new SetupError('This database is empty. Check DATABASE_URL or CHOT_DATA_DIR.');
        // Written aside, so that a failure does not destroy the last good backup.
        const partial = `${file}.partial`;
        progress(`Writing ${file}`);
        try {
          writeFileSync(partial, '');
          chmodSync(partial, 0o600);
          run('pg_dump', ['--format=custom', `--file=${partial}`]);
          renameSync(partial, file);
        } finally {
          rmSync(partial, { force: true });
        }
        console.log(
          `Saved ${file}. Its provider credentials need the secret key: CHOT_SECRET_KEY, or secretKey in the data folder's secrets.json.`,
        );
      }),
    );
  program
    .command('restore <file>')
    .description('load a backup into an empty database, all or nothing')
    .action((file: string) =>
      withDatabase(commandSettings(true), ({ tables, run }) => {
        if (tables > 0)
          throw new SetupError('This database is not empty. Restore into a new one, or a new CHOT_DATA_DIR.');
        progress(`Restoring ${file}`);
        run('pg_restore', ['--single-transaction', '--', file]);
        console.log('Restored. Serve it with the CHOT_SECRET_KEY that it was made with.');
      }),
    );
}
