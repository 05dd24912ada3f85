// The last step that can refuse: it commits a payment's reference, and settles money taken at the counter.
import { z } from 'zod';
import { drawer } from '../ledger/posting.ts';
import { newId } from '../model/id.ts';
import { id, money, note, optional, positiveMoney, saying } from '../model/input.ts';
import { cashRounding, formatMoney } from '../model/money.ts';
import { type Order, requireStatus } from '../model/order.ts';
import { balance, claims, isOpen, type Payment, payable, paymentInProgress, withPayment } from '../model/payment.ts';
import { invalid, Refusal } from '../model/refusal.ts';
import type { Store } from '../model/store.ts';
import { asRead } from '../model/text.ts';
import { hasPassed, instant } from '../model/time.ts';
import { paying } from '../orders/lifecycle.ts';
import { heldStock, orderCommand, orderInput } from '../orders/order-command.ts';
import type { Account } from '../providers/accounts.ts';
import { providers } from '../providers/registry.ts';
import type { Command } from '../write/command.ts';
import type { Work } from '../write/work.ts';
import { requireInRange } from './attempt.ts';
import { NOT_SENT, sendingTimes, type Timing } from './deadlines.ts';
import { paymentIn } from './payment-command.ts';
import { settle } from './settle.ts';

export const COUNTER_METHODS = ['CASH', 'EXTERNAL'];
export const PAYMENT_METHODS = [...COUNTER_METHODS, ...providers.map(({ method }) => method)];
export const paymentMethod = z.enum(PAYMENT_METHODS).meta({ type: 'PaymentMethod' });

export const startPaymentInput = orderInput.extend({
  method: paymentMethod,
  amount: optional(positiveMoney).describe('By default, all that is payable.'),
  tendered: optional(money).describe('Cash handed over.'),
  paymentCode: optional(
    z
      .string()
      .trim()
      .refine(
        (code) => /^[!-~]{1,100}$/.test(code),
        saying('is not a wallet code.', 'không phải mã thanh toán của ví.'),
      ),
  ).describe("The code scanned from the customer's wallet. Makes this a one-touch charge."),
  replacesPaymentId: optional(id).describe('An open link or QR payment that the customer has given up on.'),
  tender: note(50).describe("For EXTERNAL: one of the store's tenders. By default, its first."),
  reference: note(100).describe("For EXTERNAL: the slip's or voucher's number."),
});
export type StartPaymentInput = z.output<typeof startPaymentInput>;

export function tenderOf(store: Store, name: string | null | undefined): string {
  const tender = store.tenders.find((known) => !name || asRead(known) === asRead(name));
  const known = store.tenders.join(', ');
  if (!tender) throw invalid(['tender'], `must be one of: ${known}.`, `phải là một trong: ${known}.`);
  return tender;
}

function requireFieldsOfMethod(input: StartPaymentInput): void {
  const { method } = input;
  const fits = {
    tendered: method === 'CASH',
    tender: method === 'EXTERNAL',
    reference: method === 'EXTERNAL',
    paymentCode: !COUNTER_METHODS.includes(method),
  };
  for (const field of Object.keys(fits) as (keyof typeof fits)[]) {
    if (input[field] != null && !fits[field])
      throw invalid([field], `does not go with ${method}.`, `không dùng với ${method}.`);
  }
}

function requireLiveHold(order: Order, now: number): void {
  if (hasPassed(order.holdExpiresAt, now) || (order.status === 'DRAFT' && order.holdLapsed)) {
    throw new Refusal(
      'HOLD_EXPIRED',
      'The hold on the stock has expired. Check out again.',
      'Đã hết thời gian giữ hàng, hãy chốt đơn lại.',
    );
  }
  requireStatus(order, 'PROCESSING');
}

/** Lifts the claim of a link that nobody is known to have paid. It stays open, and is still looked up. */
function replacing(order: Order, paymentId: string): Order {
  const old = paymentIn(order, paymentId, 'replacesPaymentId');
  if (old.status === 'PAID')
    throw invalid(['replacesPaymentId'], 'has been paid.', 'đã được thanh toán.', 'WRONG_STATE');
  if (!isOpen(old) || old.replaced) return order;
  if (old.oneTouch || old.received > 0 || old.debitReported) throw paymentInProgress(old);
  return withPayment(order, { ...old, replaced: true });
}

