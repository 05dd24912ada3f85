// The manager and the kitchen. A manager's decision is always what the provider's own record says.
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from './compare.ts';
import { isOpen } from './operations.ts';

const ROUND_MS = 400;
const reason = 'Đã hỏi nhà cung cấp';
const OPEN_PAYMENTS = '{ openPayments(first: 200) { nodes { id txnRef status } } }';
const DISCREPANCIES = `{ discrepancies(open: true, first: 200) {
  nodes { id kind payment { txnRef status refunds { id status amount byHand } } } } }`;
const OWED = ['OVERPAID', 'AMOUNT_MISMATCH', 'REFUND_FAILED', 'PAID_AFTER_FAILED'];

export class BackOffice {
  #day;
  #run;
  #random;
  #working = true;
  #loops;

  constructor(day, cook) {
    this.#day = day;
    this.#run = day.run;
    this.#random = day.run.random.fork('back office');
    const tickets = day.subscribers.add(cook, 'kitchen').screen;
    const jobs = [
      () => this.#decidePayments(),
      () => this.clearDiscrepancies(),
      () => this.#restock(),
      () => this.#cook(cook, tickets),
    ];
    this.#loops = Promise.all(
      jobs.map(async (job) => {
        for (; this.#working; await sleep(ROUND_MS)) await job();
      }),
    );
  }

  async stop() {
    this.#working = false;
    await this.#loops;
  }

  /** Only a few, so that most are left for IPNs and look-ups to end. */
  async #decidePayments() {
    const { manager, rig } = this.#run;
    const { nodes } = await manager.query(OPEN_PAYMENTS);
    const decisions = nodes.map(({ id, txnRef }) => {
      const record = rig.simulator.transaction(txnRef);
      const succeeded = record?.state === 'paid';
      const certain = succeeded || (record?.charged === 0 && record.state !== 'open');
      if (!certain || !this.#random.percent(15)) return undefined;
      return manager.try('settlePayment', { paymentId: id, succeeded, reason });
    });
    await Promise.all(decisions);
  }

  /** Returns how many were open. */
  async clearDiscrepancies() {
    const { nodes } = await this.#run.manager.query(DISCREPANCIES);
    await Promise.all(nodes.map((discrepancy) => this.#clear(discrepancy)));
    return nodes.length;
  }

  async #clear({ id, kind, payment }) {
    const { manager, rig } = this.#run;
    if (kind === 'NEEDS_REVIEW') {
      const sent = payment.refunds.filter(({ byHand }) => !byHand);
      const open = sent.filter(isOpen);
      if (open.some(({ status }) => status === 'PENDING')) return;
      // The provider's refunds that we do not have yet must be some of the open ones.
      const known = sum(sent, ({ status, amount }) => (status === 'REFUNDED' ? amount : 0));
      const made = madeUpOf(open, rig.simulator.transaction(payment.txnRef).refunded - known);
      for (const refund of made ? open : [])
        await manager.try('settleRefund', { refundId: refund.id, succeeded: made.includes(refund), reason });
    } else if (kind === 'FAILED_AFTER_PAID' && rig.simulator.transaction(payment.txnRef).state === 'paid') {
      await manager.try('resolveDiscrepancy', { discrepancyId: id, resolution: 'DISMISS', reason });
    } else if (OWED.includes(kind) && !isOpen(payment)) {
      const resolution = this.#random.percent(85) ? 'REFUND' : 'ACCEPT';
      await manager.try('resolveDiscrepancy', {
        discrepancyId: id,
        resolution,
        inCash: this.#random.percent(30),
        reason,
      });
    }
  }

  /** Deliveries keep a little behind demand, so that the scarce product keeps running out. */
  async #restock() {
    const { manager, told } = this.#run;
    const { scarce } = this.#day;
    const change = Math.floor(told.orders.size * 0.4) - told.shelved.of(scarce.name);
    if (change > 0) await manager.try('adjustStock', { productId: scarce.id, change });
  }

  /** The newest few stay on the screen, so that it has something to show at the end. */
  async #cook(cook, tickets) {
    const waiting = [...tickets.keys()].filter((id) => !this.#run.told.readyTickets.has(id));
    await Promise.all(waiting.slice(0, -3).map((ticketId) => cook.try('markTicketReady', { ticketId })));
    await cook.try('setSoldOut', { productId: this.#day.menu[0].id, soldOut: this.#random.percent(15) });
  }
}

/** The refunds whose amounts add up to the total, if any do. */
function madeUpOf([first, ...rest], total) {
  if (!first) return total === 0 ? [] : undefined;
  const others = madeUpOf(rest, total - first.amount);
  return others ? [first, ...others] : madeUpOf(rest, total);
}
