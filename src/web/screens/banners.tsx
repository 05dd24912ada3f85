import type { VNode } from 'preact';
import { outbox } from '../api/outbox.ts';
import { online } from '../api/socket.ts';
import { openOrders } from '../state/orders.ts';
import { orderName } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { say, t } from '../ui/language.ts';
import { useElapsed } from '../ui/parts.tsx';

/** Connecting takes a moment at every start, which is no news. */
const QUIET_MS = 1000;

export function OfflineBanner(): VNode | null {
  const started = useElapsed(QUIET_MS);
  if (online.value || !started) return null;
  const { length } = outbox.value;
  return (
    <p class="banner bad" role="status">
      <Icon name="alert" />
      {t('Offline. Reconnecting…', 'Mất kết nối. Đang kết nối lại…')}
      {length > 0 && t(` Waiting to be sent: ${length}.`, ` ${length} thao tác đang chờ gửi.`)}
    </p>
  );
}

export function ConfirmingBanner(): VNode | null {
  const confirming = openOrders.value.filter(({ paymentState }) => paymentState === 'CONFIRMING');
  if (!confirming[0]) return null;
  return (
    <p class="banner wait" role="status">
      <Icon name="clock" />
      {confirming.map((order) => (
        <a key={order.id} href={`#/order/${order.id}`}>
          {orderName(order)}
        </a>
      ))}
      {say(confirming[0])}
    </p>
  );
}
