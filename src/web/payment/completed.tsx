import type { VNode } from 'preact';
import type { Order } from '../api/fragments.ts';
import { go } from '../state/route.ts';
import { money } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { say, t } from '../ui/language.ts';
import { Button } from '../ui/parts.tsx';
import { PaymentList } from './payment-list.tsx';
import { showReceipt } from './receipt.tsx';
import { changeDue } from './status.tsx';

export function Completed({ order }: { order: Order }): VNode {
  const change = changeDue(order);
  const receipt = t('Receipt', 'Phiếu thanh toán');
  return (
    <>
      <section class="card status">
        <span class="seal good">
          <Icon name="check" />
        </span>
        <h2>{say(order)}</h2>
        <p class="figure">{change > 0 ? `${t('Change', 'Tiền thừa')} ${money(change)}` : money(order.total)}</p>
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
