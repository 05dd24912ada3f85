// What the cashier's bill and the customer's display have in common.
import type { VNode } from 'preact';
import type { Item, Order } from '../api/fragments.ts';
import { leftToReturn } from '../state/orders.ts';
import { money, number } from '../ui/format.ts';
import { say, t } from '../ui/language.ts';
import { Amount, Badge, type Parent, type Tone } from '../ui/parts.tsx';

export function ItemText({ item, children }: Parent & { item: Item }): VNode {
  const { discount } = item;
  const off = discount && `−${discount.percent ? `${number(discount.percent)}%` : money(discount.amount)}`;
  return (
    <span class="line-text">
      <strong>{item.name}</strong>
      <small>{[...item.modifiers.map(({ name }) => name), off].filter(Boolean).join(', ')}</small>
      {item.note && <em>{item.note}</em>}
      {children}
    </span>
  );
}

export function Totals({ order }: { order: Order }): VNode {
  const included = order.pricesIncludeVat ? t(' (included)', ' (đã gồm)') : '';
  return (
    <div class="totals">
      {order.subtotal !== order.total && <Amount label={t('Subtotal', 'Tạm tính')} amount={order.subtotal} />}
      <Amount label={t('Discount', 'Giảm giá')} amount={-order.discountTotal} />
      <Amount label={t('Service charge', 'Phí phục vụ')} amount={order.serviceCharge} />
      {order.vat.map(({ percent, vat }) => (
        <Amount key={percent} label={`VAT ${number(percent)}%${included}`} amount={vat} />
      ))}
      <Amount label={t('Total', 'Tổng cộng')} amount={order.total} result />
      {order.status === 'PROCESSING' && <Amount label={t('Paid so far', 'Đã trả')} amount={order.paid} />}
      <Amount label={t('Refunded', 'Đã hoàn')} amount={order.refunded} />
      <Amount label={t('Owed to the customer', 'Cần trả lại khách')} amount={leftToReturn(order)} />
      <Amount label={t('Written off', 'Đã xoá nợ')} amount={order.writtenOff} />
    </div>
  );
}

const TONES: Record<Order['paymentState'], Tone> = {
  NONE: 'plain',
  AWAITING: 'wait',
  CONFIRMING: 'wait',
  PARTLY_PAID: 'wait',
  PAID: 'good',
  FAILED: 'bad',
};

/** The one thing most worth knowing about an order. */
export function OrderBadge({ order }: { order: Order }): VNode | null {
  const { status, paymentState, tickets } = order;
  if (status === 'CANCELLED') return <Badge tone="bad">{t('cancelled', 'đã huỷ')}</Badge>;
  if (status === 'MERGED') return <Badge>{t('merged', 'đã gộp')}</Badge>;
  if (order.writtenOff > 0) return <Badge tone="bad">{t('written off', 'đã xoá nợ')}</Badge>;
  if (status === 'PROCESSING' && (paymentState === 'NONE' || paymentState === 'FAILED'))
    return <Badge tone="wait">{t('checked out', 'đã chốt đơn')}</Badge>;
  if (paymentState !== 'NONE') return <Badge tone={TONES[paymentState]}>{say(order)}</Badge>;
  if (order.hasUnsent) return <Badge>{t('not sent', 'chưa gửi bếp')}</Badge>;
  if (tickets.some(({ readyAt }) => !readyAt)) return <Badge tone="wait">{t('being made', 'bếp đang làm')}</Badge>;
  return tickets.length > 0 ? <Badge tone="good">{t('ready', 'đã xong món')}</Badge> : null;
}
