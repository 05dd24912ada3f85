// A server whose clock stands still until a test moves it, so that nothing falls due by itself.
import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { useServer } from '../support/server.ts';

export const MINUTE = 60_000;
export const METHODS = ['VNPAY', 'MOMO', 'ZALOPAY', 'PAYOS'];

/** No other timer in the process is this long, which is how `timeOut` finds the calls to providers. */
const CALL_TIMEOUT_MS = 31_000;

export function skip(ms) {
  vi.setSystemTime(Date.now() + ms);
}

export function useStillServer(options?) {
  const server = useServer({ CHOT_CHARGE_TIMEOUT_SECONDS: String(CALL_TIMEOUT_MS / 1000) }, options);
  beforeAll(() => void vi.setSystemTime(Date.now()));
  afterEach(() => void vi.restoreAllMocks());
  afterAll(() => void vi.useRealTimers());

  return Object.assign(server, {
    /** Moves the clock to the next look-up of a payment or refund, and waits until its answer is recorded. */
    async lookUp({ id }, { table = 'payment', afterMs = 0 } = {}) {
      const rows = server.app.db[table];
      const { lookupAt } = await rows.update({ where: { id }, data: { lastCode: null } });
      skip(Math.max(afterMs, lookupAt - Date.now()));
      await expect
        .poll(() => rows.findUnique({ where: { id } }).then((row) => row.settledAt ?? row.lastCode))
        .not.toBeNull();
    },

    /** Makes a request whose call to the provider times out. `call` is still at the provider's door. */
    async timeOut(account, operation, request) {
      const timers = vi.spyOn(globalThis, 'setTimeout');
      const call = server.simulator.pauseNext(account, operation);
      const answer = request();
      await call.started;
      for (const [fire, delay] of timers.mock.calls) if (delay === CALL_TIMEOUT_MS) fire();
      timers.mockRestore();
      return { ...(await answer), call };
    },
  });
}

export const SOLD = { order: 'COMPLETED', payment: 'PAID', available: 0, held: 0 };
export const RELEASED = { order: 'DRAFT', payment: 'FAILED', available: 1, held: 0 };
export const WAITING = { order: 'PROCESSING', payment: 'PENDING', available: 0, held: 1 };
export const CONFIRMING = { ...WAITING, payment: 'UNKNOWN' };

/** A new shop's last unit, checked out at 100,000 đ. */
export async function checkedOut(server, method, accountOptions?) {
  const shop = await server.shop();
  const account = await shop.connect(method, accountOptions);
  const product = await shop.product({ price: 100_000, stock: 1 });
  const order = await shop.checkedOut([product]);
  /** Of the order, its first payment and the stock. */
  const state = async () => {
    const { status, payments } = await shop.order(order.id);
    return { order: status, payment: payments[0]?.status, ...(await shop.stock(product)) };
  };
  return { shop, account, product, order, state };
}

/** The same, with a link that nobody has opened. */
export async function linked(server, method, accountOptions?) {
  const sale = await checkedOut(server, method, accountOptions);
  return { ...sale, payment: (await sale.shop.pay(sale.order, method)).payment };
}

export async function paidByLink(server, method, accountOptions?) {
  const sale = await linked(server, method, accountOptions);
  await server.simulator.pay(sale.payment.payUrl);
  return sale;
}

export function soldThrough(method) {
  return { [`receivable:${method}`]: 100_000, sales: -100_000 };
}

export function resolve(shop, { id }, resolution, fields = {}) {
  return shop.try('resolveDiscrepancy', { discrepancyId: id, resolution, reason: 'Đã kiểm tra', ...fields });
}

export function refund(shop, order, fields) {
  return shop.try('refundOrder', { orderId: order.id, reason: 'Khách trả hàng', ...fields });
}
