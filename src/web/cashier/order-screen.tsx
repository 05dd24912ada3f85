import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Order } from '../api/fragments.ts';
import { waitingOn } from '../api/outbox.ts';
import { Completed } from '../payment/completed.tsx';
import { Paying } from '../payment/paying.tsx';
import { isOpen, useOrder } from '../state/orders.ts';
import { go } from '../state/route.ts';
import { money, orderName } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Button, Empty, Spinner } from '../ui/parts.tsx';
import { Bill } from './bill.tsx';
import { MenuPicker } from './menu-picker.tsx';

function Work({ order }: { order: Order }): VNode {
  if (order.status === 'DRAFT') return <MenuPicker orderId={order.id} />;
  if (order.status === 'PROCESSING') return <Paying order={order} />;
  if (order.status === 'COMPLETED') return <Completed order={order} />;
  const { mergedInto } = order;
  return (
    <Empty icon="receipt">
      {mergedInto ? t('Merged into another order', 'Đơn đã được gộp') : t('This order was cancelled', 'Đơn đã bị huỷ')}
      <Button look="primary" onClick={() => go(`/order/${mergedInto?.id ?? ''}`)}>
        {mergedInto ? t('Open that order', 'Mở đơn gộp') : t('Back to the tables', 'Về danh sách bàn')}
      </Button>
    </Empty>
  );
}

export function OrderScreen({ id }: { id: string }): VNode {
  const order = useOrder(id);
  // A phone has room for either the menu or the bill.
  const [billShown, setBillShown] = useState(false);
  if (order === undefined) return <Spinner />;
  if (order === null) return <Empty icon="alert">{t('No such order', 'Không tìm thấy đơn')}</Empty>;
  const lines = order.items.length + waitingOn(id).filter(({ input }) => 'quantity' in input).length;
  return (
    <div class="order" data-phone={order.status !== 'DRAFT' ? 'both' : billShown ? 'bill' : 'menu'}>
      <div class="work">
        {order.paymentState === 'FAILED' && isOpen(order) && (
          <p class="notice bad">
            {t('The last payment failed. You can take another.', 'Lần thanh toán trước thất bại. Có thể thu lại.')}
          </p>
        )}
        <Work order={order} />
      </div>
      <Bill order={order} />
      {order.status === 'DRAFT' && (
        <button type="button" class="flip" onClick={() => setBillShown(!billShown)}>
          {billShown ? (
            t('+ Add more', '+ Thêm món')
          ) : (
            <>
              <span>
                {orderName(order)} · {t(`${lines} in the bill`, `${lines} món`)}
              </span>
              <span>{money(order.total)} ›</span>
            </>
          )}
        </button>
      )}
    </div>
  );
}
