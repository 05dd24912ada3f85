import type { Shift } from '../generated/prisma/client.ts';
import type { Who } from '../model/store.ts';
import { newestFirst, page } from '../platform/page.ts';
import type { Drawer } from '../shifts/drawer.ts';
import { closeShift, closeShiftInput, moveCash, moveCashInput, openShift, openShiftInput } from '../shifts/shift.ts';
import { access, builder } from './builder.ts';
import { connectionOf, pageArgs } from './connection.ts';
import { mutation, payloadType } from './mutation.ts';
import { WhoType } from './refs.ts';

builder.enumType('CashDirection', { values: moveCashInput.shape.direction.options });

const DrawerType = builder.objectRef<Drawer & Pick<Shift, 'openingFloat'>>('Drawer').implement({
  description: "The cash that has passed through a shift's drawer.",
  fields: (t) => ({
    payments: t.expose('payments', { type: 'Money' }),
    refunds: t.expose('refunds', { type: 'Money' }),
    paidIn: t.expose('paidIn', { type: 'Money' }),
    paidOut: t.expose('paidOut', { type: 'Money' }),
    expected: t.field({
      type: 'Money',
      description: 'The opening float and all of the above.',
      resolve: ({ openingFloat, payments, refunds, paidIn, paidOut }) =>
        Number(openingFloat) + payments - refunds + paidIn - paidOut,
    }),
  }),
});

const ShiftType = builder.objectRef<Shift>('Shift').implement({
  description: 'A store has one drawer, and so one open shift at most.',
  fields: (t) => ({
    id: t.exposeID('id'),
    openingFloat: t.expose('openingFloat', { type: 'Money' }),
    openedAt: t.expose('openedAt', { type: 'DateTime' }),
    openedBy: t.field({ type: WhoType, nullable: true, resolve: ({ openedBy }) => openedBy as Who | null }),
    drawer: t.field({
      type: DrawerType,
      resolve: async ({ storeId, id, openingFloat }, _, { load }) => ({
        ...((await load.drawer(storeId, id)) as Drawer),
        openingFloat,
      }),
    }),
    closedAt: t.expose('closedAt', { type: 'DateTime', nullable: true }),
    closedBy: t.field({ type: WhoType, nullable: true, resolve: ({ closedBy }) => closedBy as Who | null }),
    counted: t.expose('counted', { type: 'Money', nullable: true }),
    difference: t.field({
      type: 'Money',
      nullable: true,
      description: 'Counted less expected: negative where the drawer was short.',
      resolve: ({ counted, expected }) => (counted === null || expected === null ? null : counted - expected),
    }),
    note: t.exposeString('note', { nullable: true }),
  }),
});
const ShiftConnection = connectionOf(ShiftType);

builder.queryFields((t) => ({
  currentShift: t.field({
    ...access('CASHIER'),
    type: ShiftType,
    nullable: true,
    resolve: (_, __, { db, storeId }) => db.shift.findFirst({ where: { storeId, closedAt: null } }),
  }),
  shifts: t.field({
    ...access('MANAGER'),
    type: ShiftConnection,
    description: 'Newest first.',
    args: pageArgs,
    resolve: (_, args, { db, storeId }) =>
      page(args, (take, after) => db.shift.findMany(newestFirst({ storeId }, take, after))),
  }),
}));

const payload = payloadType('ShiftPayload', (t) => ({
  shift: t.field({
    type: ShiftType,
    nullable: true,
    resolve: ({ shiftId }, _, { load, storeId }) => (shiftId ? load.shift(storeId, shiftId) : null),
  }),
}));

mutation('openShift', {
  description: 'From now until it closes, cash counts towards this shift.',
  role: 'CASHIER',
  input: openShiftInput,
  payload,
  run: (context, input) => context.write(openShift(input)),
});

mutation('moveCash', {
  description: 'Records cash put into or taken out of the drawer, other than for a sale.',
  role: 'CASHIER',
  input: moveCashInput,
  payload,
  run: (context, input) => context.write(moveCash(input)),
});

mutation('closeShift', {
  description: 'Posts the difference between counted and expected cash to the ledger.',
  role: 'CASHIER',
  input: closeShiftInput,
  payload,
  run: (context, input) => context.write(closeShift(input)),
});
