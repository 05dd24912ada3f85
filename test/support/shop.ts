import { randomUUID } from 'node:crypto';
import { addDevice } from '../../src/access/devices.ts';
import { createStore } from '../../src/access/stores.ts';
import { providerOf } from '../../src/providers/accounts.ts';
import { DISCREPANCY, Tablet } from './tablet.ts';

/** A wallet code that the simulator approves. */
export const WALLET_CODE = '123456789012345600';

/** A store of its own. The shop is itself the manager's tablet. */
export class Shop extends Tablet {
  #tablets = [];

  static async open({ app, url, simulator }, { sandbox = true, ...settings } = {}) {
    const { storeId, token } = await createStore(app.db, sandbox, { name: 'Quán thử' });
    const shop = Object.assign(new Shop(url, token), { storeId, app, simulator });
    if (Object.keys(settings).length > 0) await shop.do('updateStore', settings);
    return shop;
  }

  async tablet(role = 'CASHIER', url = this.url) {
    const { device, token } = await addDevice(this.app.db, this.storeId, {
      name: `${role} ${this.#tablets.length + 1}`,
      role,
    });
    this.#tablets.push(Object.assign(new Tablet(url, token), { deviceId: device.id }));
    return this.#tablets.at(-1);
  }

  /** An account at the simulator. The result is also what the simulator's methods take as an account. */
  async connect(method, options = {}) {
    const name = method.toLowerCase();
    const account = this.simulator.newAccount(name);
    const { store } = await this.app.sessions.system(this.storeId);
    const added = await this.app.accounts.add(store, providerOf(method), {
      ...account,
      lookupGapSeconds: 0,
      ...options,
    });
    this.simulator.register(name, account, added.ipnUrl);
    return { ...account, ...added };
  }

  /** Tracked if `stock` is given. */
  async product({ stock, ...fields } = {}) {
    const input = { sku: randomUUID(), name: 'Burger', price: 50_000, trackStock: stock !== undefined, ...fields };
    const { product } = await this.do('saveProduct', input);
    if (stock) await this.do('adjustStock', { productId: product.id, change: stock });
    return product;
  }

  async stock(product) {
    return (await this.query('query ($id: ID!) { product(id: $id) { stock { available held } } }', { id: product.id }))
      .stock;
  }

  /** Each item is a product, a price for a custom line, or fields of `addItem`. */
  async draft(items = [], fields = {}) {
    let { order } = await this.do('createOrder', fields);
    for (const item of items) {
      const line =
        typeof item === 'number'
          ? { custom: { name: 'Món', unitPrice: item } }
          : item.id
            ? { productId: item.id }
            : item;
      ({ order } = await this.do('addItem', { orderId: order.id, quantity: 1, ...line }));
    }
    return order;
  }

  async checkOut(order) {
    return (await this.do('checkout', { orderId: order.id, expectedTotal: order.total })).order;
  }

  async checkedOut(items, fields?) {
    return this.checkOut(await this.draft(items, fields));
  }

  pay(order, method = 'CASH', fields = {}) {
    return this.do('startPayment', { orderId: order.id, method, ...fields });
  }

  /** Debit less credit, of each account where that is not zero. */
  async balances() {
    const rows = await this.query('{ trialBalance { account debit credit } }');
    return Object.fromEntries(
      rows.map(({ account, debit, credit }) => [account, debit - credit]).filter(([, net]) => net),
    );
  }

  /** Oldest first. */
  async discrepancies(open?) {
    const query = `query ($open: Boolean) { discrepancies(open: $open, first: 200) { nodes { ${DISCREPANCY} } } }`;
    return (await this.query(query, { open })).nodes.reverse();
  }

  async close() {
    await Promise.all([super.close(), ...this.#tablets.map((tablet) => tablet.close())]);
  }
}
