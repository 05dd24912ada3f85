// Commits the intent to refund. What is paid by hand is settled at once.
import { z } from 'zod';
import { requireApproval } from '../access/approval.ts';
import { voidRestocked } from '../kitchen/voids.ts';
import { drawer } from '../ledger/posting.ts';
import { newId } from '../model/id.ts';
import { approval, exactlyOne, id, optional, positiveMoney, reason } from '../model/input.ts';
import { formatMoney } from '../model/money.ts';
import { type Order, requireStatus } from '../model/order.ts';
import { isOpen, type Payment, paymentInProgress, type Refund, refundableOn, withPayment } from '../model/payment.ts';
import { invalid } from '../model/refusal.ts';
import { returnedBetween } from '../model/returned.ts';
import { movedItems } from '../orders/merge.ts';
import { lineStock, orderCommand, orderInput } from '../orders/order-command.ts';
import { itemQuantities } from '../orders/split.ts';
import type { Account } from '../providers/accounts.ts';
import { announceReturn } from '../webhooks/payloads.ts';
import type { Command } from '../write/command.ts';
import type { Work } from '../write/work.ts';
import { requireInRange } from './attempt.ts';
import { NOT_SENT, sendingTimes, type Timing } from './deadlines.ts';
import { paymentIn } from './payment-command.ts';
import { type ByRate, returnItems, takeOffOrder, total } from './returns.ts';
import { payoutRounding, settleRefund } from './settle-refund.ts';

export const inCash = optional(z.boolean()).describe('Hand the money back from the drawer, however it was paid.');

export const refundOrderInput = orderInput
  .extend({
    paymentId: optional(id).describe("By default the refund is spread over the order's payments, latest first."),
    inCash,
    amount: optional(positiveMoney),
    items: optional(itemQuantities),
    restock: optional(z.boolean()),
    reason,
    approval,
  })
  .check(exactlyOne('amount', 'items'))
  .describe('Exactly one of amount and items.');
export type RefundOrderInput = z.output<typeof refundOrderInput>;

export interface RefundTerms {
  reason: string;
  inCash?: boolean | null;
  accounts: Account[];
  timing: Timing;
  /** The reference under which the provider has already made it. */
  madeAs?: string | null;
}

/** Starts a refund of money that is already owed on the payment. */
export function addRefund(
  work: Work,
  order: Order,
  payment: Payment,
  amount: number,
  terms: RefundTerms,
): { order: Order; refundId: string } {
  const method = terms.inCash ? 'CASH' : payment.method;
  const account = terms.inCash || terms.madeAs ? undefined : terms.accounts.find(({ id }) => id === payment.accountId);
  const refund: Refund = {
    id: newId(),
    storeId: order.storeId,
    orderId: order.id,
    paymentId: payment.id,
    version: 0,
    status: 'PENDING',
    method,
    amount,
    rounding: payoutRounding(work, method, amount),
    reason: terms.reason,
    refundRef: terms.madeAs ?? null,
    createdAt: work.at,
    settledAt: null,
    ...NOT_SENT,
  };
  const wire = account?.provider.refund;
  if (wire) {
    requireInRange(method, amount, wire.range);
    if (payment.transactionId === null) {
      const english = `${method} has not confirmed this payment. Try again later, or refund it in cash.`;
      throw invalid(
        ['inCash'],
        english,
        `${method} chưa xác nhận khoản này. Hãy thử lại sau hoặc hoàn bằng tiền mặt.`,
        'METHOD_UNAVAILABLE',
      );
    }
    refund.refundRef = wire.newRef(account.merchant.credentials, new Date(work.now));
    Object.assign(refund, sendingTimes(work.now, terms.timing), wire.lookUp ? {} : { lookupAt: null });
  }
  const next = { ...payment, refunds: [...payment.refunds, refund] };
  const opened = withPayment(order, next);
  const byHand = { state: 'refunded', code: 'by-hand' } as const;
  return { order: wire ? opened : settleRefund(work, opened, next, refund, 'COUNTER', byHand), refundId: refund.id };
}

/** How much to take from each payment: what is owed first, unless goods are coming back, and then the latest paid. */
function spread(
  order: Order,
  input: RefundOrderInput,
  amount: number,
): { id: string; owed: number; applied: number }[] {
  const named = input.paymentId ? paymentIn(order, input.paymentId) : undefined;
  if (named && isOpen(named)) throw paymentInProgress(named);
  const payments = named ? [named] : order.payments.toReversed();
  let rest = amount;
  const take = (available: number): number => {
    const part = Math.min(rest, available);
    rest -= part;
    return part;
  };
  const parts = payments
    .map((payment) => ({ payment, owed: input.items ? 0 : take(refundableOn(payment).owed) }))
    .map(({ payment, owed }) => ({ id: payment.id, owed, applied: take(refundableOn(payment).applied) }));
  if (rest > 0) {
    const most = formatMoney(amount - rest);
    throw invalid(
      [input.items ? 'items' : 'amount'],
      `only ${most} can be refunded.`,
      `chỉ hoàn được tối đa ${most}.`,
      'AMOUNT_TOO_HIGH',
    );
  }
  return parts.filter(({ owed, applied }) => owed + applied > 0);
}

export function openRefunds(input: RefundOrderInput, accounts: Account[], timing: Timing): Command {
  const { items, reason } = input;
  return orderCommand('refundOrder', input, {
    needs: (order, work) => [drawer(work), ...(input.restock ? [lineStock(order)] : [])],
    decide(work, stored) {
      if (input.restock && !items) throw invalid(['restock'], 'needs items.', 'cần chọn món để nhập lại kho.');
      requireApproval(work, 'A refund', 'Hoàn tiền');
      let { order, worth }: { order: Order; worth: ByRate } = items
        ? returnItems(work, requireStatus(stored, 'COMPLETED'), items, input.restock ? { reason } : undefined)
        : { order: stored, worth: new Map() };
      const amount = input.amount ?? total(worth);

      const refundIds = spread(order, input, amount).map(({ id, owed, applied }) => {
        order = takeOffOrder(work, order, paymentIn(order, id), applied, worth);
        const added = addRefund(work, order, paymentIn(order, id), owed + applied, { ...input, accounts, timing });
        order = added.order;
        return added.refundId;
      });
      if (input.restock) order = voidRestocked(work, stored, order, reason);
      const returned = returnedBetween(stored, order);
      announceReturn(work, order, returned, { reason, refundIds });
      work.save(order, { amount, note: reason, items: movedItems(returned.lines, -1) });
      return { refundIds };
    },
  });
}
