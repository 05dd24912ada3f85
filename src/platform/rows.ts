// How a feature tells the write path about its rows, without either importing the other.
import type { Actor } from '../model/store.ts';
import type { Day, Instant } from '../model/time.ts';

/** Saves rows of one kind. `sql` is given the parameter that holds them, as a JSON array. */
export interface Writer<Row> {
  sql(rows: string): string;
  /** Only carries the type. */
  row?: Row;
}

/** Every transaction takes its locks in this order, and by id within each class, so that none can deadlock. */
export const LOCK_ORDER = ['table', 'order', 'ticket', 'stock', 'counter', 'discrepancy', 'shift'] as const;

/** Something that commands read by id. */
export interface Source<Value> {
  /** A query for one JSON value, about the id `k.id` in the store `k."storeId"`. */
  select: string;
  textIds?: boolean;
  lock?: { class: (typeof LOCK_ORDER)[number]; mode: 'UPDATE' | 'NO KEY UPDATE' | 'SHARE' };
  /** Saves the values that commands set. */
  writer?: Writer<Value>;
  /** Where committed values are published. */
  topic?: string;
}

export type Need = readonly [source: Source<unknown>, ids: readonly string[]];

/** A command's view of the world: what was loaded for it, and what it has changed so far. It does no I/O. */
export interface Scope extends Actor {
  readonly now: number;
  readonly at: Instant;
  readonly day: Day;
  get<Value>(source: Source<Value>, id: string): Value | undefined;
  set<Value>(source: Source<Value>, id: string, value: Value): void;
  add<Row>(writer: Writer<Row>, row: Row): void;
}

/** Matches `r` to the key. The store is a filter that no index serves, so the planner always goes by the id. */
export const BY_ID = 'r."id" = k.id AND r."storeId" IS NOT DISTINCT FROM k."storeId"';

export function rowById(table: string): string {
  return `SELECT to_json(r) FROM "${table}" r WHERE ${BY_ID}`;
}

/** For rows whose fields are named as the table's columns. */
export function inserter<Row>(table: string): Writer<Row> {
  return { sql: (rows) => `INSERT INTO "${table}" SELECT * FROM jsonb_populate_recordset(NULL::"${table}", ${rows})` };
}

/** Inserts new rows, and writes these columns of known ones. */
export function upserter<Row>(table: string, changing: readonly (keyof Row & string)[]): Writer<Row> {
  const assignments = changing.map((column) => `"${column}" = EXCLUDED."${column}"`).join(', ');
  return { sql: (rows) => `${inserter(table).sql(rows)} ON CONFLICT ("id") DO UPDATE SET ${assignments}` };
}
