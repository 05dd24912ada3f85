// Decides which waiting commands share a transaction. This is for speed alone: the row locks keep it correct.
import type { Counter, Histogram } from 'prom-client';
import type { Bus, Versioned } from '../live/bus.ts';
import { busy } from '../model/refusal.ts';
import type { Actor } from '../model/store.ts';
import type { Database } from '../platform/database.ts';
import { isContention, isLockTimeout, isUnavailable } from '../platform/database-errors.ts';
import type { Log } from '../platform/log.ts';
import type { Metrics } from '../platform/metrics.ts';
import { type Command, type Outcome, OutcomeUnknown } from './command.ts';
import { type Patience, type Request, transact, type Verdict } from './transaction.ts';

const QUEUE_MAX = 2000;
/** One order's share of the queue, so that a locked or hammered order cannot fill it. */
const QUEUE_PER_ROW_MAX = 500;
const BATCH_MAX = 100;
/** How long a command may wait for locks or for the database before it is answered BUSY. */
const PATIENCE_MS = 5000;
const RETRY_MS = 25;
const OUTAGE_RETRY_MS = 200;
/** A batch that has run this long no longer keeps the next one waiting. */
const SLOW_BATCH_MS = 20;
/** With this many waiting, a second batch is decided while the database works on the first. */
const SECOND_BATCH_MIN = 6;
/** For this long after any lock wait has timed out, batches wait for no row at all. */
const WARY_MS = 1000;

/** Connections for each kind of transaction. Together they fit the pool, so that no kind can starve another. */
const LANES = { shared: 3, waiting: 3, single: 4 };
type Lane = keyof typeof LANES;

const QUEUE_FULL = 'Too many commands are waiting';
const WAITED = `It waited ${PATIENCE_MS / 1000} s for a lock or for the database`;

interface Job extends Request {
  rows: string[];
  queuedAt: number;
  notBefore: number;
  single: boolean;
  resolve(outcome: Outcome<unknown>): void;
  reject(error: unknown): void;
}

