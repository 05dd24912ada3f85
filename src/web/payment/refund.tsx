import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Order } from '../api/fragments.ts';
import { RefundOrder } from '../api/order-mutations.ts';
import { ItemPicker, type Picked } from '../cashier/item-picker.tsx';
import { act } from '../state/act.ts';
import { leftToReturn } from '../state/orders.ts';
import { ask } from '../ui/dialogs.tsx';
import { type Entries, Field, Form, MoneyField } from '../ui/form.tsx';
import { money, orderName } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Choice } from '../ui/parts.tsx';
import { ReasonField } from '../ui/reason-field.tsx';

export function InCashField(): VNode {
  return (
    <Field type="checkbox" name="inCash" label={t('Refund in cash, from the drawer', 'Hoàn bằng tiền mặt từ két')} />
  );
}

/** As the server reckons it: a line's parts add up to what it was sold for. */
function worth({ items }: Order, picked: Picked[]): number {
  return items.reduce((sum, { id, due, quantity, refundedQuantity }) => {
    const upTo = (returned: number): number =>
      Math.round((due * Math.round(returned * 1000)) / Math.round(quantity * 1000));
    const more = picked.find(({ itemId }) => itemId === id)?.quantity ?? 0;
    return sum + upTo(refundedQuantity + more) - upTo(refundedQuantity);
  }, 0);
}

function RefundForm({ order, onDone }: { order: Order; onDone(): void }): VNode {
  const completed = order.status === 'COMPLETED';
  const owed = leftToReturn(order);
  const [byItem, setByItem] = useState(completed && owed === 0);
  const [items, setItems] = useState<Picked[]>([]);
  const most = order.payments.reduce((sum, { refundable }) => sum + refundable, 0);
  const action = t('Refund', 'Hoàn tiền') + (byItem ? ` · ${money(worth(order, items))}` : '');
  async function refund(entries: Entries): Promise<void> {
    const what = byItem ? { items, restock: entries.checked('restock') } : { amount: entries.money('amount') };
    const how = { reason: entries.text('reason'), inCash: entries.checked('inCash') };
    if (await act(RefundOrder, { orderId: order.id, ...what, ...how })) onDone();
  }
  return (
    <Form action={action} disabled={byItem && items.length === 0} onSubmit={refund}>
      {completed && (
        <Choice
          options={[
            [true, t('By item', 'Theo món')],
            [false, t('By amount', 'Theo số tiền')],
          ]}
          value={byItem}
          onChange={setByItem}
        />
      )}
      {byItem ? (
        <>
          <ItemPicker items={order.items} picked={items} onChange={setItems} />
          <Field type="checkbox" name="restock" label={t('Return the items to stock', 'Nhập lại kho')} />
        </>
      ) : (
        <MoneyField name="amount" label={`${t('At most', 'Tối đa')} ${money(most)}`} value={owed || null} required />
      )}
      <InCashField />
      <ReasonField />
    </Form>
  );
}

export function askRefund(order: Order): Promise<unknown> {
  return ask<void>(`${t('Refund', 'Hoàn tiền')} · ${orderName(order)}`, (done) => (
    <RefundForm order={order} onDone={done} />
  ));
}
