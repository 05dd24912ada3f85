// A checked-out order: either a payment is awaited, or one can be started. Never both.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Order, Payment } from '../api/fragments.ts';
import { ReopenOrder, StartPayment } from '../api/order-mutations.ts';
import { waitingOn } from '../api/outbox.ts';
import { online } from '../api/socket.ts';
import { act } from '../state/act.ts';
import { can, refreshSession, session } from '../state/session.ts';
import { Countdown } from '../ui/countdown.tsx';
import { MoneyField } from '../ui/form.tsx';
import { money, number } from '../ui/format.ts';
import { Icon, type IconName } from '../ui/icon.tsx';
import { t, type Wording } from '../ui/language.ts';
import { Button, Chip, Empty, useElapsed } from '../ui/parts.tsx';
import { cancelPayment } from './cancel.ts';
import { PaymentList } from './payment-list.tsx';
import { settlePayment } from './settle.tsx';
import { awaitedPayment, PaymentStatus } from './status.tsx';
import { Cash, External, linkMethods, QrLink, type TenderProps, Wallet } from './tenders.tsx';

interface Way {
  name: Wording;
  icon: IconName;
  View(props: TenderProps): VNode;
  offered(): boolean;
}

const CASH: Way = { name: ['Cash', 'Tiền mặt'], icon: 'cash', View: Cash, offered: () => true };
const WAYS: Way[] = [
  CASH,
  { name: ['QR code', 'Mã QR'], icon: 'qr', View: QrLink, offered: () => linkMethods().length > 0 },
  {
    name: ['Scan wallet', 'Quét ví'],
    icon: 'scan',
    View: Wallet,
    offered: () => session().me.store.oneTouchMethods.length > 0,
  },
  {
    name: ['Card, other', 'Thẻ, khác'],
    icon: 'card',
    View: External,
    offered: () => true,
  },
];

/** After a part is paid, the button under the finger takes the rest in cash. A double tap must not reach it. */
const DOUBLE_TAP_MS = 500;

function NewPayment({ order, replacing, onBack }: { order: Order; replacing?: Payment; onBack(): void }): VNode {
  const [way, setWay] = useState(CASH);
  const [part, setPart] = useState<number | null>(null);
  const due = order.payable + (replacing?.amount ?? 0);
  // Always sent, so that the customer is charged what this screen showed.
  const amount = Math.min(part || due, due);
  const calm = useElapsed(DOUBLE_TAP_MS) || order.paid === 0;
  // Offline, this screen cannot know what another till has taken.
  const locked = !online.value || waitingOn(order.id).length > 0 || !calm;
  return (
    <fieldset class="card stack" disabled={locked}>
      <header class="bar ends">
        <div class="row-text">
          <small>{t('To pay', 'Cần thanh toán')}</small>
          <p class="figure">{money(due)}</p>
        </div>
        <div class="part">
          <MoneyField
            label={t('Pay only a part', 'Trả một phần')}
            placeholder={number(due)}
            value={part}
            onChange={setPart}
          />
        </div>
      </header>
      <div class="ways">
        {WAYS.filter(({ offered }) => offered()).map((one) => (
          <Chip key={one.icon} pressed={one === way} onClick={() => setWay(one)}>
            <Icon name={one.icon} />
            {t(...one.name)}
          </Chip>
        ))}
      </div>
      <way.View
        amount={amount}
        pay={(terms) => act(StartPayment, { orderId: order.id, amount, replacesPaymentId: replacing?.id, ...terms })}
      />
      <div class="bar spread">
        {replacing && (
          <Button look="quiet" icon="back" onClick={onBack}>
            {t('Back to the QR code', 'Quay lại mã QR')}
          </Button>
        )}
        {!replacing && order.paid === 0 && (
          <Button look="quiet" icon="back" onClick={() => act(ReopenOrder, { orderId: order.id })}>
            {t('Edit the order', 'Sửa đơn')}
          </Button>
        )}
        {order.hold?.expiresAt && (
          <Countdown label={t('Stock held for', 'Giữ hàng còn')} until={order.hold.expiresAt} />
        )}
      </div>
    </fieldset>
  );
}

function Awaited({ payment, onReplace }: { payment: Payment; onReplace(): void }): VNode {
  const isLink = payment.status === 'PENDING' && !payment.oneTouch;
  return (
    <section class="card">
      <PaymentStatus payment={payment}>
        {isLink && can('CASHIER') && (
          <div class="actions">
            <Button onClick={() => cancelPayment(payment)}>{t('Cancel the code', 'Huỷ mã')}</Button>
            <Button onClick={onReplace}>{t('Pay another way', 'Trả cách khác')}</Button>
          </div>
        )}
        {payment.payUrl && session().me.store.simulated && (
          <a class="link" href={payment.payUrl} target="_blank" rel="noreferrer">
            {t('Simulator: open the customer’s page', 'Giả lập: mở trang của khách')} ↗
          </a>
        )}
        {payment.status === 'UNKNOWN' && (
          <small>{t('This screen updates by itself.', 'Màn hình sẽ tự cập nhật khi có kết quả.')}</small>
        )}
        {payment.status === 'UNKNOWN' && can('MANAGER') && (
          <Button look="quiet" onClick={() => settlePayment(payment)}>
            {t('Settle by hand', 'Xác nhận thủ công')}
          </Button>
        )}
      </PaymentStatus>
    </section>
  );
}

export function Paying({ order }: { order: Order }): VNode {
  const [givenUpId, setGivenUpId] = useState<string>();
  // Cash rounding and the tenders may have been changed on another device.
  useEffect(() => void refreshSession(), []);
  const awaited = awaitedPayment(order);
  const replacing = awaited?.status === 'PENDING' && awaited.id === givenUpId ? awaited : undefined;
  return (
    <>
      {awaited && !replacing ? (
        <Awaited payment={awaited} onReplace={() => setGivenUpId(awaited.id)} />
      ) : can('CASHIER') ? (
        <NewPayment
          key={order.payments.length}
          order={order}
          replacing={replacing}
          onBack={() => setGivenUpId(undefined)}
        />
      ) : (
        <Empty icon="cash">{t('A cashier is taking the payment', 'Thu ngân đang thu tiền')}</Empty>
      )}
      <PaymentList order={order} except={awaited} />
    </>
  );
}
