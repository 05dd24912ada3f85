export type OrderStatus = 'DRAFT' | 'PROCESSING' | 'COMPLETED' | 'CANCELLED' | 'MERGED';
export type HoldStatus = 'HELD' | 'PAYING' | 'SOLD' | 'RELEASED';
export type PaymentStatus = 'PENDING' | 'UNKNOWN' | 'PAID' | 'FAILED';
export type RefundStatus = 'PENDING' | 'UNKNOWN' | 'REFUNDED' | 'FAILED';

export type Machine<State extends string> = Record<State, readonly State[]>;

export const ORDER_STATES: Machine<OrderStatus> = {
  DRAFT: ['PROCESSING', 'CANCELLED', 'MERGED'],
  PROCESSING: ['DRAFT', 'COMPLETED', 'CANCELLED'],
  COMPLETED: [],
  CANCELLED: [],
  MERGED: [],
};

export const HOLD_STATES: Machine<HoldStatus> = {
  HELD: ['PAYING', 'RELEASED'],
  PAYING: ['SOLD', 'RELEASED'],
  SOLD: [],
  RELEASED: [],
};

export const PAYMENT_STATES: Machine<PaymentStatus> = {
  PENDING: ['UNKNOWN', 'PAID', 'FAILED'],
  UNKNOWN: ['PAID', 'FAILED'],
  PAID: [],
  FAILED: [],
};

export const REFUND_STATES: Machine<RefundStatus> = {
  PENDING: ['UNKNOWN', 'REFUNDED', 'FAILED'],
  UNKNOWN: ['REFUNDED', 'FAILED'],
  REFUNDED: [],
  FAILED: [],
};

/** A move that the table lacks is a bug, not a refusal: commands check the state first. */
export function move<State extends string>(machine: Machine<State>, from: State | null, to: State): State {
  if (from !== to && (from === null || !machine[from].includes(to))) throw new Error(`No move from ${from} to ${to}`);
  return to;
}
