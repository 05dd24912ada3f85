import { z } from 'zod';
import { id, idempotencyKey } from '../model/input.ts';
import type { Order } from '../model/order.ts';
import type { Payment } from '../model/payment.ts';
import { found } from '../model/refusal.ts';
import { heldStock, type OrderRule, onOrder } from '../orders/order-command.ts';
import type { Command, Refs } from '../write/command.ts';
import type { Work } from '../write/work.ts';
import { settle, type Word } from './settle.ts';

export const paymentInput = z.object({ idempotencyKey, paymentId: id });

/** A payment never changes its order, so this can be read before any lock. */
export interface PaymentRef {
  id: string;
  orderId: string;
}

export function paymentIn(order: Order, paymentId: string, field = 'paymentId'): Payment {
  return found(
    order.payments.find(({ id }) => id === paymentId),
    field,
  );
}

interface PaymentRule extends Pick<OrderRule<void>, 'needs'> {
  /** The order as it should be. The very same order means that nothing changes. */
  decide(work: Work, order: Order, payment: Payment): Order;
  note?: string;
}

/** A command about one payment, under its order's lock. It may end the order's hold. */
export function onPayment(
  name: string,
  { id, orderId }: PaymentRef,
  rule: PaymentRule,
): Command<Refs & { news: boolean }> {
  return onOrder(name, orderId, {
    needs: (order, work) => [heldStock(order), ...(rule.needs?.(order, work) ?? [])],
    decide(work, order) {
      const payment = paymentIn(order, id);
      const next = rule.decide(work, order, payment);
      if (next !== order) work.save(next, { paymentId: id, amount: payment.amount, note: rule.note });
      return { orderId, paymentId: id, news: next !== order };
    },
  });
}

/** Passes a provider's word to `settle`. */
export function hear(name: string, payment: PaymentRef, word: (payment: Payment) => Word): Command {
  const decide = (work: Work, order: Order, stored: Payment): Order => settle(work, order, stored, word(stored));
  return { ...onPayment(name, payment, { decide }), urgent: true };
}
