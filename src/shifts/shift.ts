import { z } from 'zod';
import { drawer, openShiftId, post } from '../ledger/posting.ts';
import { newId } from '../model/id.ts';
import { id, idempotencyKey, money, note, positiveMoney, reason } from '../model/input.ts';
import { found, Refusal } from '../model/refusal.ts';
import type { Who } from '../model/store.ts';
import type { Instant } from '../model/time.ts';
import { rowById, type Source, upserter } from '../platform/rows.ts';
import type { Command } from '../write/command.ts';

interface Shift {
  id: string;
  storeId: string;
  openingFloat: number;
  openedAt: Instant;
  openedBy: Who | null;
  closedAt?: Instant | null;
  closedBy?: Who | null;
  expected?: number | null;
  counted?: number | null;
  note?: string | null;
}

const shifts: Source<Shift> = {
  select: rowById('Shift'),
  lock: { class: 'shift', mode: 'UPDATE' },
  writer: upserter<Shift>('Shift', ['closedAt', 'closedBy', 'expected', 'counted', 'note']),
};

/** What the ledger says is in the drawer. Read after the shift's lock, when no cash posting is still on its way. */
const cashInShift: Source<number> = {
  select: 'SELECT to_json(coalesce(sum(r."amount"), 0)) FROM "LedgerEntry" r WHERE r."shiftId" = k.id',
};

export const openShiftInput = z.object({ idempotencyKey, openingFloat: money.describe('The cash in the drawer.') });

export function openShift(input: z.output<typeof openShiftInput>): Command {
  const { openingFloat } = input;
  return {
    name: 'openShift',
    input,
    needs: (work) => [drawer(work)],
    decide(work) {
      const storeId = work.store.id;
      if (work.get(openShiftId, storeId))
        throw new Refusal('WRONG_STATE', 'A shift is already open.', 'Đang có một ca chưa đóng.');
      const shiftId = newId();
      work.set(shifts, shiftId, { id: shiftId, storeId, openingFloat, openedAt: work.at, openedBy: work.by });
      work.set(openShiftId, storeId, shiftId);
      post(work, 'FLOAT', {}, [
        ['cash', openingFloat],
        ['safe', -openingFloat],
      ]);
      return { shiftId };
    },
  };
}

export const moveCashInput = z.object({
  idempotencyKey,
  direction: z.enum(['IN', 'OUT']).meta({ type: 'CashDirection' }),
  amount: positiveMoney,
  reason,
});

export function moveCash(input: z.output<typeof moveCashInput>): Command {
  const amount = input.direction === 'IN' ? input.amount : -input.amount;
  return {
    name: 'moveCash',
    input,
    needs: (work) => [drawer(work)],
    decide(work) {
      const shiftId = work.get(openShiftId, work.store.id);
      if (!shiftId) throw new Refusal('WRONG_STATE', 'No shift is open.', 'Chưa mở ca.');
      post(work, 'CASH_MOVEMENT', { memo: input.reason }, [
        ['cash', amount],
        ['cash-in-out', -amount],
      ]);
      return { shiftId };
    },
  };
}

export const closeShiftInput = z.object({
  idempotencyKey,
  shiftId: id,
  counted: money.describe('The cash in the drawer.'),
  note: note(500),
});

export function closeShift(input: z.output<typeof closeShiftInput>): Command {
  const { shiftId, counted, note } = input;
  return {
    name: 'closeShift',
    input,
    alone: true,
    locks: [[shifts, [shiftId]]],
    needs: () => [[cashInShift, [shiftId]]],
    decide(work) {
      const shift = found(work.get(shifts, shiftId), 'shiftId');
      if (shift.closedAt) throw new Refusal('WRONG_STATE', 'The shift is already closed.', 'Ca này đã đóng.');
      const expected = work.get(cashInShift, shiftId) ?? 0;
      work.set(openShiftId, work.store.id, shiftId);
      post(work, 'CASH_COUNT', { memo: note }, [
        ['cash', counted - expected],
        ['cash-over-short', expected - counted],
      ]);
      post(work, 'FLOAT', {}, [
        ['cash', -counted],
        ['safe', counted],
      ]);
      work.set(shifts, shiftId, { ...shift, closedAt: work.at, closedBy: work.by, expected, counted, note });
      return { shiftId };
    },
  };
}
