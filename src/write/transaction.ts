// The one write path: lock, load, decide, save. The writer then publishes.
import type { Order } from '../model/order.ts';
import { Refusal } from '../model/refusal.ts';
import type { Actor } from '../model/store.ts';
import type { Database, Transaction } from '../platform/database.ts';
import type { Need } from '../platform/rows.ts';
import { type Command, type Outcome, OutcomeUnknown } from './command.ts';
import { decideOnce, usedKeys } from './idempotency.ts';
import { addOrderRows, orderPayments, orders } from './order-rows.ts';
import { saveRows, Wanted } from './statements.ts';
import { NotLoaded, type Values, Work, World } from './work.ts';

export interface Request {
  actor: Actor;
  command: Command<unknown>;
}

export type Verdict =
  | { kind: 'done'; outcome: Outcome<unknown> }
  | { kind: 'fault'; error: unknown }
  /** A row that it needs is locked elsewhere. */
  | { kind: 'skipped' }
  /** It must run again on what has now been committed. */
  | { kind: 'again' };

export interface Committed<R extends Request> {
  verdicts: Map<R, Verdict>;
  changes: Values;
  /** On the clock of `performance.now()`. */
  lockedAt: number;
}

/**
 * Which locks a transaction waits for. Rows that many commands share, such as stock, are usually worth the wait: they
 * are held for milliseconds, and are never free for long.
 */
export type Patience = 'all' | 'sharedRows' | 'none';

/** Runs the commands in one transaction, each seeing those before it. If this throws, it did so for all of them. */
export async function transact<R extends Request>(
  db: Database,
  requests: R[],
  waitFor: Patience,
): Promise<Committed<R>> {
  let committing = false;
  try {
    // No SQL error may be caught in here: Prisma would report a commit that PostgreSQL had turned into a rollback.
    return await db.$transaction(async (tx) => {
      const world = new World();
      const verdicts = new Map<R, Verdict>();
      for (const request of requests) verdicts.set(request, { kind: 'skipped' });

      const locked = await lock(tx, world, requests, waitFor !== 'all');
      const ready = await load(tx, world, locked, waitFor === 'none');
      const lockedAt = performance.now();
      const now = Date.now();
      for (const request of ready) verdicts.set(request, decide(world, request, now, request === ready[0]));
      await excuseTwins(tx, world, verdicts);

      await save(tx, world);
      committing = true;
      return { verdicts, changes: world.changes, lockedAt };
    });
  } catch (cause) {
    throw committing ? new OutcomeUnknown('The answer to a commit was lost', { cause }) : cause;
  }
}

function hasAll(world: World, { actor }: Request, needs: Need[] = []): boolean {
  return needs.every(([source, ids]) => ids.every((id) => world.loaded.get(source, actor.store.id, id) !== undefined));
}

/** Returns the requests that got their locks. */
async function lock<R extends Request>(tx: Transaction, world: World, requests: R[], skip: boolean): Promise<R[]> {
  const wanted = new Wanted();
  for (const { actor, command } of requests) wanted.add(actor.store.id, command.locks ?? []);
  await wanted.read(tx, world.loaded, skip);
  return requests.filter((request) => hasAll(world, request, request.command.locks));
}

function needsOf(world: World, { actor, command }: Request): Need[] {
  const key: Need[] = command.input ? [[usedKeys, [command.input.idempotencyKey]]] : [];
  try {
    return [...key, ...(command.needs?.(new Work(world, actor, command.name, Date.now())) ?? [])];
  } catch (error) {
    // It lacks something that it locked, and will be refused for that when it decides.
    if (error instanceof Refusal) return key;
    throw error;
  }
}

/** Returns the requests that got all that they need. */
async function load<R extends Request>(tx: Transaction, world: World, requests: R[], skip: boolean): Promise<R[]> {
  const wanted = new Wanted();
  const locked = [...(world.loaded.bySource.get(orders)?.values() ?? [])].filter(Boolean) as Order[];
  for (const order of locked) {
    order.payments = [];
    // An order that was never checked out has no payments.
    if (order.holdStatus) wanted.add(order.storeId, [[orderPayments, [order.id]]]);
  }
  const needs = requests.map((request) => needsOf(world, request));
  for (const [at, { actor }] of requests.entries()) wanted.add(actor.store.id, needs[at] as Need[]);
  await wanted.read(tx, world.loaded, skip);
  for (const order of locked) order.payments = world.loaded.get(orderPayments, order.storeId, order.id) ?? [];
  return skip ? requests.filter((request, at) => hasAll(world, request, needs[at])) : requests;
}

function decide(world: World, { actor, command }: Request, now: number, first: boolean): Verdict {
  const work = new Work(world, actor, command.name, now);
  const named = command.locks?.flatMap(([source, ids]) => (source === orders ? ids : [])) ?? [];
  const snapshot = new Map(named.flatMap((id) => work.get(orders, id) ?? []).map((order) => [order.id, order]));
  try {
    const decided = decideOnce(command, work);
    world.accept(work);
    for (const order of work.changes.bySource.get(orders)?.values() ?? [])
      snapshot.set((order as Order).id, order as Order);
    return { kind: 'done', outcome: { ...decided, refusal: null, orders: snapshot } };
  } catch (error) {
    if (error instanceof Refusal) return { kind: 'done', outcome: { refusal: error, orders: snapshot } };
    return error instanceof NotLoaded && !first ? { kind: 'again' } : { kind: 'fault', error };
  }
}

/**
 * A command that locked nothing first read its key before it waited for stock or the like. If it was refused, the
 * cause may be its own twin, which committed during that wait.
 */
async function excuseTwins(tx: Transaction, world: World, verdicts: Map<Request, Verdict>): Promise<void> {
  for (const [request, verdict] of verdicts) {
    const { input, locks } = request.command;
    if (!input || locks?.length || verdict.kind !== 'done' || !verdict.outcome.refusal) continue;
    const key = { storeId: request.actor.store.id, id: input.idempotencyKey };
    if (world.loaded.get(usedKeys, key.storeId, key.id)) continue;
    if (await tx.idempotencyKey.count({ where: key })) verdicts.set(request, { kind: 'again' });
  }
}

function save(tx: Transaction, { loaded, changes, rows }: World): Promise<void> {
  for (const [source, values] of changes.bySource) {
    for (const value of values.values()) {
      if (source.writer) rows.add(source.writer, value);
      if (source !== orders) continue;
      const order = value as Order;
      addOrderRows(rows, loaded.get(orders, order.storeId, order.id) ?? undefined, order);
    }
  }
  return saveRows(tx, rows);
}
