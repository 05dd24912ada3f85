// The commands' own decisions, run in memory against a simple model of what the provider has said.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { offers } from '../../src/catalog/product.ts';
import { stocks } from '../../src/catalog/stock.ts';
import { entries } from '../../src/ledger/posting.ts';
import { isOwed } from '../../src/model/discrepancy.ts';
import { sum, UNIT } from '../../src/model/money.ts';
import { isOpen, owedOn, paid, refundableOn, standing, unclaimedOn } from '../../src/model/payment.ts';
import { Refusal } from '../../src/model/refusal.ts';
import { HOLD_STATES, move, ORDER_STATES, PAYMENT_STATES, REFUND_STATES } from '../../src/model/states.ts';
import { cancelOrder, expireHold, reopenOrder } from '../../src/orders/abandon.ts';
import { addItem } from '../../src/orders/add-item.ts';
import { checkout } from '../../src/orders/checkout.ts';
import { counters, createOrder } from '../../src/orders/create.ts';
import { passDeadlines } from '../../src/payments/clock.ts';
import { decideRefund, settlePayment, writeOffOrder } from '../../src/payments/decisions.ts';
import { recordDifference, recordListed } from '../../src/payments/differences.ts';
import { openPayment } from '../../src/payments/open.ts';
import { openRefunds } from '../../src/payments/open-refund.ts';
import { hear } from '../../src/payments/payment-command.ts';
import { resolveDiscrepancy } from '../../src/payments/resolve.ts';
import { hearRefund } from '../../src/payments/settle-refund.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { momo } from '../../src/providers/momo/momo.ts';
import { orders } from '../../src/write/order-rows.ts';
import { Work, World } from '../../src/write/work.ts';

test.each([
  [
    'an order',
    ORDER_STATES,
    'DRAFT>PROCESSING DRAFT>CANCELLED DRAFT>MERGED PROCESSING>DRAFT PROCESSING>COMPLETED PROCESSING>CANCELLED',
  ],
  ['a hold', HOLD_STATES, 'HELD>PAYING HELD>RELEASED PAYING>SOLD PAYING>RELEASED'],
  ['a payment', PAYMENT_STATES, 'PENDING>UNKNOWN PENDING>PAID PENDING>FAILED UNKNOWN>PAID UNKNOWN>FAILED'],
  ['a refund', REFUND_STATES, 'PENDING>UNKNOWN PENDING>REFUNDED PENDING>FAILED UNKNOWN>REFUNDED UNKNOWN>FAILED'],
])('%s makes these moves and no others', (_, machine, moves) => {
  for (const from of Object.keys(machine)) {
    for (const to of Object.keys(machine)) {
      if (from === to || moves.split(' ').includes(`${from}>${to}`)) expect(move(machine, from, to)).toBe(to);
      else expect(() => move(machine, from, to)).toThrow(`No move from ${from} to ${to}`);
    }
  }
});

const STOCK = 5 * UNIT;
const TOTAL = 99_900;
const timing = readSettings({});
const store = {
  id: 'store',
  timeZone: 'UTC',
  dayCutoffHour: 0,
  pricesIncludeVat: true,
  serviceRate: 0,
  cashRounding: 500,
  tenders: ['Thẻ'],
};
const account = { id: 'account', publicKey: 'key', feeRate: 110, feeFixed: 100, provider: momo, merchant: {} };
const reason = 'test';

/** One order of three of a product, and the books around it. */
class Till {
  world = new World();
  now = Date.UTC(2027, 0, 1);
  /** The model: by payment, each transfer and the best total that anyone has reported. */
  told = new Map();

  constructor() {
    const rows = new Map([
      [counters, { day: '', last: 0 }],
      [stocks, { id: 'product', storeId: store.id, tracked: true, available: STOCK, held: 0 }],
      [offers, { name: 'Món', price: TOTAL / 3, vatRate: 800, station: null, components: [], groups: [] }],
    ]);
    this.world.loaded.get = (source) => rows.get(source) ?? null;
    this.orderId = this.must(createOrder({})).orderId;
    this.must(addItem(this.input({ productId: 'product', quantity: 3 * UNIT })));
  }

  input = (fields?) => ({ orderId: this.orderId, reason, ...fields });
  read = (source, id) => new Work(this.world, { store }, 'read', this.now).get(source, id);
  get order() {
    return this.read(orders, this.orderId);
  }
  get ledger() {
    return this.world.rows.byWriter.get(entries) ?? [];
  }
  get refunds() {
    return this.order.payments.flatMap(({ refunds }) => refunds);
  }
  get discrepancies() {
    return this.order.payments.flatMap(({ discrepancies }) => discrepancies.filter(({ resolvedAt }) => !resolvedAt));
  }
  net(name, test = () => true) {
    return sum(this.ledger, (entry) => (entry.account === name && test(entry) ? entry.amount : 0));
  }

  must(command) {
    const work = new Work(this.world, { store, role: 'MANAGER', by: null }, command.name, this.now);
    const result = command.decide(work);
    this.world.accept(work);
    return result;
  }

