import type { Listener, Versioned } from './bus.ts';
import { Mailbox } from './mailbox.ts';

/** One item, whose id is the scope, or a store's open items, where the store's id is. */
export interface Watch {
  storeId: string;
  scope: string;
}

export interface Sighting extends Versioned {
  closedAt?: Date | null;
}

export interface FeedSource<Item> {
  scopeOf(item: Versioned): string;
  /** What a new subscriber is shown first. */
  current(watch: Watch): Promise<Item[]>;
  /** The stored versions of all that these watches follow, with what has closed since the given time. */
  versions(watches: Watch[], closedSince: Date): Promise<Sighting[]>;
  load(ids: string[]): Promise<Item[]>;
}

interface Channel<Item extends Versioned> extends Watch {
  startedAt: number;
  mailboxes: Set<Mailbox<Item>>;
  /** The latest version handed out of each item. */
  known: Map<string, { version: number; seenAt: number }>;
}

/** An item's closing time is taken before its commit, and on another machine's clock. */
const LATE_COMMIT_MS = 20_000;
/** Longer than a read can be in flight, so that a slow one cannot bring back an old version. */
const FORGET_MS = 120_000;

export class Feed<Item extends Versioned> implements Listener<Item> {
  readonly #source: FeedSource<Item>;
  readonly #channels = new Map<string, Channel<Item>>();
  #sweptAt = Date.now();

  constructor(source: FeedSource<Item>) {
    this.#source = source;
  }

  get subscribers(): number {
    return [...this.#channels.values()].reduce((count, { mailboxes }) => count + mailboxes.size, 0);
  }

  /** Listens from this moment, and reads the snapshot after it, so that nothing falls between the two. */
  subscribe(storeId: string, scope: string): Mailbox<Item> {
    const key = storeId + scope;
    const channel: Channel<Item> = this.#channels.get(key) ?? {
      storeId,
      scope,
      startedAt: Date.now(),
      mailboxes: new Set(),
      known: new Map(),
    };
    this.#channels.set(key, channel);
    const mailbox: Mailbox<Item> = new Mailbox(
      async () => {
        const items = await this.#source.current(channel);
        for (const item of items) this.take(item, mailbox);
        return items;
      },
      () => {
        channel.mailboxes.delete(mailbox);
        if (channel.mailboxes.size === 0) this.#channels.delete(key);
      },
    );
    channel.mailboxes.add(mailbox);
    return mailbox;
  }

  take(item: Item, except?: Mailbox<Item>): void {
    const channel = this.#behind(item);
    if (!channel) return;
    channel.known.set(item.id, { version: item.version, seenAt: Date.now() });
    for (const mailbox of channel.mailboxes) if (mailbox !== except) mailbox.put(item);
  }

  async hear(notices: Versioned[]): Promise<void> {
    const ids = notices.filter((notice) => this.#behind(notice)).map(({ id }) => id);
    if (ids.length > 0) for (const item of await this.#source.load(ids)) this.take(item);
  }

  async sweep(): Promise<void> {
    const now = Date.now();
    const channels = [...this.#channels.values()];
    const closedSince = new Date(this.#sweptAt - LATE_COMMIT_MS);
    const sightings = channels.length > 0 ? await this.#source.versions(channels, closedSince) : [];
    await this.hear(
      sightings.filter((item) => {
        const channel = this.#channelOf(item);
        const known = channel?.known.get(item.id);
        if (known) known.seenAt = now;
        return known || !item.closedAt || item.closedAt.getTime() >= (channel?.startedAt ?? 0);
      }),
    );
    for (const { known } of channels)
      for (const [id, { seenAt }] of known) if (seenAt < now - FORGET_MS) known.delete(id);
    this.#sweptAt = now;
  }

  #channelOf(item: Versioned): Channel<Item> | undefined {
    return this.#channels.get(item.storeId + this.#source.scopeOf(item));
  }

  /** The item's channel, if it has one that lacks this version. */
  #behind(item: Versioned): Channel<Item> | undefined {
    const channel = this.#channelOf(item);
    return channel && item.version > (channel.known.get(item.id)?.version ?? -1) ? channel : undefined;
  }
}
