import { randomUUID } from 'node:crypto';
import pg from 'pg';
import type { Database } from '../platform/database.ts';
import type { Log } from '../platform/log.ts';

export interface Versioned {
  id: string;
  storeId: string;
  version: number;
}

export interface Listener<Item extends Versioned = Versioned> {
  /** This instance committed the item. */
  take(item: Item): void;
  /** Another instance committed these, and sent only their versions. */
  hear(notices: Versioned[]): Promise<void>;
  /** Catches up with whatever no notice told of. */
  sweep(): Promise<void>;
}

type Notice = [topic: string, storeId: string, id: string, version: number];

const CHANNEL = 'chot';
const FLUSH_MS = 15;
const SWEEP_MS = 2000;
/** A notice takes under 110 bytes, and PostgreSQL allows 8,000 in one message. */
const NOTICES_PER_MESSAGE = 70;

/**
 * Carries changes to this instance's listeners at once, and to other instances by NOTIFY. That is sent after the
 * commit, because a transaction that notifies takes a database-wide lock as it commits.
 */
export class Bus {
  readonly #db: Database;
  readonly #log: Log;
  readonly #instance = randomUUID();
  readonly #listeners: [topic: string, listener: Listener][] = [];
  readonly #unsent = new Map<string, Notice>();
  #flushTimer: NodeJS.Timeout | undefined;
  #sweepTimer: NodeJS.Timeout | undefined;
  #sweeping: Promise<void> | undefined;
  #client: pg.Client | undefined;
  #closed = false;

  constructor(db: Database, log: Log) {
    this.#db = db;
    this.#log = log;
  }

  on<Item extends Versioned>(topic: string, listener: Listener<Item>): void {
    this.#listeners.push([topic, listener as Listener]);
  }

  publish(topic: string, item: Versioned): void {
    for (const [listensTo, listener] of this.#listeners) if (listensTo === topic) listener.take(item);
    this.#unsent.set(topic + item.id, [topic, item.storeId, item.id, item.version]);
    this.#flushTimer ??= setTimeout(() => void this.flush(), FLUSH_MS);
  }

  async flush(): Promise<void> {
    clearTimeout(this.#flushTimer);
    this.#flushTimer = undefined;
    const notices = [...this.#unsent.values()];
    this.#unsent.clear();
    const messages: string[] = [];
    while (notices.length > 0) messages.push(JSON.stringify([this.#instance, notices.splice(0, NOTICES_PER_MESSAGE)]));
    if (messages.length === 0) return;
    await this.#db.$executeRaw`SELECT pg_notify(${CHANNEL}, message) FROM unnest(${messages}::text[]) message`.catch(
      this.#onlyDelays('cannot notify other instances'),
    );
  }

  /** Hears other instances from now on. `url` must be a direct connection. */
  async listen(url: string): Promise<void> {
    const connecting = (): Promise<void> => this.#connect(url).catch(this.#onlyDelays('cannot listen for changes'));
    await connecting();
    this.#sweepTimer = setInterval(() => {
      this.#sweeping ??= (async () => {
        await connecting();
        for (const [, listener] of this.#listeners) await listener.sweep().catch(this.#onlyDelays('a sweep failed'));
        this.#sweeping = undefined;
      })();
    }, SWEEP_MS);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#sweepTimer);
    await this.#sweeping;
    await Promise.all([this.flush(), this.#client?.end()]);
  }

  async #connect(url: string): Promise<void> {
    if (this.#client || this.#closed) return;
    const client = new pg.Client({
      connectionString: url,
      application_name: 'chot listener',
      connectionTimeoutMillis: SWEEP_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
    });
    client.on('error', this.#onlyDelays('lost the listener'));
    client.on('end', () => {
      if (this.#client === client) this.#client = undefined;
    });
    client.on('notification', ({ payload }) => {
      this.#hear(payload ?? '').catch(this.#onlyDelays('cannot follow a notice'));
    });
    await client.connect();
    await client.query(`LISTEN ${CHANNEL}`);
    this.#client = client;
  }

  async #hear(payload: string): Promise<void> {
    if (payload.startsWith(this.#instance, 2)) return;
    const [, notices]: [string, Notice[]] = JSON.parse(payload);
    await Promise.all(
      this.#listeners.map(([topic, listener]) => {
        const own = notices.filter((notice) => notice[0] === topic);
        return own.length > 0 && listener.hear(own.map(([, storeId, id, version]) => ({ storeId, id, version })));
      }),
    );
  }

  #onlyDelays(what: string): (err: unknown) => void {
    return (err) => this.#log.warn({ err }, `${what}; the next sweep catches up`);
  }
}
