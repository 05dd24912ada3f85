import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { OrderFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { latest, openOrders } from '../state/orders.ts';
import { session } from '../state/session.ts';
import { useQuery } from '../state/use-query.tsx';
import { Field } from '../ui/form.tsx';
import { money, orderName, time } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Pager } from '../ui/pager.tsx';
import { Empty, Row } from '../ui/parts.tsx';
import { OrderBadge } from './bill-parts.tsx';

const Orders = graphql(
  `query ($day: String, $number: Int, $after: String) {
    orders(day: $day, number: $number, after: $after) { nodes { ...Order } pageInfo { hasNextPage endCursor } }
  }`,
  [OrderFields],
);

export function History(): VNode {
  const [filter, setFilter] = useState<{ day: string; number?: number; after?: string }>({
    day: session().me.store.today,
  });
  const { data, placeholder } = useQuery(Orders, filter, openOrders.value.length);
  const { day, number } = filter;
  return (
    <div class="page narrow">
      <h1>{t('Orders', 'Đơn hàng')}</h1>
      <div class="search">
        <Field
          label={t('Number', 'Số đơn')}
          inputMode="numeric"
          maxLength={6}
          onInput={({ currentTarget }) =>
            setFilter({ day, number: Number.parseInt(currentTarget.value, 10) || undefined })
          }
        />
        <Field
          label={t('Day', 'Ngày')}
          type="date"
          value={day}
          onChange={({ currentTarget }) => setFilter({ day: currentTarget.value || day, number })}
        />
      </div>

      {data ? (
        <section class="card">
          {data.orders.nodes.length === 0 && <Empty icon="receipt">{t('No orders', 'Không có đơn nào')}</Empty>}
          {data.orders.nodes.map(latest).map((order) => (
            <a key={order.id} href={`#/order/${order.id}`}>
              <Row
                title={orderName(order)}
                detail={[time(order.createdAt), ...order.items.map(({ name }) => name)].join(' · ')}
              >
                <OrderBadge order={order} />
                <b>{money(order.total)}</b>
              </Row>
            </a>
          ))}
          <Pager
            page={data.orders.pageInfo}
            after={filter.after}
            onChange={(after) => setFilter({ ...filter, after })}
          />
        </section>
      ) : (
        placeholder
      )}
    </div>
  );
}
