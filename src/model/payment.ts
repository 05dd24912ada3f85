import type { Discrepancy } from './discrepancy.ts';
import { FULL_RATE, scale, sum } from './money.ts';
import type { Order } from './order.ts';
import { Refusal } from './refusal.ts';
import type { PaymentStatus, RefundStatus } from './states.ts';
import type { Message } from './text.ts';
import type { Instant } from './time.ts';

/** What a payment and a refund share: each is committed first, sent at most once, and then settled. */
export interface Movement {
  id: string;
  storeId: string;
  orderId: string;
  version: number;
  method: string;
  amount: number;
  createdAt: Instant;
  /** It is never sent after this, so that after `answerBy` it cannot still be on its way. */
  sendBy: Instant | null;
  answerBy: Instant | null;
  /** When the clock next changes it. */
  deadlineAt: Instant | null;
  /** The first look-up. The worker keeps the later ones. */
  lookupAt: Instant | null;
  settledAt: Instant | null;
}

export interface Refund extends Movement {
  paymentId: string;
  status: RefundStatus;
  /** Cash handed back beyond `amount`; negative where it rounded down. */
  rounding: number;
  /** Null where it is paid by hand. */
  refundRef: string | null;
  reason: string;
}

export interface Payment extends Movement {
  status: PaymentStatus;
  txnRef: string;
  accountId: string | null;
  oneTouch: boolean;
  tender: string | null;
  reference: string | null;
  tendered: number | null;
  /** Cash taken beyond `amount`; negative where it rounded down. */
  rounding: number;
  payUrl: string | null;
  qr: string | null;
  linkId: string | null;
  expiresAt: Instant | null;
  transactionId: string | null;
  transfers: { id: string; amount: number }[];
  /** All that arrived. It is on the order (`applied`), refunded, `cleared` by a manager, or owed. */
  received: number;
  applied: number;
  cleared: number;
  /** The part of `received` that a manager gave, and the provider has not confirmed. */
  vouched: number;
  /** The part of `received` that a manager has since found never came. */
  missing: number;
  /** The part of `missing` that stands as the store's loss. The rest was owed, and is in `cleared`. */
  lost: number;
  feeRate: number;
  feeFixed: number;
  fee: number;
  replaced: boolean;
  debitReported: boolean;
  refunds: Refund[];
  discrepancies: Discrepancy[];
}

export function isOpen(movement: { status: PaymentStatus | RefundStatus }): boolean {
  return movement.status === 'PENDING' || movement.status === 'UNKNOWN';
}

/** What the provider charges for taking this much, by the account's terms when the payment began. */
export function feeOn(payment: Payment, amount: number): number {
  return amount && scale(amount, payment.feeRate, FULL_RATE) + payment.feeFixed;
}

export function refundedOn(payment: Payment): number {
  return sum(payment.refunds, (refund) => (refund.status === 'REFUNDED' ? refund.amount : 0));
}

export function owedOn(payment: Payment): number {
  return payment.received - payment.applied - payment.cleared - refundedOn(payment);
}

/** Owed, and not already on its way back. */
export function unclaimedOn(payment: Payment): number {
  return owedOn(payment) - sum(payment.refunds.filter(isOpen), (refund) => refund.amount);
}

/** What the books say that the provider really took. */
export function standing(payment: Payment): number {
  return payment.received - payment.missing;
}

/** Money that never came cannot go back. It comes out of what is on the order first. */
export function refundableOn(payment: Payment): { owed: number; applied: number } {
  if (isOpen(payment)) return { owed: 0, applied: 0 };
  const applied = payment.applied - payment.lost;
  return { owed: Math.max(0, unclaimedOn(payment) + Math.min(0, applied)), applied: Math.max(0, applied) };
}

export function paid(order: Order): number {
  return sum(order.payments, (payment) => payment.applied);
}

export function balance(order: Order): number {
  return order.closedAt ? 0 : order.total - paid(order);
}

export function claims(order: Order): Payment[] {
  return order.payments.filter((payment) => isOpen(payment) && !payment.replaced);
}

export function payable(order: Order): number {
  return Math.max(0, balance(order) - sum(claims(order), (payment) => payment.amount));
}

export function paymentInProgress(open: Payment): Refusal {
  return new Refusal(
    'PAYMENT_IN_PROGRESS',
    'Another payment on this order is still open, and may yet succeed.',
    'Đơn còn một khoản thanh toán chưa có kết quả.',
    { paymentId: open.id },
  );
}

/** The list with this item in place of its earlier self, or at the end if it is new. */
export function put<T extends { id: string }>(list: readonly T[], item: T): T[] {
  const index = list.findIndex(({ id }) => id === item.id);
  return index < 0 ? [...list, item] : list.with(index, item);
}

export function withPayment(order: Order, payment: Payment): Order {
  return { ...order, payments: put(order.payments, payment) };
}

export const PAYMENT_STATE_MESSAGES = {
  CONFIRMING: { VI: 'đang xác nhận thanh toán', EN: 'confirming payment' },
  AWAITING: { VI: 'chờ thanh toán', EN: 'awaiting payment' },
  PAID: { VI: 'đã thanh toán', EN: 'paid' },
  PARTLY_PAID: { VI: 'đã thanh toán một phần', EN: 'partly paid' },
  FAILED: { VI: 'thanh toán thất bại', EN: 'payment failed' },
  NONE: null,
} satisfies Record<string, Message | null>;
export type PaymentState = keyof typeof PAYMENT_STATE_MESSAGES;

export const PAYMENT_MESSAGES: Record<PaymentStatus, Message> = {
  PENDING: PAYMENT_STATE_MESSAGES.AWAITING,
  UNKNOWN: PAYMENT_STATE_MESSAGES.CONFIRMING,
  PAID: PAYMENT_STATE_MESSAGES.PAID,
  FAILED: PAYMENT_STATE_MESSAGES.FAILED,
};

export function paymentState(order: Order): PaymentState {
  const any = (status: PaymentStatus): boolean => order.payments.some((p) => !p.replaced && p.status === status);
  // First, so that a link left open on a paid order does not ask the customer to pay again.
  if (order.status === 'COMPLETED' && order.writtenOff === 0) return 'PAID';
  if (any('UNKNOWN')) return 'CONFIRMING';
  if (any('PENDING')) return 'AWAITING';
  if (paid(order) > 0) return 'PARTLY_PAID';
  return any('FAILED') ? 'FAILED' : 'NONE';
}
