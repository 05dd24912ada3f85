import { markTicketReady, markTicketReadyInput } from '../kitchen/ready.ts';
import { sendToKitchen, sendToKitchenInput } from '../kitchen/send.ts';
import type { Ticket } from '../kitchen/tickets.ts';
import type { Delivery } from '../live/mailbox.ts';
import type { TicketItem } from '../model/order.ts';
import { asRead } from '../model/text.ts';
import { access, builder, enumOf } from './builder.ts';
import { loadAll } from './loaders.ts';
import { mutation, payloadType } from './mutation.ts';
import { orderField, TableType, TicketType } from './refs.ts';
import { stream } from './stream.ts';

const Kind = enumOf('TicketItemKind', {
  NEW: 'Make this.',
  VOID: 'No longer wanted.',
  NOTE: 'Already sent; its note has changed.',
});

const TicketItemType = builder.objectRef<TicketItem>('TicketItem').implement({
  fields: (t) => ({
    kind: t.expose('kind', { type: Kind }),
    name: t.exposeString('name'),
    quantity: t.expose('quantity', { type: 'Quantity' }),
    details: t.exposeStringList('details', { description: 'Modifiers, and the parts of a combo.' }),
    note: t.exposeString('note', { nullable: true }),
    reason: t.exposeString('reason', { nullable: true, description: 'Why it was voided.' }),
  }),
});

TicketType.implement({
  description: 'What one station must know of one send.',
  fields: (t) => ({
    id: t.exposeID('id'),
    version: t.exposeInt('version'),
    orderId: t.exposeID('orderId'),
    orderNumber: t.exposeInt('orderNumber'),
    tables: t.field({
      type: [TableType],
      resolve: ({ storeId, tableIds }, _, { load }) => loadAll(load.table, storeId, tableIds),
    }),
    note: t.exposeString('note', { nullable: true }),
    station: t.exposeString('station', { nullable: true }),
    items: t.expose('items', { type: [TicketItemType] }),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
    readyAt: t.expose('readyAt', { type: 'DateTime', nullable: true }),
  }),
});

const TicketsEvent = builder.objectRef<Delivery<Ticket>>('KitchenTicketsEvent').implement({
  fields: (t) => ({
    reset: t.exposeBoolean('reset', { description: 'These are all the tickets not yet ready: forget any others.' }),
    tickets: t.expose('items', { type: [TicketType] }),
  }),
});

builder.subscriptionField('kitchenTickets', (t) =>
  t.field({
    ...access('KITCHEN'),
    type: TicketsEvent,
    description: 'Every ticket that is not yet ready, then each that is made or marked ready.',
    args: {
      station: t.arg.string({
        description: "Only this station's tickets, and those with none, so that no dish goes unseen.",
      }),
    },
    subscribe(_, { station }, { services, storeId }) {
      const shown = (ticket: Ticket): boolean =>
        !station || !ticket.station || asRead(ticket.station) === asRead(station);
      return stream(services.feeds.tickets.subscribe(storeId, storeId), ({ reset, items }) =>
        reset || items.some(shown) ? [{ reset, items: items.filter(shown) }] : [],
      );
    },
    resolve: (delivery: Delivery<Ticket>) => delivery,
  }),
);

mutation('sendToKitchen', {
  description: 'Makes a ticket per station of what has changed since the last send, and takes the stock of new dishes.',
  role: 'WAITER',
  input: sendToKitchenInput,
  payload: payloadType('SendToKitchenPayload', (t) => ({
    order: t.field(orderField),
    tickets: t.field({
      type: [TicketType],
      resolve: ({ ticketIds = [] }, _, { load, storeId }) => loadAll(load.ticket, storeId, ticketIds),
    }),
  })),
  run: (context, input) => context.write(sendToKitchen(input)),
});

mutation('markTicketReady', {
  description: 'Takes the ticket off the kitchen screens, and tells the devices on its order.',
  role: 'KITCHEN',
  input: markTicketReadyInput,
  payload: payloadType('TicketPayload', (t) => ({
    ticket: t.field({
      type: TicketType,
      nullable: true,
      resolve: ({ ticketIds }, _, { load, storeId }) => (ticketIds?.[0] ? load.ticket(storeId, ticketIds[0]) : null),
    }),
  })),
  run: ({ app, session }, input) => markTicketReady(app, session, input),
});
