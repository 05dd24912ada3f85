import type { VNode } from 'preact';
import type { Order } from '../api/fragments.ts';
import { leftToReturn } from '../state/orders.ts';
import { go } from '../state/route.ts';
import { money } from '../ui/format.ts';
import { say, t } from '../ui/language.ts';
import { Button } from '../ui/parts.tsx';
import { Outcome } from './outcome.tsx';
import { PaymentList } from './payment-list.tsx';
import { showReceipt } from './receipt.tsx';

export function Completed({ order }: { order: Order }): VNode {
  const receipt = t('Receipt', 'Phiếu thanh toán');
  const owed = leftToReturn(order);
  return (
    <>
      <section class="card status">
        <Outcome order={order} paid={say(order)} />
        {owed > 0 && (
          <p class="notice wait">
            {t('Owed to the customer:', 'Còn nợ khách:')} {money(owed)}
          </p>
        )}
        <div class="actions">
          <Button icon="receipt" onClick={() => showReceipt(order, receipt)}>
            {receipt}
          </Button>
          <Button look="primary" onClick={() => go('/order')}>
            {t('Next order', 'Đơn tiếp')}
          </Button>
        </div>
      </section>
      <PaymentList order={order} />
    </>
  );
}
