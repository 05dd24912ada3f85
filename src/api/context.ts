import { GraphQLError } from 'graphql';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Session } from '../access/sessions.ts';
import { MENU_TOPIC, type Menu, menuFeed } from '../catalog/menu-version.ts';
import { ticketFeed } from '../kitchen/read.ts';
import { TICKET_TOPIC, type Ticket } from '../kitchen/tickets.ts';
import type { Versioned } from '../live/bus.ts';
import { Feed, type FeedSource } from '../live/feed.ts';
import type { Order } from '../model/order.ts';
import { busy } from '../model/refusal.ts';
import type { Role } from '../model/store.ts';
import { orderFeed, storeOrdersFeed } from '../orders/read.ts';
import { IpnDesk } from '../payments/ipn.ts';
import type { Database } from '../platform/database.ts';
import type { App } from '../write/app.ts';
import type { Command, Outcome } from '../write/command.ts';
import { ORDER_TOPIC } from '../write/order-rows.ts';
import { createLoaders, type Loaders } from './loaders.ts';

const HEAVY_RUNNING_MAX = 2;
const HEAVY_WAITING_MAX = 50;

/** What all requests share. `db` is a pool of its own, so that no query can keep an IPN or a worker waiting. */
export class Services implements Menu {
  readonly app: App;
  readonly db: Database;
  readonly bus: App['bus'];
  readonly load: Loaders;
  readonly ipns: IpnDesk;
  readonly feeds: { order: Feed<Order>; storeOrders: Feed<Order>; tickets: Feed<Ticket>; menu: Feed<Versioned> };
  /** Wrong pairing codes in the last minute, by address. */
  readonly wrongCodes = new LRUCache<string, number>({ max: 10_000, ttl: 60_000, noUpdateTTL: true });
  readonly #heavy = pLimit(HEAVY_RUNNING_MAX);

  constructor(app: App, db: Database) {
    this.app = app;
    this.db = db;
    this.bus = app.bus;
    this.load = createLoaders(db);
    this.ipns = new IpnDesk(app);
    const feed = <Item extends Versioned>(topic: string, source: FeedSource<Item>): Feed<Item> => {
      const made = new Feed(source);
      app.bus.on(topic, made);
      return made;
    };
    this.feeds = {
      order: feed(ORDER_TOPIC, orderFeed(db, this.load.order)),
      storeOrders: feed(ORDER_TOPIC, storeOrdersFeed(db)),
      tickets: feed(TICKET_TOPIC, ticketFeed(db)),
      menu: feed(MENU_TOPIC, menuFeed(db)),
    };
  }

  /** For work that holds a connection for long, such as a report. The rest of the pool stays with the tablets. */
  heavy<T>(work: () => Promise<T>): Promise<T> {
    if (this.#heavy.pendingCount >= HEAVY_WAITING_MAX) throw busy('Too many reports and imports are waiting');
    return this.#heavy(work);
  }
}

export function unauthenticated(): GraphQLError {
  return new GraphQLError('Send a valid device token, as "Authorization: Bearer <token>".', {
    extensions: { code: 'UNAUTHENTICATED' },
  });
}

export function forbidden(needed: Role): GraphQLError {
  return new GraphQLError(`This needs the role ${needed}.`, { extensions: { code: 'FORBIDDEN' } });
}

export class Context {
  readonly services: Services;
  readonly app: App;
  readonly db: Database;
  readonly load: Loaders;
  readonly address: string;
  readonly #session: Session | null;

  constructor(services: Services, session: Session | null, address: string) {
    this.services = services;
    this.app = services.app;
    this.db = services.db;
    this.load = services.load;
    this.address = address;
    this.#session = session;
  }

  get session(): Session {
    if (!this.#session) throw unauthenticated();
    return this.#session;
  }

  get storeId(): string {
    return this.session.store.id;
  }

  write(command: Command): Promise<Outcome> {
    return this.app.write(this.session, command);
  }
}