  may(command) {
    try {
      return this.must(command);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }

  note({ id }, { transactionId, amount, total = 0 }) {
    const told = this.told.get(id) ?? { transfers: {}, total: 0 };
    if (amount) told.transfers[transactionId] = Math.max(told.transfers[transactionId] ?? 0, amount);
    this.told.set(id, { ...told, total: Math.max(told.total, total) });
  }

  resolve(discrepancy, resolution, inCash, how = 'may') {
    this[how](
      resolveDiscrepancy({ discrepancyId: discrepancy.id, resolution, inCash, reason }, discrepancy, [account], timing),
    );
  }
}

const pick = (list, index) => list[index % list.length];

/** Each takes a few random values. `must` is for settling, which may never refuse. */
const STEPS = {
  checkout: (till) => till.may(checkout(till.input({ expectedTotal: TOTAL }), timing.holdMs)),
  pay(till, { at, amount, flag, choice }) {
    STEPS.checkout(till);
    const way = pick(
      [
        { method: 'CASH' },
        { method: 'EXTERNAL' },
        { method: 'MOMO', paymentCode: '1' },
        { method: 'MOMO' },
        { method: 'MOMO' },
      ],
      choice,
    );
    const replacesPaymentId = flag ? pick(till.order.payments, at)?.id : undefined;
    const made = till.may(openPayment(till.input({ ...way, amount, replacesPaymentId }), timing, account));
    if (made && way.method !== 'MOMO') till.note({ id: made.paymentId }, { total: till.order.payments.at(-1).amount });
  },
  hear(till, { at, amount, flag, choice }) {
    const payment = pick(
      till.order.payments.filter(({ accountId }) => accountId),
      at,
    );
    if (!payment) return;
    const figure = amount ?? payment.amount;
    const transfer = { state: 'transfer', transactionId: flag ? 'a' : 'b', amount: figure };
    const withTotal = ['paid', 'failed', 'open'].map((state) => ({ state, total: figure, transactionId: 'a' }));
    const bare = ['failed', 'review', 'notFound', 'unknown'].map((state) => ({ state }));
    const report = { code: 'code', ...pick([transfer, transfer, ...withTotal, ...bare], choice) };
    const command = hear('hear', payment, () => ({ source: pick(['IPN', 'LOOKUP', 'ANSWER'], at), report }));
    till.must(command);
    till.note(payment, report);
    expect(till.must(command).news, 'a repeat is news').toBe(false);
  },
  decide(till, { at, flag }) {
    const payment = pick(till.order.payments, at);
    const done = payment && till.may(settlePayment({ succeeded: flag, reason }, payment));
    if (done && flag) till.note(payment, { total: payment.amount });
  },
  refund(till, { amount, flag }) {
    const items = [{ itemId: till.order.lines[0].id, quantity: UNIT }];
    till.may(
      openRefunds(till.input({ inCash: flag, ...(amount ? { amount } : { items, restock: true }) }), [account], timing),
    );
  },
  hearRefund(till, { at, choice }) {
    const refund = pick(
      till.refunds.filter(({ refundRef }) => refundRef),
      at,
    );
    const state = pick(['refunded', 'failed', 'unknown', 'notFound'], choice);
    if (refund) till.must(hearRefund('hear', refund, 'LOOKUP', { state, code: 'code' }));
  },
  resolve(till, { at, flag, choice }) {
    const discrepancy = pick(till.discrepancies, at);
    if (discrepancy) till.resolve(discrepancy, pick(['REFUND', 'ACCEPT', 'DISMISS'], choice), flag);
  },
  statement(till, { at, amount: theirs = 0, flag }) {
    const payment = pick(
      till.order.payments.filter(({ accountId }) => accountId),
      at,
    );
    if (!payment) return;
    const ours = standing(payment);
    // A figure above all that was received is news from the provider, which `hear` covers.
    const figure = flag ? payment.received : Math.min(theirs, payment.received);
    till.must(recordListed(payment, figure));
    if (figure !== ours)
      till.must(recordDifference('MOMO', { kind: 'STATEMENT_AMOUNT', ours, theirs: figure }, payment));
  },
  wait(till, { flag }) {
    till.now += flag ? 660_000 : 90_000_000;
    till.must(expireHold(till.orderId));
    for (const payment of till.order.payments) till.must(passDeadlines(payment));
  },
  abandon: (till, { choice }) =>
    till.may(pick([reopenOrder, reopenOrder, cancelOrder, writeOffOrder], choice)(till.input())),
};

function checkConserved(till, before) {
  const { order } = till;
  const { available, held } = till.read(stocks, 'product');
  const [line] = order.lines;
  const sold = order.status === 'COMPLETED' ? line.quantity - line.refunded : 0;
  const open = order.payments.some(isOpen);
  const byPayment = (figure) => order.payments.map(figure);
  const broken = Object.entries({
    stock: held === (order.status === 'PROCESSING' ? line.quantity : 0) && available + held + sold === STOCK,
    heldWhilePaying: !open || ['PAYING', 'SOLD'].includes(order.holdStatus),
    finalStaysFinal: before.payments.every((old, at) => isOpen(old) || old.status === order.payments[at].status),
    balanced: sum(till.ledger, ({ amount }) => amount) === 0,
    onOrder:
      order.status === 'COMPLETED'
        ? till.net('deposits') === 0 &&
          paid(order) + order.writtenOff + till.net('refunds') + till.net('vat') + till.net('sales') === 0
        : till.net('deposits') + paid(order) === 0 && paid(order) < (order.status === 'PROCESSING' ? TOTAL : 1),
    allReportedIsBooked: byPayment(({ id, received, rounding }) => {
      const { transfers, total } = till.told.get(id) ?? { transfers: {}, total: 0 };
      const arrived = (entry) => entry.paymentId === id && entry.kind === 'PAYMENT';
      const booked = sum(['cash', 'tender:Thẻ', 'receivable:MOMO'], (name) => till.net(name, arrived));
      return received === Math.max(total, sum(Object.values(transfers), Number)) && booked === received + rounding;
    }).every(Boolean),
    owedIsBooked: till.net('owed') + sum(order.payments, owedOn) === 0,
    owedIsListed: byPayment((payment) => {
      const listed = sum(payment.discrepancies, (one) => (isOwed(one) && !one.resolvedAt ? one.amount : 0));
      return unclaimedOn(payment) >= 0 && unclaimedOn(payment) <= listed;
    }).every(Boolean),
    fees: till.net('fees') === sum(order.payments, ({ fee }) => fee),
    missingIsBooked: byPayment(({ id, received, missing, lost, cleared }) => {
      const decided = (entry) => entry.paymentId === id && entry.kind === 'RESOLUTION';
      const inRange = lost >= 0 && lost <= missing && missing <= received && missing - lost <= cleared;
      return inRange && till.net('receivable:MOMO', decided) + missing === 0 && till.net('losses', decided) === lost;
    }).every(Boolean),
    onlyWhatCameGoesBack: before.payments.every(({ refunds }, at) => {
      const payment = order.payments[at];
      const going = sum(payment.refunds, ({ status, amount }) => (status === 'FAILED' ? 0 : amount));
      // One that is only recorded, since the provider made it after all, is a fact and no decision.
      const sent = payment.refunds.slice(refunds.length).filter((one) => isOpen(one) || !one.refundRef);
      return sent.length === 0 || going <= payment.received - payment.missing;
    }),
  }).flatMap(([rule, holds]) => (holds ? [] : rule));
  expect(broken).toEqual([]);
}

/** What a manager can always do, none of which may be refused. */
function close(till) {
  for (const payment of till.order.payments.filter(isOpen))
    till.must(settlePayment({ succeeded: false, reason }, payment));
  for (const { id, paymentId, orderId } of till.refunds.filter(isOpen)) {
    till.must(decideRefund({ refundId: id, succeeded: false, reason }, { id: paymentId, orderId }));
  }
  if (!till.order.closedAt) {
    const amount = sum(till.order.payments.map(refundableOn), ({ owed, applied }) => owed + applied);
    if (amount > 0) till.must(openRefunds(till.input({ amount, inCash: true }), [account], timing));
    till.must((paid(till.order) > 0 ? writeOffOrder : cancelOrder)(till.input()));
  }
  while (till.discrepancies.length > 0) {
    const [discrepancy] = till.discrepancies;
    const { lost } = till.order.payments.find(({ id }) => id === discrepancy.paymentId);
    const repaying = lost > 0 ? 'ACCEPT' : 'REFUND';
    till.resolve(discrepancy, isOwed(discrepancy) ? repaying : 'DISMISS', true, 'must');
  }
}

test('whatever happens, stock and money are conserved, settling never refuses, and the order can be closed', () => {
  const step = fc.record({
    name: fc.constantFrom('pay', 'pay', 'hear', 'hear', 'hear', 'resolve', ...Object.keys(STEPS)),
    at: fc.nat(11),
    choice: fc.nat(179),
    flag: fc.boolean(),
    amount: fc.constantFrom(undefined, undefined, undefined, 1200, 33_300, 60_000, 120_000),
  });
  const reached = new Set();
  const holds = (steps) => {
    const till = new Till();
    for (const { name, ...values } of steps) {
      const before = till.order;
      STEPS[name](till, values);
      checkConserved(till, before);
      for (const { kind } of till.discrepancies) reached.add(kind);
    }
    const before = till.order;
    close(till);
    checkConserved(till, before);
    expect([Boolean(till.order.closedAt), till.net('owed')]).toEqual([true, 0]);
  };
  fc.assert(fc.property(fc.array(step, { maxLength: 40, size: 'max' }), holds), {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 600),
  });
  const kinds =
    'AMOUNT_MISMATCH FAILED_AFTER_PAID NEEDS_REVIEW OVERPAID PAID_AFTER_FAILED REFUND_FAILED STATEMENT_AMOUNT';
  expect([...reached].sort().join(' ')).toBe(kinds);
});
