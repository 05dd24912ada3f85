import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { joinCluster } from '../../src/platform/cluster.ts';
import { createLog } from '../../src/platform/log.ts';
import { installBinaries } from '../../src/platform/postgres-binaries.ts';

export async function sql(url, text, values?) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** The server in DATABASE_URL, or else a private cluster in a temporary folder. */
export async function openPostgres() {
  if (process.env.DATABASE_URL) return { url: process.env.DATABASE_URL, async close() {} };
  await installBinaries();
  const folder = mkdtempSync(join(tmpdir(), 'chot-'));
  const cluster = await joinCluster(folder, createLog('error'));
  return {
    url: cluster.url,
    async close() {
      await cluster.leave();
      rmSync(folder, { recursive: true });
    },
  };
}

/** An empty database whose default time zone is not UTC, as a Vietnamese host's would be. */
export async function scratchDatabase(serverUrl) {
  const name = `chot_scratch_${randomBytes(6).toString('hex')}`;
  await sql(serverUrl, `CREATE DATABASE ${name}`);
  await sql(serverUrl, `ALTER DATABASE ${name} SET timezone = 'Asia/Ho_Chi_Minh'`);
  const url = Object.assign(new URL(serverUrl), { pathname: `/${name}` }).href;
  return { url, drop: () => sql(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`) };
}
