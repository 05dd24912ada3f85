// The screen that faces the customer.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Order } from '../api/fragments.ts';
import { stored } from '../api/stored.ts';
import { ItemText, Totals } from '../cashier/bill-parts.tsx';
import logo from '../logo.svg';
import { Outcome } from '../payment/outcome.tsx';
import { awaitedPayment, PaymentStatus } from '../payment/status.tsx';
import { layout } from '../state/menu.ts';
import { isOpen, orders } from '../state/orders.ts';
import { go } from '../state/route.ts';
import { can, session } from '../state/session.ts';
import { askForm, Options } from '../ui/form.tsx';
import { money, number, orderName } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { LanguageButton } from '../ui/language-button.tsx';
import { Button } from '../ui/parts.tsx';

const THANKS_MS = 10_000;

/** A table's id, "takeaway" or "all". */
const following = stored('following');

function isFollowed({ tables }: Order): boolean {
  const place = following.value ?? 'all';
  return place === 'all' || (place === 'takeaway' ? tables.length === 0 : tables.some(({ id }) => id === place));
}

function choosePlace(): Promise<unknown> {
  return askForm(
    t('Customer display', 'Màn hình khách'),
    t('Save', 'Lưu'),
    <Options
      name="place"
      label={t('Show the orders of', 'Hiện đơn của')}
      initial={following.value ?? 'all'}
      options={[
        ['all', t('The whole shop', 'Cả quán')],
        ['takeaway', t('Takeaway', 'Mang về')],
        ...layout.value.tables.map(({ id, name }) => [id, name] as const),
      ]}
    />,
    (entries) => {
      following.value = entries.text('place');
    },
  );
}

/** The order that is being paid, or else the one that changed last. One that is paid here stays for a moment. */
function useShownOrder(): Order | undefined {
  const [lastId, setLastId] = useState<string>();
  const followed = [...orders.value.values()].filter((order) => isFollowed(order) && order.items.length > 0);
  const thanked = followed.find(({ id, status }) => id === lastId && status === 'COMPLETED');
  const paying = followed.findLast(({ status }) => status === 'PROCESSING');
  const next = followed.findLast(isOpen);
  const nextBegan = thanked && next && followed.indexOf(next) > followed.indexOf(thanked);
  const shown = thanked && !nextBegan ? thanked : (paying ?? next);
  useEffect(() => {
    setLastId(shown?.id);
    if (shown?.status !== 'COMPLETED') return;
    const timer = setTimeout(() => setLastId(undefined), THANKS_MS);
    return () => clearTimeout(timer);
  }, [shown?.id, shown?.status]);
  return shown;
}

function Message({ order }: { order: Order }): VNode {
  if (order.status !== 'COMPLETED') {
    const payment = awaitedPayment(order);
    if (payment) return <PaymentStatus payment={payment} />;
    return (
      <div class="status">
        {order.paymentState === 'FAILED' && <p class="notice bad">{t('Payment failed', 'Thanh toán thất bại')}</p>}
        <p>{t('To pay', 'Cần thanh toán')}</p>
        <p class="figure">{money(order.balance)}</p>
      </div>
    );
  }
  return (
    <div class="status">
      <Outcome order={order} paid={t('Paid. Thank you!', 'Đã thanh toán. Cảm ơn quý khách!')} />
    </div>
  );
}

export function Display(): VNode {
  const order = useShownOrder();
  return (
    <div class="display">
      <header class="bar">
        {can('KITCHEN') && <Button look="quiet" icon="back" label={t('Back', 'Quay lại')} onClick={() => go('/')} />}
        <h1>{session().me.store.name}</h1>
        <LanguageButton />
        <Button look="quiet" icon="more" label={t('Settings', 'Cài đặt')} onClick={choosePlace} />
      </header>
      {order ? (
        <main class="display-order">
          <section class="card display-bill">
            <h2>{orderName(order)}</h2>
            <ul class="lines">
              {order.items.map((item) => (
                <li key={item.id} class="line">
                  <b>{number(item.quantity)} ×</b>
                  <ItemText item={item} />
                  <span>{money(item.total)}</span>
                </li>
              ))}
            </ul>
            <Totals order={order} />
          </section>
          <Message order={order} />
        </main>
      ) : (
        <main class="status">
          <img src={logo} alt="" width="88" />
          <p class="figure">{t('Welcome', 'Xin chào quý khách')}</p>
        </main>
      )}
    </div>
  );
}
