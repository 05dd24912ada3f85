import type { ResultOf } from 'gql.tada';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { subscribe } from '../api/client.ts';
import { RefusalFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { stored } from '../api/stored.ts';
import { act } from '../state/act.ts';
import { number, orderName } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Badge, Button, Choice, Empty, Spinner, useNow } from '../ui/parts.tsx';

const LATE_MINUTES = 10;

const KitchenTickets = graphql(`subscription {
  kitchenTickets {
    reset
    tickets { id station createdAt readyAt note number: orderNumber tables { name } items { kind name quantity details note reason } }
  }
}`);
const MarkTicketReady = graphql(
  'mutation ($input: MarkTicketReadyInput!) { markTicketReady(input: $input) { error { ...Refusal } } }',
  [RefusalFields],
);
type Ticket = ResultOf<typeof KitchenTickets>['kitchenTickets']['tickets'][number];

const station = stored('station');

/** Those not yet ready, oldest first. Only the subscription changes them, and its events are in order. */
function useTickets(): Ticket[] | undefined {
  const [tickets, setTickets] = useState<Ticket[]>();
  useEffect(
    () =>
      subscribe(KitchenTickets, {}, ({ kitchenTickets: event }) =>
        setTickets((known = []) => {
          const byId = new Map([...(event.reset ? [] : known), ...event.tickets].map((ticket) => [ticket.id, ticket]));
          return [...byId.values()]
            .filter(({ readyAt }) => !readyAt)
            .sort((a, b) => a.createdAt.localeCompare(b.createdAt));
        }),
      ),
    [],
  );
  return tickets;
}

function TicketCard({ ticket }: { ticket: Ticket }): VNode {
  const minutes = Math.max(0, Math.floor((useNow(10_000) - Date.parse(ticket.createdAt)) / 60_000));
  return (
    <article class="card ticket">
      <header class="bar">
        <h2>{orderName(ticket)}</h2>
        {ticket.station && <Badge>{ticket.station}</Badge>}
        <Badge tone={minutes < LATE_MINUTES ? 'good' : 'bad'}>{t(`${minutes} min`, `${minutes} phút`)}</Badge>
      </header>
      {ticket.note && <p class="notice wait">{ticket.note}</p>}
      <ul>
        {ticket.items.map((item, index) => (
          <li key={index} data-kind={item.kind}>
            <b>{number(item.quantity)}</b>
            <div>
              <strong>{item.name}</strong> {item.kind === 'VOID' && <Badge tone="bad">{t('Void', 'Huỷ')}</Badge>}
              {item.kind === 'NOTE' && <Badge tone="wait">{t('Note changed', 'Đổi ghi chú')}</Badge>}
              <small>{item.details.join(', ')}</small>
              <em>{item.reason ?? item.note}</em>
            </div>
          </li>
        ))}
      </ul>
      <Button look="primary" icon="check" onClick={() => act(MarkTicketReady, { ticketId: ticket.id })}>
        {t('Ready', 'Xong')}
      </Button>
    </article>
  );
}

export function Kitchen(): VNode {
  const tickets = useTickets();
  if (!tickets) return <Spinner />;
  const stations = [...new Set([station.value, ...tickets.map((ticket) => ticket.station)])].filter(Boolean).sort();
  // A ticket with no station is shown at all of them, so that no dish goes unseen.
  const shown = tickets.filter((ticket) => !station.value || !ticket.station || ticket.station === station.value);
  return (
    <div class="page">
      <Choice
        options={[[null, t('All stations', 'Mọi quầy')], ...stations.map((name) => [name, name] as const)]}
        value={station.value}
        onChange={(name) => {
          station.value = name;
        }}
      />
      {shown.length === 0 && <Empty icon="pot">{t('Nothing to make', 'Chưa có món nào cần làm')}</Empty>}
      <div class="tickets">
        {shown.map((ticket) => (
          <TicketCard key={ticket.id} ticket={ticket} />
        ))}
      </div>
    </div>
  );
}