function amountToTake(order: Order, asked: number | null | undefined): number {
  const amount = asked ?? (payable(order) || balance(order));
  if (amount <= payable(order)) return amount;
  const [claim] = claims(order);
  if (claim && amount <= balance(order)) throw paymentInProgress(claim);
  const left = formatMoney(balance(order));
  throw invalid(['amount'], `only ${left} is left to pay.`, `chỉ còn phải trả ${left}.`, 'AMOUNT_TOO_HIGH');
}

function cashTerms(store: Store, order: Order, amount: number, handed: number | null | undefined): Partial<Payment> {
  const rounding = cashRounding(amount, store.cashRounding);
  const due = amount + rounding;
  if (due === 0 && amount < payable(order)) throw invalid(['amount'], 'rounds to nothing.', 'làm tròn thành 0 đ.');
  const tendered = handed ?? due;
  if (tendered < due) throw invalid(['tendered'], `is less than ${formatMoney(due)}.`, `chưa đủ ${formatMoney(due)}.`);
  return { rounding, tendered };
}

function providerTerms(
  work: Work,
  input: StartPaymentInput,
  amount: number,
  timing: Timing,
  account?: Account,
): Partial<Payment> {
  const { method } = input;
  const oneTouch = input.paymentCode != null;
  if (!account) {
    throw invalid(
      ['method'],
      `this store has no ${method} account.`,
      `cửa hàng chưa có tài khoản ${method}.`,
      'METHOD_UNAVAILABLE',
    );
  }
  const way = oneTouch ? account.publicKey && account.provider.oneTouch : account.provider.link;
  if (!way) {
    const english = `this ${method} account takes no one-touch charges.`;
    throw invalid(
      ['paymentCode'],
      english,
      `tài khoản ${method} này không hỗ trợ quét mã của khách.`,
      'METHOD_UNAVAILABLE',
    );
  }
  requireInRange(method, amount, way.range);
  const link = { expiresAt: instant(work.now + timing.paymentExpiryMs), lookupAt: instant(work.now + timing.lookupMs) };
  return {
    accountId: account.id,
    feeRate: account.feeRate,
    feeFixed: account.feeFixed,
    txnRef: account.provider.newTxnRef(new Date(work.now)),
    oneTouch,
    ...sendingTimes(work.now, timing),
    ...(oneTouch ? {} : link),
  };
}

function newPayment(work: Work, order: Order, method: string, amount: number, terms: Partial<Payment>): Payment {
  const id = newId();
  return {
    id,
    storeId: order.storeId,
    orderId: order.id,
    version: 0,
    method,
    amount,
    status: 'PENDING',
    txnRef: id.replaceAll('-', '').toUpperCase(),
    accountId: null,
    oneTouch: false,
    transactionId: null,
    tender: null,
    reference: null,
    tendered: null,
    rounding: 0,
    payUrl: null,
    qr: null,
    linkId: null,
    transfers: [],
    received: 0,
    applied: 0,
    cleared: 0,
    vouched: 0,
    missing: 0,
    lost: 0,
    feeRate: 0,
    feeFixed: 0,
    fee: 0,
    replaced: false,
    debitReported: false,
    refunds: [],
    discrepancies: [],
    createdAt: work.at,
    expiresAt: null,
    settledAt: null,
    ...NOT_SENT,
    ...terms,
  };
}

export function openPayment(input: StartPaymentInput, timing: Timing, account?: Account): Command {
  const { method } = input;
  const atCounter = COUNTER_METHODS.includes(method);
  return orderCommand('startPayment', input, {
    needs: (order, work) => [...(atCounter ? [heldStock(order)] : []), ...(method === 'CASH' ? [drawer(work)] : [])],
    decide(work, stored) {
      requireFieldsOfMethod(input);
      requireLiveHold(stored, work.now);
      const order = input.replacesPaymentId ? replacing(stored, input.replacesPaymentId) : stored;
      const amount = amountToTake(order, input.amount);

      let terms: Partial<Payment>;
      if (method === 'CASH') terms = cashTerms(work.store, order, amount, input.tendered);
      else if (atCounter) terms = { tender: tenderOf(work.store, input.tender), reference: input.reference ?? null };
      else terms = providerTerms(work, input, amount, timing, account);

      const payment = newPayment(work, order, method, amount, terms);
      const opened = withPayment(paying(order), payment);
      const report = { state: 'paid', total: amount, code: method } as const;
      const next = atCounter ? settle(work, opened, payment, { source: 'COUNTER', report }) : opened;
      work.save(next, { paymentId: payment.id, amount });
      return { paymentId: payment.id };
    },
  });
}
