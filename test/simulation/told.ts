// The first record: what clients were told, built from answers and subscription events alone.
import { isOpen } from './operations.ts';
import { eventually, PATIENCE_MS } from './waiting.ts';

const IMPATIENCE_MS = 10_000;

/** These add one line to their order's history whenever they are accepted. */
export const RECORDED = [
  ...['createOrder', 'addItem', 'updateItems', 'clearItems', 'updateOrder', 'splitOrder', 'mergeOrders', 'cancelOrder'],
  ...['checkout', 'reopenOrder', 'writeOffOrder', 'startPayment', 'settlePayment', 'correctPayment', 'refundOrder'],
  'settleRefund',
];

export class Tally extends Map {
  add(key, amount = 1) {
    this.set(key, this.of(key) + amount);
  }

  of(key) {
    return this.get(key) ?? 0;
  }
}

export function gist({ status, total, paid, items, payments }) {
  const lines = items.map(({ name, quantity }) => `${quantity} ${name}`);
  return `${status}, ${paid} of ${total} đ, [${lines}], [${payments.map((payment) => payment.status)}]`;
}

export class Told {
  /** The newest snapshot of each order. */
  orders = new Map();
  /** By order and mutation. */
  changes = new Tally();
  /** The sum of the accepted changes of quantity, by order and dish. */
  dishes = new Map();
  /** Put on the shelf, or back on it, by dish. */
  shelved = new Tally();
  /** Cancelled orders whose sent dishes went back to stock. */
  restocked = new Set();
  payments = new Set();
  refunds = new Set();
  tickets = new Set();
  readyTickets = new Set();
  /** The first final status heard of each payment and refund. */
  outcomes = new Map();
  accepted = new Tally();
  refused = new Tally();
  snapshots = 0;
  /** Snapshots that cannot both be true, or that break a promise by themselves. */
  contradictions = [];
  /** Errors that no client should get, and waits that never ended. */
  surprises = [];
  /** Of products and items, by id. */
  #names = new Map();
  #mergedInto = new Map();
  /** The dishes in each order as some version had them, for a `clearItems` that names that version. */
  #basis = new Map();

  /** Waits for the servers to bring something about, but not for long once the run has failed anyway. */
  eventually(test, everyMs?) {
    const patienceMs = () => (this.contradictions.length + this.surprises.length > 0 ? IMPATIENCE_MS : PATIENCE_MS);
    return eventually(test, { everyMs, patienceMs });
  }

  see(order) {
    this.snapshots++;
    const known = this.orders.get(order.id);
    if (known?.version === order.version && gist(known) !== gist(order))
      this.contradictions.push(`${order.id} version ${order.version} is ${gist(known)} and ${gist(order)}`);
    if (!(known?.version >= order.version)) this.orders.set(order.id, order);
    if (order.status === 'DRAFT' && order.payments.some(isOpen))
      this.contradictions.push(`${order.id} gave its stock back while a payment was open`);
    for (const { id, name } of order.items) this.#names.set(id, name);
    for (const movement of order.payments.flatMap((payment) => [payment, ...payment.refunds])) {
      if (!isOpen(movement) && !this.outcomes.has(movement.id)) this.outcomes.set(movement.id, movement.status);
    }
  }

  /** The newest snapshot, kept so that a change made against its version can be accounted for. */
  basis(orderId) {
    this.#basis.set(orderId, this.orders.get(orderId));
    return this.orders.get(orderId);
  }

  answer(name, input, payload) {
    const { error, order, newOrders = [], refunds = [] } = payload;
    for (const shown of [order ?? [], newOrders].flat()) this.see(shown);
    if (error) return this.refused.add(error.code);
    this.accepted.add(name);
    if (RECORDED.includes(name) && payload.created !== false) {
      const touched = [order.id, ...newOrders.map(({ id }) => id), ...(input.sourceOrderIds ?? [])];
      for (const id of touched) this.changes.add(`${id} ${name}`);
    }
    for (const { id } of refunds) this.refunds.add(id);
    this.#effects[name]?.(input, payload);
  }

  #effects = {
    saveProduct: (_, { product }) => this.#names.set(product.id, product.name),
    adjustStock: ({ productId, change }) => this.shelved.add(this.#names.get(productId), change),
    addItem: ({ orderId, productId, custom, quantity }) =>
      this.#move(orderId, custom?.name ?? this.#names.get(productId), quantity),
    updateItems: ({ orderId, changes }) => {
      for (const { itemId, quantityChange } of changes) this.#move(orderId, this.#names.get(itemId), quantityChange);
    },
    clearItems: ({ orderId }) => {
      for (const { name, quantity } of this.#basis.get(orderId).items) this.#move(orderId, name, -quantity);
    },
    splitOrder: ({ orderId, parts }, { newOrders }) => {
      for (const [at, { items }] of parts.entries()) {
        for (const { itemId, quantity } of items) {
          this.#move(orderId, this.#names.get(itemId), -quantity);
          this.#move(newOrders[at].id, this.#names.get(itemId), quantity);
        }
      }
    },
    mergeOrders: ({ orderId, sourceOrderIds }) => {
      for (const sourceId of sourceOrderIds) {
        this.#mergedInto.set(sourceId, orderId);
        for (const [name, quantity] of this.dishes.get(sourceId) ?? []) this.#move(orderId, name, quantity);
        this.dishes.delete(sourceId);
      }
    },
    cancelOrder: ({ orderId, restock }) => restock && this.restocked.add(orderId),
    sendToKitchen: (_, { tickets }) => {
      for (const { id } of tickets) this.tickets.add(id);
    },
    markTicketReady: ({ ticketId }) => this.readyTickets.add(ticketId),
    startPayment: (_, { payment }) => this.payments.add(payment.id),
    refundOrder: ({ items, restock }) => {
      for (const { itemId, quantity } of restock ? items : []) this.shelved.add(this.#names.get(itemId), quantity);
    },
  };

  /** An answer can come after that of the merge which took its dish elsewhere. */
  #move(orderId, name, quantity) {
    if (this.#mergedInto.has(orderId)) return this.#move(this.#mergedInto.get(orderId), name, quantity);
    if (!this.dishes.has(orderId)) this.dishes.set(orderId, new Tally());
    this.dishes.get(orderId).add(name, quantity);
  }
}
