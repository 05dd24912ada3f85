// Any number of sources are read in one statement, and any number of writers save in one.
import type { Transaction } from '../platform/database.ts';
import { LOCK_ORDER, type Need, type Source } from '../platform/rows.ts';
import type { Rows, Values } from './work.ts';

/** Locks are held for milliseconds. A longer wait gives its connection back, and the command tries again. */
const LOCK_WAIT_MS = 250;

// Parts are always put in the same order, so that the same parts make the same prepared statement.
const serials = new Map<object, number>();
function serial(part: object): number {
  if (!serials.has(part)) serials.set(part, serials.size);
  return serials.get(part) as number;
}

function lockRank({ lock }: Source<unknown>): number {
  return lock ? LOCK_ORDER.indexOf(lock.class) : LOCK_ORDER.length;
}

const texts = new Map<string, string>();
const TEXTS_MAX = 1000;
function statement(kind: string, parts: object[], build: () => string): string {
  const key = kind + parts.map(serial).join();
  const text = texts.get(key) ?? build();
  if (texts.size < TEXTS_MAX) texts.set(key, text);
  return text;
}

/** Stands for a row that exists and is locked elsewhere. */
const SKIPPED = false;

function valueQuery({ select, lock }: Source<unknown>, skipLocked: boolean): string {
  if (!lock) return `(${select})`;
  if (!skipLocked) return `(${select} FOR ${lock.mode})`;
  return `coalesce((${select} FOR ${lock.mode} SKIP LOCKED), CASE WHEN EXISTS (${select}) THEN '${SKIPPED}'::json END)`;
}

function column(source: Source<unknown>, index: number, skipLocked: boolean): string {
  const keys = `json_to_recordset($${index + 1}::json) AS k("storeId" uuid, id ${source.textIds ? 'text' : 'uuid'})`;
  return `(SELECT json_agg(${valueQuery(source, skipLocked)})::text FROM ${keys}) AS "${index}"`;
}

type Key = { storeId: string; id: string };

export class Wanted {
  readonly #keys = new Map<Source<unknown>, Map<string, Key>>();

  add(storeId: string, needs: readonly Need[]): void {
    for (const [source, ids] of needs) {
      if (ids.length === 0) continue;
      const keys = this.#keys.get(source) ?? new Map();
      this.#keys.set(source, keys);
      for (const id of ids) keys.set(id + storeId, { storeId, id });
    }
  }

  /**
   * PostgreSQL works through the columns, and each one's keys, in the order given: that is the lock order. A row that
   * is skipped is left unread.
   */
  async read(tx: Transaction, into: Values, skipLocked: boolean): Promise<void> {
    if (this.#keys.size === 0) return;
    const parts = [...this.#keys]
      .sort(([a], [b]) => lockRank(a) - lockRank(b) || serial(a) - serial(b))
      .map(([source, keys]) => ({
        source,
        keys: [...keys].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, key]) => key),
      }));
    const sources = parts.map(({ source }) => source);
    const sql = statement(skipLocked ? 'try' : 'read', sources, () => {
      const columns = sources.map((source, index) => column(source, index, skipLocked));
      return `SELECT set_config('lock_timeout', '${LOCK_WAIT_MS}', true), ${columns.join(', ')}`;
    });
    const [row] = await tx.$queryRawUnsafe<[string[]]>(sql, ...parts.map(({ keys }) => JSON.stringify(keys)));
    parts.forEach(({ source, keys }, index) => {
      const values: unknown[] = JSON.parse(row[index] as string);
      for (const [at, { storeId, id }] of keys.entries())
        if (values[at] !== SKIPPED) into.set(source, storeId, id, values[at]);
    });
  }
}

export async function saveRows(tx: Transaction, rows: Rows): Promise<void> {
  if (rows.byWriter.size === 0) return;
  const writers = [...rows.byWriter.keys()].sort((a, b) => serial(a) - serial(b));
  const sql = statement('save', writers, () => {
    const steps = writers.map((writer, index) => `w${index} AS (${writer.sql(`$${index + 1}::jsonb`)})`);
    return `WITH ${steps.join(', ')} SELECT`;
  });
  await tx.$executeRawUnsafe(sql, ...writers.map((writer) => JSON.stringify(rows.byWriter.get(writer))));
}
