// A customer who wants one of one product.
import { WALLET_CODE } from './run.ts';

export const PRICE = 250_000;

export class Buyer {
  constructor(device, orderId) {
    this.device = device;
    this.orderId = orderId;
  }

  static async of(device, product) {
    const { order } = await device.do('createOrder', {});
    await device.do('addItem', { orderId: order.id, productId: product.id, quantity: 1 });
    return new Buyer(device, order.id);
  }

  checkOut() {
    return this.device.try('checkout', { orderId: this.orderId, expectedTotal: PRICE });
  }

  /** Checks out if need be, and pays. On a busy machine the short hold can end between the two. */
  async pay(method) {
    const fields = { orderId: this.orderId, method, paymentCode: method === 'CASH' ? undefined : WALLET_CODE };
    for (;;) {
      const held = await this.checkOut();
      if (held.error?.code === 'OUT_OF_STOCK') return held;
      const started = await this.device.try('startPayment', fields);
      if (started.error?.code !== 'HOLD_EXPIRED') return started;
    }
  }

  /** A one-touch charge that reaches the provider. A server that is too busy to send one in time fails it unsent. */
  async charge(simulator, method) {
    for (;;) {
      const { error, payment } = await this.pay(method);
      if (error) throw new Error(`A first charge was refused: ${error.code}`);
      if (payment.status !== 'FAILED' || simulator.calls(payment.txnRef).charge > 0) return payment;
    }
  }
}
