// What every scenario starts from: a sandbox store with its accounts, and the means to add devices and products.
import { Device } from './device.ts';
import { Random } from './random.ts';
import { Tally, Told } from './told.ts';

/** Any 18 digits will do, since a scenario's policy decides each charge. */
export const WALLET_CODE = '970400000000000000';

export class Run {
  told = new Told();
  /** Faults injected, and other things worth reporting. */
  counts = new Tally();
  /** The products whose stock is tracked, and what one of each product takes from them. */
  recipes = new Map();
  /** What is going on, for the progress line. */
  progress = () => 'starting';
  ipnPaths = {};
  #storeId;

  constructor(rig, seed) {
    this.rig = rig;
    this.random = new Random(seed);
  }

  count(what, amount = 1) {
    this.counts.add(what, amount);
  }

  async openStore(providers) {
    const { rig } = this;
    const { storeId, token } = await rig.chot(['store', 'create', 'Quán mô phỏng', '--sandbox']);
    this.#storeId = storeId;
    this.manager = new Device(this, token);
    await Promise.all(providers.map((provider) => this.#connect(provider)));
  }

  async #connect(provider) {
    const { rig } = this;
    const account = rig.simulator.newAccount(provider);
    const terms = JSON.stringify({ ...account, lookupGapSeconds: 0, feePercent: 1.1 });
    const { ipnUrl } = await rig.chot(['provider', 'add', provider, '--store', this.#storeId], terms);
    rig.simulator.register(provider, account, ipnUrl);
    this.ipnPaths[provider] = new URL(ipnUrl).pathname;
  }

  async device(role) {
    const { code } = await this.manager.do('createPairingCode', { name: role, role });
    return new Device(this, (await this.manager.do('pairDevice', { code })).token);
  }

  async devices(count, role) {
    const devices = [];
    while (devices.length < count) devices.push(await this.device(role));
    return devices;
  }

  /** Tracked if it has `stock`, and a combo if it has `parts`. */
  async product(name, price, { stock, parts = [], station } = {}) {
    const components = parts.map(({ id }) => ({ productId: id, quantity: 1 }));
    const fields = { sku: `sku-${this.recipes.size}`, name, price, station, components, trackStock: Boolean(stock) };
    const { product } = await this.manager.do('saveProduct', fields);
    if (stock) await this.manager.do('adjustStock', { productId: product.id, change: stock });
    this.recipes.set(name, stock ? [name] : parts.flatMap((part) => this.recipes.get(part.name)));
    return product;
  }

  /** Resolves once no payment or refund is open. What still is, when patience runs out, shows in the comparison. */
  async settled() {
    let open = '?';
    this.progress = () => `settling, ${open} payments and refunds open`;
    const query = `SELECT (SELECT count(*) FROM "Payment" WHERE "settledAt" IS NULL)
      + (SELECT count(*) FROM "Refund" WHERE "settledAt" IS NULL) AS open`;
    const fewer = async () => {
      const now = Number((await this.rig.sql(query))[0].open);
      const fell = !(now >= open);
      open = now;
      return fell;
    };
    while (open !== 0 && (await this.told.eventually(fewer, 300)));
  }
}
