// Every subscription of a run, and whether each was kept up to date.
import { check } from './compare.ts';
import { isClosed, ORDER } from './operations.ts';

/** For each kind: its document, the items in an event, and the stored rows that it should end up showing. */
const KINDS = {
  order: {
    query: `subscription ($id: ID!) { orderUpdated(orderId: $id) { ${ORDER} } }`,
    items: (order) => [order],
    stored: ({ orders }, id) => [orders.get(id)],
  },
  payments: {
    query: 'subscription ($id: ID!) { paymentUpdated(orderId: $id) { id version } }',
    items: (payment) => [payment],
    stored: ({ orders }, id) => orders.get(id).payments,
  },
  store: {
    query: 'subscription { storeOrders { reset orders { id version status } } }',
    items: ({ orders }) => orders,
    gone: isClosed,
    stored: ({ orders }) => [...orders.values()].filter((order) => !isClosed(order)),
  },
  kitchen: {
    query: 'subscription { kitchenTickets { reset tickets { id version readyAt } } }',
    items: ({ tickets }) => tickets,
    gone: ({ readyAt }) => readyAt,
    stored: ({ tickets }) => [...tickets.values()].filter(({ readyAt }) => !readyAt),
  },
};

export class Subscribers {
  #told;
  #staying = new Set();
  #events = 0;
  #steppedBack = [];
  #left = [];

  constructor(told) {
    this.#told = told;
  }

  /** `screen` has the version of each item that the subscriber is showing. */
  add(device, kindName, id?) {
    const kind = KINDS[kindName];
    const subscriber = { kindName, id, screen: new Map() };
    const newest = new Map();
    subscriber.stop = device.subscribe(kind.query, { id }, (event, connection) => {
      if (kindName === 'order') this.#told.see(event);
      if (event.reset) subscriber.screen.clear();
      for (const item of kind.items(event)) {
        this.#events++;
        // Only a fresh start may repeat a version.
        const last = newest.get(item.id);
        const least = last && last.version + (last.connection === connection && !event.reset ? 1 : 0);
        if (item.version < least)
          this.#steppedBack.push(`${kindName} ${item.id}: ${last.version}, then ${item.version}`);
        newest.set(item.id, { version: item.version, connection });
        if (kind.gone?.(item)) subscriber.screen.delete(item.id);
        else subscriber.screen.set(item.id, item.version);
      }
    });
    this.#staying.add(subscriber);
    return subscriber;
  }

  /** An order's subscriber may go only once it has the newest version that any device has been told of. */
  async leave(subscriber) {
    const { id, kindName, screen, stop } = subscriber;
    if (kindName === 'order') {
      const { version } = this.#told.orders.get(id);
      const caughtUp = await this.#told.eventually(() => screen.get(id) >= version);
      this.#left.push(!caughtUp && `order ${id} stayed at ${screen.get(id)}, behind ${version}`);
    }
    stop();
    this.#staying.delete(subscriber);
  }

  async checks(stored) {
    const listed = (pairs) =>
      pairs
        .map((pair) => pair.join('@'))
        .sort()
        .join();
    const behind = ({ kindName, id, screen }) => {
      const wanted = listed(KINDS[kindName].stored(stored, id).map((row) => [row.id, row.version]));
      return listed([...screen]) !== wanted && `${kindName} shows [${listed([...screen])}], stored [${wanted}]`;
    };
    await this.#told.eventually(() => ![...this.#staying].some(behind), 250);
    return [
      { name: 'Versions only rose', compared: this.#events, differences: this.#steppedBack },
      check('Subscribers that left had the newest version', this.#left, (difference) => difference),
      check('Subscribers that stayed ended on the stored version', this.#staying, behind),
    ];
  }
}
