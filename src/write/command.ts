import type { Order } from '../model/order.ts';
import type { Refusal } from '../model/refusal.ts';
import type { Need } from '../platform/rows.ts';
import type { Work } from './work.ts';

/** The resources that a command touched. They are stored with its key, so that a replay can name them again. */
export interface Refs {
  orderId?: string;
  created?: boolean;
  itemId?: string;
  newOrderIds?: string[];
  paymentId?: string;
  refundIds?: string[];
  productId?: string;
  ticketIds?: string[];
  shiftId?: string;
  discrepancyId?: string;
}

export interface Command<Result = Refs> {
  /** Its name in the order's history, and in the idempotency hash. */
  name: string;
  input?: { idempotencyKey: string; approval?: unknown };
  /** Locked first. While another transaction has one of these, the command waits without holding up others. */
  locks?: Need[];
  /** What else to load or lock. It can read the locked rows, but not yet an order's payments. */
  needs?(work: Work): Need[];
  /** Pure. It throws a `Refusal` to say no, and then nothing that it did is kept. */
  decide(work: Work): Result;
  /** For a command that reads totals, which cannot see what earlier commands in its transaction have added. */
  alone?: boolean;
  /** News of money, which goes first and is taken even when the queue is full. */
  urgent?: boolean;
}

export type Outcome<Result = Refs> = {
  /** The orders that it locked or made, as it left them. */
  orders: ReadonlyMap<string, Order>;
} & (
  | { refusal: null; result: Result; replayed: boolean }
  | { refusal: Refusal; result?: undefined; replayed?: undefined }
);

/** The commit was sent and its answer lost. */
export class OutcomeUnknown extends Error {}

/** For callers to whom a refusal is a failure: workers, and settling. */
export function resultOf<Result>(outcome: Outcome<Result>): Result {
  if (outcome.refusal) throw outcome.refusal;
  return outcome.result;
}
