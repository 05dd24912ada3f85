import { newId } from '../model/id.ts';
import type { Who } from '../model/store.ts';
import type { Day, Instant } from '../model/time.ts';
import { inserter, type Need, type Scope, type Source } from '../platform/rows.ts';

export type Account =
  | 'cash'
  | 'safe'
  | `receivable:${string}`
  | `tender:${string}`
  | 'deposits'
  | 'owed'
  | 'sales'
  | 'vat'
  | 'refunds'
  | 'fees'
  | 'rounding'
  | 'write-offs'
  | 'losses'
  | 'other-income'
  | 'cash-in-out'
  | 'cash-over-short';

export const POSTING_KINDS = {
  PAYMENT: 'Money arrived, or went onto an order.',
  FEE: "A provider's fee.",
  SALE: 'An order was completed.',
  RETURN: 'Money was taken off an order, and is owed.',
  REFUND: 'Owed money went back to the customer.',
  CORRECTION: 'A payment was moved to the tender that it was really made by.',
  RESOLUTION: "A manager's decision on a discrepancy.",
  FLOAT: 'Cash went into the drawer as a shift opened, or out of it as the shift closed.',
  CASH_MOVEMENT: 'Cash was paid into or out of the drawer.',
  CASH_COUNT: 'The drawer held more or less than expected.',
} as const;
export type PostingKind = keyof typeof POSTING_KINDS;

/** A debit is positive and a credit negative. */
export type Leg = readonly [account: Account, amount: number, vatRate?: number];

export interface Entry {
  id: string;
  storeId: string;
  postingId: string;
  kind: PostingKind;
  account: Account;
  vatRate?: number;
  amount: number;
  orderId?: string | null;
  paymentId?: string | null;
  shiftId?: string;
  memo?: string | null;
  by?: Who | null;
  day: Day;
  at: Instant;
}

export const entries = inserter<Entry>('LedgerEntry');

/** The open shift's id, by store. Payments share the lock, so only closing the shift waits for them. */
export const openShiftId: Source<string> = {
  select: 'SELECT to_json(r."id") FROM "Shift" r WHERE r."storeId" = k.id AND r."closedAt" IS NULL',
  lock: { class: 'shift', mode: 'SHARE' },
};

/** What a command needs if it may post to cash. */
export function drawer({ store }: Scope): Need {
  return [openShiftId, [store.id]];
}

/** Where money of this method is kept. */
export function assetAccount({ method, tender }: { method: string; tender?: string | null }): Account {
  if (method === 'CASH') return 'cash';
  return method === 'EXTERNAL' ? `tender:${tender}` : `receivable:${method}`;
}

interface Subject extends Pick<Entry, 'orderId' | 'paymentId' | 'memo'> {
  /** About cash that was never in the open shift's drawer. */
  outsideShift?: boolean;
}

/** A posting with a memo was somebody's decision, so it also records whose. */
export function post(
  scope: Scope,
  kind: PostingKind,
  { outsideShift, ...subject }: Subject,
  legs: readonly Leg[],
): void {
  const postingId = newId();
  for (const [account, amount, vatRate] of legs) {
    if (amount === 0) continue;
    scope.add(entries, {
      id: newId(),
      storeId: scope.store.id,
      postingId,
      kind,
      account,
      vatRate,
      amount,
      ...subject,
      shiftId: account === 'cash' && !outsideShift ? scope.get(openShiftId, scope.store.id) : undefined,
      by: subject.memo ? scope.by : undefined,
      day: scope.day,
      at: scope.at,
    });
  }
}
