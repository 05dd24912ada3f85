// One party's visit: several devices build its orders at once, and then each order is paid or given up.
import { Bill } from './bill.ts';

const EDITS = { add: 8, change: 3, note: 1, send: 2 };

export class Visit {
  #day;
  #random;
  #devices;
  #watching = [];

  constructor(day, random) {
    this.#day = day;
    this.#random = random;
    this.#devices = Array.from({ length: 3 }, () => random.pick(day.devices));
  }

  #try(name, input) {
    return this.#random.pick(this.#devices).try(name, input);
  }

  #latest(orderId) {
    return this.#day.run.told.orders.get(orderId);
  }

  #watch(orderId) {
    const { subscribers } = this.#day;
    this.#watching.push(subscribers.add(this.#devices[0], 'order', orderId));
    if (this.#random.percent(10)) this.#watching.push(subscribers.add(this.#devices[1], 'payments', orderId));
    return orderId;
  }

  /** Returns its subscribers, which are still listening. */
  async play(tableId) {
    const random = this.#random;
    const orderId = await this.#open(random.percent(25) ? tableId : undefined);
    await this.#edit(orderId, 1 + random.below(3));
    if (random.percent(50)) await this.#edit(orderId, 1 + random.below(3));
    if (random.percent(5)) await this.#clear(orderId);
    if (random.percent(7)) await this.#merge(orderId);
    const orderIds = [orderId, ...(random.percent(10) ? await this.#split(orderId) : [])];
    await Promise.all(orderIds.map((id, at) => new Bill(this.#day, random.fork(at), this.#devices, id).close()));
    return this.#watching;
  }

  /** Two waiters who open one table at the same moment must get one order. */
  async #open(tableId?) {
    const waiters = this.#devices.slice(0, tableId ? 2 : 1);
    const opened = await Promise.all(waiters.map((device) => device.do('createOrder', { tableId })));
    const ids = new Set(opened.map(({ order }) => order.id));
    if (ids.size > 1) this.#day.run.told.contradictions.push(`table ${tableId} was opened twice: ${[...ids]}`);
    return this.#watch(opened[0].order.id);
  }

  #edit(orderId, atOnce) {
    const random = this.#random;
    const edit = () => {
      const item = random.pick(this.#latest(orderId).items);
      const kind = item ? random.weighted(EDITS) : 'add';
      if (kind === 'add') return this.#add(orderId);
      if (kind === 'send') return this.#try('sendToKitchen', { orderId });
      if (kind === 'note') {
        const discount = { percent: 1 + random.below(20) };
        return this.#try('updateOrder', { orderId, note: `Ghi chú ${random.below(1e9)}`, discount });
      }
      const changes = [{ itemId: item.id, quantityChange: random.pick([-1, 1, 2]) }];
      return this.#try('updateItems', { orderId, changes, reason: 'Khách đổi ý', restock: true });
    };
    return Promise.all(Array.from({ length: atOnce }, edit));
  }

  #add(orderId) {
    const random = this.#random;
    const goods = random.percent(10)
      ? { custom: { name: 'Món ngoài', unitPrice: 20_000 + random.below(30_000), vatPercent: 8 } }
      : { productId: random.pick(this.#day.menu).id };
    return this.#try('addItem', { orderId, quantity: 1 + random.below(2), ...goods });
  }

  async #clear(orderId) {
    const expectedVersion = this.#day.run.told.basis(orderId).version;
    await Promise.all([
      this.#try('clearItems', { orderId, expectedVersion, reason: 'Gọi lại', restock: true }),
      this.#add(orderId),
    ]);
    await this.#add(orderId);
  }

  /** While another device is still adding to the source. */
  async #merge(orderId) {
    const sourceId = await this.#open();
    await this.#edit(sourceId, 2);
    await Promise.all([this.#try('mergeOrders', { orderId, sourceOrderIds: [sourceId] }), this.#add(sourceId)]);
  }

  async #split(orderId) {
    const item = this.#random.pick(this.#latest(orderId).items);
    if (!item) return [];
    const parts = [{ items: [{ itemId: item.id, quantity: 1 }] }];
    const [{ newOrders }] = await Promise.all([this.#try('splitOrder', { orderId, parts }), this.#add(orderId)]);
    return newOrders.map(({ id }) => this.#watch(id));
  }
}
