// Takes one order from checkout to its end, as cashiers and a customer would.
import { setTimeout as sleep } from 'node:timers/promises';
import { CustomerError } from '../../src/simulator/customer.ts';
import { isClosed, isOpen } from './operations.ts';
import { WALLET_CODE } from './run.ts';

const STEPS_MAX = 10;
const AT_THE_TILL = {
  counter: 24,
  link: 32,
  oneTouch: 24,
  twoTills: 6,
  part: 6,
  reopen: 3,
  writeOff: 2,
  cancel: 2,
  dawdle: 1,
};
const AT_THE_LINK = { pay: 14, decline: 2, declineThenPay: 1, cancel: 2, replace: 3, walkAway: 1 };
const reason = 'Mô phỏng';

export class Bill {
  #run;
  #day;
  #random;
  #devices;
  #orderId;

  constructor(day, random, devices, orderId) {
    this.#run = day.run;
    this.#day = day;
    this.#random = random;
    this.#devices = devices;
    this.#orderId = orderId;
  }

  get #order() {
    return this.#run.told.orders.get(this.#orderId);
  }

  #try(name, fields = {}, device = this.#random.pick(this.#devices)) {
    return device.try(name, { orderId: this.#orderId, ...fields });
  }

  /** Nobody polls: only an answer or the order's subscription can end this wait. */
  async #until(test) {
    if (await this.#run.told.eventually(() => test(this.#order))) return true;
    this.#run.told.surprises.push(`Waited in vain on ${JSON.stringify(this.#order)}`);
  }

  async close() {
    for (let step = 0; step < STEPS_MAX && !isClosed(this.#order); step++) {
      if (this.#order.status === 'DRAFT') await this.#checkOut();
      else await this.#atTheTill[this.#random.weighted(AT_THE_TILL)]();
      if (!(await this.#until((order) => isClosed(order) || !order.payments.some(isOpen)))) return;
    }
    if (this.#order.status === 'COMPLETED') await this.#afterTheSale();
    else if (!isClosed(this.#order)) await this.#cancel();
  }

  async #checkOut() {
    const { error } = await this.#try('checkout', { expectedTotal: this.#order.total });
    if (error?.code === 'OUT_OF_STOCK' || error?.code === 'ORDER_EMPTY') await this.#cancel();
  }

  #cancel() {
    return this.#try('cancelOrder', { reason, restock: this.#random.percent(50) });
  }

  #atTheTill = {
    counter: (fields?) => this.#try('startPayment', { method: this.#random.pick(['CASH', 'EXTERNAL']), ...fields }),
    oneTouch: () =>
      this.#try('startPayment', { method: this.#random.pick(['MOMO', 'ZALOPAY']), paymentCode: WALLET_CODE }),
    link: (fields?) => this.#offerLink(fields),
    twoTills: () => {
      const { oneTouch, counter, link, reopen, cancel } = this.#atTheTill;
      return Promise.all([oneTouch(), this.#random.pick([oneTouch, counter, link, reopen, cancel])()]);
    },
    part: () => {
      const { counter, link } = this.#atTheTill;
      const amount = Math.ceil((this.#order.total - this.#order.paid) / 2) || 1;
      return Promise.all([
        this.#random.pick([counter, link])({ amount }),
        this.#random.percent(50) && link({ amount }),
      ]);
    },
    reopen: () => this.#try('reopenOrder'),
    cancel: () => this.#cancel(),
    writeOff: () => this.#try('writeOffOrder', { reason }, this.#run.manager),
    dawdle: () => sleep(this.#day.holdMs),
  };

  async #offerLink(fields) {
    const method = this.#random.pick(['VNPAY', 'MOMO', 'ZALOPAY', 'PAYOS']);
    const { error, payment } = await this.#try('startPayment', { method, ...fields });
    if (error || !payment.payUrl) return;
    const choice = this.#random.weighted(AT_THE_LINK);
    if (choice === 'replace') {
      const { counter, link } = this.#atTheTill;
      const replacing = this.#random.pick([counter, link])({ replacesPaymentId: payment.id });
      // Sometimes the customer pays the old link after all.
      await Promise.all([replacing, this.#random.percent(60) && this.#atProvider('pay', payment)]);
    } else if (choice === 'cancel') {
      const cancelling = this.#random.pick(this.#devices).try('cancelPayment', { paymentId: payment.id });
      await Promise.all([cancelling, this.#atProvider(this.#random.pick(['pay', 'decline']), payment)]);
    } else if (choice !== 'walkAway') {
      if (choice !== 'pay') await this.#atProvider('decline', payment);
      if (choice === 'decline') return;
      // payOS takes a payment in several transfers, each with an IPN of its own.
      if (method === 'PAYOS' && this.#random.percent(30)) await this.#atProvider('pay', payment, { amount: 1000 });
      await this.#atProvider('pay', payment);
    }
  }

  /** The page may have closed by the time that the customer gets to it. */
  async #atProvider(action, { payUrl }, options?) {
    await sleep(this.#random.below(60));
    await this.#run.rig.simulator[action](payUrl, options).catch((error) => {
      if (!(error instanceof CustomerError)) throw error;
    });
  }

  async #afterTheSale() {
    const { manager } = this.#run;
    const random = this.#random;
    const { items, payments, paid } = this.#order;
    const counter = payments.find(({ method }) => method === 'CASH' || method === 'EXTERNAL');
    if (counter && random.percent(8)) {
      const method = counter.method === 'CASH' ? 'EXTERNAL' : 'CASH';
      await manager.try('correctPayment', { paymentId: counter.id, method, reason });
    }
    if (!random.percent(15)) return;
    const what = random.percent(50)
      ? { amount: Math.ceil(paid / random.pick([1, 2])) || 1 }
      : { items: [{ itemId: random.pick(items).id, quantity: 1 }], restock: random.percent(50) };
    await this.#try('refundOrder', { ...what, inCash: random.percent(15), reason }, manager);
  }
}
