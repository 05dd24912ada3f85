import type { VNode } from 'preact';
import type { Item, Order } from '../api/fragments.ts';
import { Checkout, SendToKitchen } from '../api/order-mutations.ts';
import { waitingOn } from '../api/outbox.ts';
import { online } from '../api/socket.ts';
import { act } from '../state/act.ts';
import { go } from '../state/route.ts';
import { can } from '../state/session.ts';
import { money, number, orderName } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Button, Empty, Stepper } from '../ui/parts.tsx';
import { ItemText, OrderBadge, Totals } from './bill-parts.tsx';
import { changeItem, editItem } from './edit-item.tsx';
import { showOrderActions } from './order-actions.tsx';

function Line({ order, item }: { order: Order; item: Item }): VNode {
  const editable = order.status === 'DRAFT';
  const counted = !item.product?.soldByWeight && Number.isInteger(item.quantity);
  return (
    <li class="line">
      <button type="button" class="line-edit" disabled={!editable} onClick={() => editItem(order, item)}>
        <ItemText item={item}>
          <small>
            {money(item.total)}
            {editable && item.sentQuantity > 0 && ` · ${t('sent', 'đã gửi')} ${number(item.sentQuantity)}`}
            {item.refundedQuantity > 0 && ` · ${t('refunded', 'đã hoàn')} ${number(item.refundedQuantity)}`}
          </small>
        </ItemText>
      </button>
      {editable && counted ? (
        <Stepper onStep={(quantityChange) => changeItem(order, item, { quantityChange })}>{item.quantity}</Stepper>
      ) : (
        <b>× {number(item.quantity)}</b>
      )}
    </li>
  );
}

export function Bill({ order }: { order: Order }): VNode {
  const orderId = order.id;
  const waiting = waitingOn(orderId);
  const unsent = waiting.filter(({ label }) => label);
  return (
    <aside class="bill" aria-label={t('Bill', 'Đơn hàng')}>
      <header class="bar">
        <Button look="quiet" icon="back" label={t('Tables', 'Danh sách bàn')} onClick={() => go('/order')} />
        <div class="row-text">
          <h2>{orderName(order)}</h2>
          <OrderBadge order={order} />
        </div>
        {order.status !== 'CANCELLED' && order.status !== 'MERGED' && (
          <Button icon="more" label={t('More actions', 'Thao tác khác')} onClick={() => showOrderActions(order)} />
        )}
      </header>
      {order.note && <p class="notice plain">{order.note}</p>}
      {order.buyer && <small>{[order.buyer.name, order.buyer.taxCode].filter(Boolean).join(' · ')}</small>}
      <ul class="lines">
        {order.items.map((item) => (
          <Line key={item.id} order={order} item={item} />
        ))}
        {unsent.map(({ input, label }) => (
          <li key={input.idempotencyKey} class="line unsent">
            {label} <small>{t('sending…', 'đang gửi…')}</small>
          </li>
        ))}
        {order.status === 'DRAFT' && order.items.length + unsent.length === 0 && (
          <li>
            <Empty icon="cup">{t('Tap an item to add it', 'Chạm vào món để thêm')}</Empty>
          </li>
        )}
      </ul>
      <Totals order={order} />
      {order.status === 'DRAFT' && (
        <footer class="actions">
          <Button icon="pot" disabled={!order.hasUnsent} onClick={() => act(SendToKitchen, { orderId })}>
            {t('Send', 'Gửi bếp')}
          </Button>
          {can('CASHIER') && (
            <Button
              look="primary"
              disabled={order.items.length === 0 || waiting.length > 0 || !online.value}
              onClick={() => act(Checkout, { orderId, expectedTotal: order.total })}
            >
              {t('Check out', 'Thanh toán')}
            </Button>
          )}
        </footer>
      )}
    </aside>
  );
}
