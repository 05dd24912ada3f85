// A store to measure, set up through the command line and the API as its owner would.
import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import { chotJson } from '../test/support/process.ts';
import { graphql, pick, range } from './load.ts';

const REPLY = 'order { id total items { id quantity total } } error { message }';
const documents = new Map();

export function menuCsv(count, price = (index) => 30_000 + 500 * (index % 200)) {
  const dishes = [
    'Cà phê sữa đá',
    'Trà đào cam sả',
    'Bánh mì thịt',
    'Phở bò tái',
    'Cơm tấm sườn',
    'Bún chả',
    'Gỏi cuốn',
  ];
  const rows = range(
    count,
    (index) => `SKU${index};${dishes[index % 7]} ${index};${price(index)};10;Nhóm ${index % 20};x`,
  );
  return ['SKU;Name;Price;VAT;Category;Track stock', ...rows].join('\n');
}

export class Store {
  /** With 200 products, all tracked, as the peer has. */
  static async open({ url, env }) {
    const { storeId, token } = await chotJson(['store', 'create', 'Bench', '--sandbox'], env);
    const store = Object.assign(new Store(), { storeId, token, env, url: new URL('/graphql', url) });
    await store.mutate('importMenu', { csv: menuCsv(200) }, 'error { message }', false);
    store.products = (await store.query('{ products(first: 200) { nodes { id } } }')).nodes.map(({ id }) => id);
    await pLimit(16).map(store.products, (productId) =>
      store.mutate('adjustStock', { productId, change: 1e8 }, 'error { message }'),
    );
    return store;
  }

  async query(query, variables?) {
    return (await graphql(this.url, this.token, query, variables)).result;
  }

  async mutate(name, input, reply = REPLY, keyed = true) {
    if (!documents.has(name + reply)) {
      const type = `${name[0].toUpperCase()}${name.slice(1)}Input`;
      documents.set(name + reply, `mutation ($input: ${type}!) { ${name}(input: $input) { ${reply} } }`);
    }
    const payload = await this.query(documents.get(name + reply), {
      input: keyed ? { idempotencyKey: randomUUID(), ...input } : input,
    });
    if (payload.error) throw new Error(`${name}: ${payload.error.message}`);
    return payload;
  }

  async open() {
    return (await this.mutate('createOrder', {})).order.id;
  }

  async add(orderId, productId = pick(this.products)) {
    return (await this.mutate('addItem', { orderId, productId, quantity: 1 })).order;
  }

  async checkedOut(productId?) {
    const orderId = await this.open();
    await this.add(orderId, productId);
    await this.add(orderId, productId);
    const { total } = await this.add(orderId, productId);
    await this.mutate('checkout', { orderId, expectedTotal: total });
    return orderId;
  }

  async sell(productId?) {
    const orderId = await this.checkedOut(productId);
    await this.mutate('startPayment', { orderId, method: 'CASH' });
    return orderId;
  }
}
