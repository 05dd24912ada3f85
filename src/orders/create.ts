import { z } from 'zod';
import { requireTable, tables } from '../catalog/tables.ts';
import { newId } from '../model/id.ts';
import { id, idempotencyKey, note, optional } from '../model/input.ts';
import type { Order } from '../model/order.ts';
import { price } from '../model/pricing.ts';
import type { Day } from '../model/time.ts';
import { type Need, rowById, type Source, upserter } from '../platform/rows.ts';
import type { Command } from '../write/command.ts';
import { orders } from '../write/order-rows.ts';
import { NotLoaded, type Work } from '../write/work.ts';

interface Counter {
  id: string;
  storeId: string;
  day: Day;
  last: number;
}

export const counters: Source<Counter> = {
  select: rowById('OrderCounter'),
  lock: { class: 'counter', mode: 'NO KEY UPDATE' },
  writer: upserter<Counter>('OrderCounter', ['day', 'last']),
};

export function counter(work: Work): Need {
  return [counters, [work.store.id]];
}

/** An empty order with the day's next number. */
export function blankOrder(work: Work): Order {
  const { store } = work;
  const before = work.get(counters, store.id) as Counter;
  // An instance whose clock is behind carries on with the new day, and so repeats no number.
  const next = work.day > before.day ? { ...before, day: work.day, last: 1 } : { ...before, last: before.last + 1 };
  work.set(counters, store.id, next);
  const terms = { lines: [], discount: null, pricesIncludeVat: store.pricesIncludeVat, serviceRate: store.serviceRate };
  return {
    id: newId(),
    storeId: store.id,
    number: next.last,
    version: 0,
    status: 'DRAFT',
    tableIds: [],
    note: null,
    buyer: null,
    ...terms,
    ...price(terms),
    writtenOff: 0,
    holdStatus: null,
    holdExpiresAt: null,
    holdLapsed: false,
    heldStock: {},
    kitchenNotices: [],
    ticketIds: [],
    mergedIntoId: null,
    createdAt: work.at,
    openedDay: next.day,
    closedAt: null,
    closedDay: null,
    payments: [],
  };
}

/** The id of a table's oldest DRAFT order. */
const draftAtTable: Source<string> = {
  select: `SELECT to_json(r."id") FROM "SaleOrder" r
    WHERE r."closedAt" IS NULL AND r."tableIds" <> '{}' AND r."tableIds" @> ARRAY[k.id] AND r."status" = 'DRAFT'
    ORDER BY r."createdAt", r."id" LIMIT 1`,
};

export const createOrderInput = z.object({ idempotencyKey, tableId: optional(id), note: note(1000) });

export function createOrder(input: z.output<typeof createOrderInput>): Command {
  const { tableId } = input;
  const tableIds = tableId ? [tableId] : [];
  return {
    name: 'createOrder',
    input,
    locks: tableId ? [[tables, tableIds]] : [],
    needs: (work) => [counter(work), [draftAtTable, tableIds]],
    decide(work) {
      if (tableId) {
        requireTable(work, tableId, ['tableId']);
        // What was read about the table is out of date if this transaction has since touched an order there.
        if (work.touched(orders, (order) => order.tableIds.includes(tableId))) throw new NotLoaded();
        const orderId = work.get(draftAtTable, tableId);
        if (orderId) return { orderId, created: false };
      }
      const order = work.save({ ...blankOrder(work), tableIds, note: input.note ?? null });
      return { orderId: order.id, created: true };
    },
  };
}