export class WriteQueue {
  readonly #db: Database;
  readonly #bus: Bus;
  readonly #log: Log;
  readonly #lockWait: Histogram;
  readonly #batchSize: Histogram;
  readonly #refusedBusy: Counter;
  readonly #running: Record<Lane, number> = { shared: 0, waiting: 0, single: 0 };
  /** Rows that a running transaction of ours has, or is waiting for. */
  readonly #taken = new Set<string>();
  readonly #jobsByRow = new Map<string, number>();
  #queue: Job[] = [];
  #lastBatchAt = 0;
  #waryUntil = 0;
  #scheduled = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(db: Database, bus: Bus, log: Log, metrics: Metrics) {
    this.#db = db;
    this.#bus = bus;
    this.#log = log;
    const seconds = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5];
    this.#lockWait = metrics.histogram('chot_lock_wait_seconds', 'Wait of a command for its turn and locks', seconds);
    this.#batchSize = metrics.histogram('chot_batch_commands', 'Commands per transaction', [1, 2, 5, 10, 25, 50]);
    this.#refusedBusy = metrics.counter('chot_busy_total', 'Commands answered BUSY');
    metrics.gauge('chot_write_queue', 'Commands waiting for a transaction', () => this.#queue.length);
  }

  /** Resolves only after the commit. */
  write<Result>(actor: Actor, command: Command<Result>): Promise<Outcome<Result>> {
    const rows = command.locks?.flatMap(([, ids]) => ids.map((id) => actor.store.id + id)) ?? [];
    const room = command.urgent ? 2 : 1;
    const crowded = rows.some((row) => (this.#jobsByRow.get(row) ?? 0) >= QUEUE_PER_ROW_MAX * room);
    if (crowded || this.#queue.length >= QUEUE_MAX * room) return Promise.resolve(this.#busy(QUEUE_FULL));

    this.#count(rows, 1);
    return new Promise<Outcome<unknown>>((resolve, reject) => {
      const single = command.alone ?? false;
      this.#queue.push({ actor, command, rows, queuedAt: performance.now(), notBefore: 0, single, resolve, reject });
      this.#schedule();
    }).finally(() => this.#count(rows, -1)) as Promise<Outcome<Result>>;
  }

  #count(rows: string[], change: number): void {
    for (const row of rows) {
      const jobs = (this.#jobsByRow.get(row) ?? 0) + change;
      if (jobs > 0) this.#jobsByRow.set(row, jobs);
      else this.#jobsByRow.delete(row);
    }
  }

  #busy(cause: string): Outcome<never> {
    this.#refusedBusy.inc();
    return { refusal: busy(cause), orders: new Map() };
  }

  /** After the requests that have already arrived are read, and without waiting for more. */
  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      this.#dispatch();
    });
  }

  #dispatch(): void {
    const now = performance.now();
    const { shared } = this.#running;
    const stalled = shared < LANES.shared && now - this.#lastBatchAt >= SLOW_BATCH_MS;
    const mayBatch = shared === 0 || stalled || (shared === 1 && this.#queue.length >= SECOND_BATCH_MIN);
    const batch: Job[] = [];
    const left: Job[] = [];
    if (this.#queue.length > BATCH_MAX)
      this.#queue.sort((a, b) => Number(!a.command.urgent) - Number(!b.command.urgent));

    for (const job of this.#queue) {
      const free = job.notBefore <= now && !job.rows.some((row) => this.#taken.has(row));
      if (now - job.queuedAt > PATIENCE_MS) job.resolve(this.#busy(WAITED));
      else if (free && job.single && this.#running.single < LANES.single) void this.#run('single', [job]);
      else if (free && !job.single && mayBatch && batch.length < BATCH_MAX) batch.push(job);
      else left.push(job);
    }
    this.#queue = left;
    if (batch.length > 0) {
      this.#lastBatchAt = now;
      void this.#run('shared', batch);
    }
    if (left.length > 0) {
      this.#timer ??= setTimeout(() => {
        this.#timer = undefined;
        this.#dispatch();
      }, SLOW_BATCH_MS);
    }
  }

  async #run(lane: Lane, jobs: Job[]): Promise<void> {
    const rows = jobs.flatMap((job) => job.rows);
    for (const row of rows) this.#taken.add(row);
    this.#running[lane]++;
    const batchWaitsFor = performance.now() < this.#waryUntil ? 'none' : 'sharedRows';
    const waitFor = lane === 'shared' ? batchWaitsFor : 'all';
    const committed = await transact(this.#db, jobs, waitFor).catch((error) =>
      this.#failed(lane, waitFor, jobs, error),
    );
    this.#running[lane]--;
    for (const row of rows) this.#taken.delete(row);

    if (committed) {
      this.#batchSize.observe(jobs.length);
      for (const [{ topic }, values] of committed.changes.bySource) {
        if (topic) for (const value of values.values()) this.#bus.publish(topic, value as Versioned);
      }
      this.#answer(committed.verdicts, committed.lockedAt);
    }
    if (this.#queue.length > 0) this.#dispatch();
  }

  #answer(verdicts: Map<Job, Verdict>, lockedAt: number): void {
    const skipped = new Map<string, Job[]>();
    for (const [job, verdict] of verdicts) {
      if (verdict.kind === 'done') {
        this.#lockWait.observe((lockedAt - job.queuedAt) / 1000);
        job.resolve(verdict.outcome);
      } else if (verdict.kind === 'fault') job.reject(verdict.error);
      else if (verdict.kind === 'again') this.#queue.unshift(job);
      else skipped.set(job.rows.join(), [...(skipped.get(job.rows.join()) ?? []), job]);
    }
    // Commands for one locked order wait for it together, and away from the rest.
    for (const group of skipped.values()) {
      if (this.#running.waiting < LANES.waiting) void this.#run('waiting', group);
      else this.#retry(group, RETRY_MS);
    }
  }

  #failed(lane: Lane, waitedFor: Patience, jobs: Job[], error: unknown): undefined {
    if (isLockTimeout(error)) this.#waryUntil = performance.now() + WARY_MS;
    if (error instanceof OutcomeUnknown) {
      for (const job of jobs) job.reject(error);
    } else if (isUnavailable(error)) {
      this.#log.warn({ err: error }, 'the database is unavailable');
      this.#retry(jobs, OUTAGE_RETRY_MS);
    } else if (isLockTimeout(error) && waitedFor === 'sharedRows') {
      this.#retry(jobs, 0);
    } else if (isContention(error) && lane !== 'shared') {
      this.#retry(jobs, RETRY_MS);
    } else if (lane === 'single') {
      for (const job of jobs) job.reject(error);
    } else {
      // All were rolled back for the sake of one. Singly, it meets its own fate.
      for (const job of jobs) job.single = true;
      this.#retry(jobs, 0);
    }
    return undefined;
  }

  #retry(jobs: Job[], delayMs: number): void {
    for (const job of jobs) job.notBefore = performance.now() + delayMs;
    this.#queue.push(...jobs);
  }
}
