import { saveTable, saveTableInput } from '../catalog/tables.ts';
import type { DiningTable } from '../generated/prisma/client.ts';
import { access, builder } from './builder.ts';
import { mutation, payloadType } from './mutation.ts';
import { OrderType, TableType } from './refs.ts';

TableType.implement({
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.exposeString('name'),
    area: t.exposeString('area', { nullable: true }),
    position: t.exposeInt('position'),
    archived: t.exposeBoolean('archived'),
    openOrders: t.field({
      type: [OrderType],
      description: 'Oldest first.',
      resolve: ({ storeId, id }, _, { load }) => load.ordersAtTable(storeId, id),
    }),
  }),
});

builder.queryField('tables', (t) =>
  t.field({
    ...access('DISPLAY'),
    type: [TableType],
    description: 'The tables in use.',
    resolve: (_, __, { db, storeId }) =>
      db.diningTable.findMany({ where: { storeId, archived: false }, orderBy: [{ position: 'asc' }, { id: 'asc' }] }),
  }),
);

mutation('saveTable', {
  description: 'Adds, changes or archives a table. An area exists as long as a table names it.',
  role: 'MANAGER',
  input: saveTableInput,
  payload: payloadType<{ table: DiningTable }>('TablePayload', (t) => ({
    table: t.expose('table', { type: TableType, nullable: true }),
  })),
  run: async ({ services, storeId }, input) => ({ table: await saveTable(services, storeId, input) }),
});
