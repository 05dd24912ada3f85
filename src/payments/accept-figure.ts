import { type Discrepancy, statedIn } from '../model/discrepancy.ts';
import type { Order } from '../model/order.ts';
import { type Payment, refundableOn, standing, withPayment } from '../model/payment.ts';
import type { Work } from '../write/work.ts';
import { bookFound, takeOut, withFee } from './missing-money.ts';
import { paymentIn } from './payment-command.ts';
import { takeOffOrder } from './returns.ts';
import { settle } from './settle.ts';

/** Before the sale it is no loss: the money comes off the order, and the customer has that much still to pay. */
function acceptLess(work: Work, order: Order, stored: Payment, amount: number, memo: string): Order {
  const beyondOwed = Math.max(0, amount - refundableOn(stored).owed);
  const unpaid = order.status === 'PROCESSING' ? Math.min(beyondOwed, stored.applied) : 0;
  const next = takeOffOrder(work, order, stored, unpaid, new Map());
  return withPayment(next, takeOut(work, paymentIn(next, stored.id), amount - unpaid, unpaid, memo));
}

/** Books the provider's figure in place of ours. */
export function acceptFigure(work: Work, order: Order, stored: Payment, discrepancy: Discrepancy, memo: string): Order {
  const { kind } = discrepancy;
  const figure = statedIn(discrepancy);
  if (kind === 'STATEMENT_FEE') return withPayment(order, withFee(work, stored, figure, memo));
  const excess = figure - standing(stored);
  if (excess < 0 && kind === 'MISSING_IN_BOOKS') return withPayment(order, stored);
  // Money that has come since the figure was given is not in question.
  if (excess < 0)
    return acceptLess(work, withPayment(order, stored), stored, Math.min(-excess, discrepancy.amount), memo);
  const payment = bookFound(work, stored, excess, { source: 'STATEMENT', code: memo, amount: figure });
  const next = withPayment(order, payment);
  const report = { state: 'paid', total: figure, code: memo } as const;
  return figure > payment.received ? settle(work, next, payment, { source: 'STATEMENT', report }) : next;
}
