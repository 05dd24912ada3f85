import type { Order } from '../model/order.ts';
import type { Payment } from '../model/payment.ts';
import { found, type Path } from '../model/refusal.ts';
import type { Actor, Role, Store, Who } from '../model/store.ts';
import { businessDay, type Day, type Instant, instant } from '../model/time.ts';
import type { Scope, Source, Writer } from '../platform/rows.ts';
import { type EventDetail, orderEvents, orders } from './order-rows.ts';

/** Values by source, then by store and id. Null is a row that was looked for and is not there. */
export class Values {
  readonly bySource = new Map<Source<unknown>, Map<string, unknown>>();

  get<Value>(source: Source<Value>, storeId: string, id: string): Value | null | undefined {
    return this.bySource.get(source)?.get(storeId + id) as Value | null | undefined;
  }

  set<Value>(source: Source<Value>, storeId: string, id: string, value: Value | null): void {
    this.#of(source).set(storeId + id, value);
  }

  setAll(other: Values): void {
    for (const [source, values] of other.bySource) for (const [key, value] of values) this.#of(source).set(key, value);
  }

  #of(source: Source<unknown>): Map<string, unknown> {
    const values = this.bySource.get(source) ?? new Map();
    this.bySource.set(source, values);
    return values;
  }
}

/** Rows to save, by their writer. */
export class Rows {
  readonly byWriter = new Map<Writer<unknown>, unknown[]>();

  add<Row>(writer: Writer<Row>, row: Row): void {
    const rows = this.byWriter.get(writer);
    if (rows) rows.push(row);
    else this.byWriter.set(writer, [row]);
  }
}

/** What one transaction has read, and what its accepted commands have changed. */
export class World {
  readonly loaded = new Values();
  readonly changes = new Values();
  readonly rows = new Rows();

  accept(work: Work): void {
    this.changes.setAll(work.changes);
    for (const [writer, rows] of work.rows.byWriter) for (const row of rows) this.rows.add(writer, row);
  }
}

/** A command read something that it did not ask for, as when an earlier command in its batch added a product. */
export class NotLoaded extends Error {}

/** One command's scratch pad. It reaches the world only if the command is accepted. */
export class Work implements Scope {
  readonly store: Store;
  readonly role: Role;
  readonly by: Who | null;
  readonly now: number;
  readonly at: Instant;
  readonly changes = new Values();
  readonly rows = new Rows();
  readonly #world: World;
  readonly #action: string;
  #day: Day | undefined;

  constructor(world: World, actor: Actor, action: string, now: number) {
    this.#world = world;
    this.#action = action;
    this.store = actor.store;
    this.role = actor.role;
    this.by = actor.by;
    this.now = now;
    this.at = instant(now);
  }

  get day(): Day {
    this.#day ??= businessDay(this.now, this.store);
    return this.#day;
  }

  get<Value>(source: Source<Value>, id: string): Value | undefined {
    for (const values of [this.changes, this.#world.changes, this.#world.loaded]) {
      const value = values.get(source, this.store.id, id);
      if (value !== undefined) return value ?? undefined;
    }
    throw new NotLoaded(`${this.#action} did not ask for: ${source.select}`);
  }

  set<Value>(source: Source<Value>, id: string, value: Value): void {
    this.changes.set(source, this.store.id, id, value);
  }

  add<Row>(writer: Writer<Row>, row: Row): void {
    this.rows.add(writer, row);
  }

  /** Whether an earlier command in this transaction changed a value that passes the test, or used to. */
  touched<Value extends { id: string }>(source: Source<Value>, test: (value: Value) => boolean): boolean {
    const values = [...(this.#world.changes.bySource.get(source)?.values() ?? [])] as Value[];
    return values.some(
      (value) => test(value) || test(this.#world.loaded.get(source, this.store.id, value.id) ?? value),
    );
  }

  order(id: string, field: Path = ['orderId']): Order {
    return found(this.get(orders, id), ...field);
  }

  /** Keeps the order as its next version, with a line of history. Call it once per order. */
  save(order: Order, detail?: EventDetail): Order {
    const before = order.version === 0 ? [] : this.order(order.id).payments;
    const version = order.version + 1;
    const saved = { ...order, version, payments: order.payments.map((payment) => versioned(before, payment)) };
    this.set(orders, order.id, saved);
    const { id: orderId, storeId } = order;
    this.add(orderEvents, {
      orderId,
      version,
      storeId,
      action: this.#action,
      detail: detail ?? null,
      by: this.by,
      at: this.at,
    });
    return saved;
  }
}

function versioned(before: Payment[], payment: Payment): Payment {
  if (before.includes(payment)) return payment;
  const refundsBefore = before.find(({ id }) => id === payment.id)?.refunds ?? [];
  const refunds = payment.refunds.map((r) => (refundsBefore.includes(r) ? r : { ...r, version: r.version + 1 }));
  return { ...payment, version: payment.version + 1, refunds };
}
