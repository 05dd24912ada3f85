import type { VNode } from 'preact';
import type { Order } from '../api/fragments.ts';
import { CreateOrder } from '../api/order-mutations.ts';
import { online } from '../api/socket.ts';
import { act } from '../state/act.ts';
import { layout, type Table } from '../state/menu.ts';
import { openOrders } from '../state/orders.ts';
import { goLater } from '../state/route.ts';
import { money, time } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Button } from '../ui/parts.tsx';
import { OrderBadge } from './bill-parts.tsx';

/** Two devices that tap one free table at once are given the same order. */
async function startOrder(tableId?: string): Promise<void> {
  const open = goLater();
  const created = await act(CreateOrder, { tableId });
  if (created?.order) open(`/order/${created.order.id}`);
}

function OrderTile({ name, order }: { name: string; order: Order }): VNode {
  return (
    <a class={order.items.length > 0 ? 'tile taken' : 'tile'} href={`#/order/${order.id}`}>
      <strong>{name}</strong>
      <small>
        #{order.number} · {time(order.createdAt)}
      </small>
      <OrderBadge order={order} />
      <b>{money(order.total)}</b>
    </a>
  );
}

function TableTiles({ table }: { table: Table }): VNode | VNode[] {
  const seated = openOrders.value.filter(({ tables }) => tables.some(({ id }) => id === table.id));
  if (seated.length > 0) return seated.map((order) => <OrderTile key={order.id} name={table.name} order={order} />);
  return (
    <button type="button" class="tile free" disabled={!online.value} onClick={() => startOrder(table.id)}>
      <strong>{table.name}</strong>
      <small>{t('Free', 'Trống')}</small>
    </button>
  );
}

export function Floor(): VNode {
  const { tables } = layout.value;
  const inUse = new Set(tables.map(({ id }) => id));
  const unseated = openOrders.value.filter((order) => !order.tables.some(({ id }) => inUse.has(id)));
  return (
    <div class="page">
      <header class="bar">
        <h1>{t('Sell', 'Bán hàng')}</h1>
        <Button look="primary" icon="bag" disabled={!online.value} onClick={() => startOrder()}>
          {t('New takeaway', 'Đơn mang về')}
        </Button>
      </header>
      {unseated.length > 0 && (
        <div class="tiles">
          {unseated.map((order) => (
            <OrderTile key={order.id} name={order.tables[0]?.name ?? t('Takeaway', 'Mang về')} order={order} />
          ))}
        </div>
      )}
      {[...new Set(tables.map(({ area }) => area))].map((area) => (
        <section key={area} class="stack">
          <h3>{area ?? t('Tables', 'Bàn')}</h3>
          <div class="tiles">
            {tables
              .filter((table) => table.area === area)
              .map((table) => (
                <TableTiles key={table.id} table={table} />
              ))}
          </div>
        </section>
      ))}
    </div>
  );
}
