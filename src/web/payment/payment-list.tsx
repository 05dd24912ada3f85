import type { VNode } from 'preact';
import type { Order, Payment } from '../api/fragments.ts';
import { RefundOrder } from '../api/order-mutations.ts';
import { canStart } from '../state/act.ts';
import { isUnsettled } from '../state/orders.ts';
import { can } from '../state/session.ts';
import { methodName, money, time } from '../ui/format.ts';
import { say, t, type Wording } from '../ui/language.ts';
import { Badge, Button, Card, Row, type Tone } from '../ui/parts.tsx';
import { cancelPayment } from './cancel.ts';
import { correctPayment, isCorrectable } from './correct.tsx';
import { askRefund } from './refund.tsx';
import { settleRefund } from './settle.tsx';

type Refund = Payment['refunds'][number];

const TONES: Record<Payment['status'] | Refund['status'], Tone> = {
  PENDING: 'wait',
  UNKNOWN: 'wait',
  PAID: 'good',
  REFUNDED: 'good',
  FAILED: 'bad',
};
const REFUND_STATES: Record<Refund['status'], Wording> = {
  PENDING: ['refunding', 'đang hoàn tiền'],
  UNKNOWN: ['confirming the refund', 'đang xác nhận hoàn tiền'],
  REFUNDED: ['refunded', 'đã hoàn tiền'],
  FAILED: ['refund failed', 'hoàn tiền thất bại'],
};

export function PaymentBadge({ payment }: { payment: Payment }): VNode {
  return <Badge tone={TONES[payment.status]}>{say(payment)}</Badge>;
}

function RefundRow({ payment, refund }: { payment: Payment; refund: Refund }): VNode {
  const byHand = refund.byHand ? t(' · hand or send it back yourself', ' · cửa hàng tự trả lại khách') : '';
  return (
    <Row title={`${t('Refund', 'Hoàn')} · ${methodName(refund)}`} detail={refund.reason + byHand}>
      {isUnsettled(refund) && can('MANAGER') && (
        <Button onClick={() => settleRefund(payment, refund)}>{t('Settle', 'Xác nhận')}</Button>
      )}
      <Badge tone={TONES[refund.status]}>{t(...REFUND_STATES[refund.status])}</Badge>
      <b>{money(-refund.amount - refund.rounding)}</b>
    </Row>
  );
}

function PaymentRows({ order, payment }: { order: Order; payment: Payment }): VNode {
  const details = [
    time(payment.createdAt),
    payment.change && `${t('change', 'tiền thừa')} ${money(payment.change)}`,
    payment.replaced && t('replaced', 'đã đổi cách trả'),
  ];
  return (
    <>
      <Row title={methodName(payment)} detail={details.filter(Boolean).join(' · ')}>
        {payment.status === 'PENDING' && can('CASHIER') && (
          <Button onClick={() => cancelPayment(payment)}>{t('Cancel', 'Huỷ mã')}</Button>
        )}
        {order.status === 'COMPLETED' && can('MANAGER') && isCorrectable(payment) && (
          <Button
            label={t('Correct the method', 'Sửa hình thức')}
            icon="edit"
            onClick={() => correctPayment(payment)}
          />
        )}
        <PaymentBadge payment={payment} />
        <b>{money(payment.amount)}</b>
      </Row>
      {payment.refunds.map((refund) => (
        <RefundRow key={refund.id} payment={payment} refund={refund} />
      ))}
    </>
  );
}

export function PaymentList({ order, except }: { order: Order; except?: Payment }): VNode | null {
  const payments = order.payments.filter((payment) => payment !== except);
  if (payments.length === 0) return null;
  const refundable = can('CASHIER') && payments.some((payment) => payment.refundable > 0);
  return (
    <Card
      title={t('Payments', 'Các khoản thanh toán')}
      actions={
        refundable && (
          <Button disabled={!canStart(RefundOrder)} onClick={() => askRefund(order)}>
            {t('Refund', 'Hoàn tiền')}
          </Button>
        )
      }
    >
      {payments.map((payment) => (
        <PaymentRows key={payment.id} order={order} payment={payment} />
      ))}
    </Card>
  );
}
