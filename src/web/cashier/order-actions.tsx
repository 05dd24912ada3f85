// What can be done to an order as a whole.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Order } from '../api/fragments.ts';
import { CancelOrder, MergeOrders, SplitOrder, UpdateOrder, WriteOffOrder } from '../api/order-mutations.ts';
import { showReceipt } from '../payment/receipt.tsx';
import { act } from '../state/act.ts';
import { layout } from '../state/menu.ts';
import { openOrders } from '../state/orders.ts';
import { go, goLater } from '../state/route.ts';
import { can } from '../state/session.ts';
import { ask } from '../ui/dialogs.tsx';
import { askForm, Field, Form, Options } from '../ui/form.tsx';
import { money, orderName } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Button } from '../ui/parts.tsx';
import { ReasonField } from '../ui/reason-field.tsx';
import { DiscountFields, enteredDiscount } from './discount.tsx';
import { enteredVoid, VoidFields } from './edit-item.tsx';
import { ItemPicker, type Picked } from './item-picker.tsx';

/** Opens a dialog under the title of the button that was tapped. */
type Action = (order: Order, title: string) => Promise<unknown>;

function tableOptions(): [string, string][] {
  return layout.value.tables.map(({ id, name }) => [id, name]);
}

function mergeable({ id }: Order): Order[] {
  return openOrders.value.filter((other) => other.id !== id && other.status === 'DRAFT');
}

const move: Action = (order, title) =>
  askForm(
    title,
    t('Move', 'Chuyển'),
    <Options name="table" label={t('To', 'Đến')} options={[['', t('Takeaway', 'Mang về')], ...tableOptions()]} />,
    (entries) => act(UpdateOrder, { orderId: order.id, tableIds: [entries.text('table')].filter(Boolean) }),
  );

const annotate: Action = (order, title) =>
  askForm(
    title,
    t('Save', 'Lưu'),
    <Field name="note" label={t('For the whole order', 'Cho cả đơn')} defaultValue={order.note ?? ''} autofocus />,
    (entries) => act(UpdateOrder, { orderId: order.id, note: entries.optional('note') }),
  );

const discount: Action = (order, title) =>
  askForm<unknown>(title, t('Save', 'Lưu'), <DiscountFields discount={order.discount} />, (entries) => {
    const entered = enteredDiscount(entries, order.discount);
    return entered === undefined || act(UpdateOrder, { orderId: order.id, discount: entered });
  });

const nameBuyer: Action = ({ id, buyer }, title) =>
  askForm(
    title,
    t('Save', 'Lưu'),
    <>
      <Field
        name="name"
        label={t('Name or company', 'Tên người mua hoặc công ty')}
        defaultValue={buyer?.name}
        required={!buyer}
      />
      <Field name="taxCode" label={t('Tax code', 'Mã số thuế')} defaultValue={buyer?.taxCode ?? ''} />
      <Field name="address" label={t('Address', 'Địa chỉ')} defaultValue={buyer?.address ?? ''} />
      <Field name="email" label="Email" inputMode="email" defaultValue={buyer?.email ?? ''} />
    </>,
    (entries) => {
      const [name, taxCode, address, email] = ['name', 'taxCode', 'address', 'email'].map((key) =>
        entries.optional(key),
      );
      return act(UpdateOrder, { orderId: id, buyer: name ? { name, taxCode, address, email } : null });
    },
  );

const merge: Action = (order, title) => {
  const others = mergeable(order);
  return askForm(
    title,
    t(`Merge into ${orderName(order)}`, `Gộp vào ${orderName(order)}`),
    others.map((other) => (
      <Field key={other.id} type="checkbox" name={other.id} label={`${orderName(other)} · ${money(other.total)}`} />
    )),
    (entries) => {
      const sourceOrderIds = others.map(({ id }) => id).filter((id) => entries.checked(id));
      return sourceOrderIds.length > 0 ? act(MergeOrders, { orderId: order.id, sourceOrderIds }) : null;
    },
  );
};

function SplitForm({ order, onDone }: { order: Order; onDone(): void }): VNode {
  const [items, setItems] = useState<Picked[]>([]);
  return (
    <Form
      action={t('Move to a new order', 'Tách sang đơn mới')}
      disabled={items.length === 0}
      onSubmit={async (entries) => {
        const open = goLater();
        const split = await act(SplitOrder, {
          orderId: order.id,
          parts: [{ items, tableId: entries.optional('table') }],
        });
        if (!split) return;
        onDone();
        open(`/order/${split.newOrders[0]?.id}`);
      }}
    >
      <ItemPicker items={order.items} picked={items} onChange={setItems} />
      <Options
        name="table"
        label={t('The new order’s table', 'Bàn của đơn mới')}
        initial=""
        options={[['', t('The same place', 'Chỗ cũ')], ...tableOptions()]}
      />
    </Form>
  );
}

const split: Action = (order, title) => ask<void>(title, (done) => <SplitForm order={order} onDone={done} />);

const cancel: Action = async (order, title) => {
  const sent = order.items.some(({ sentQuantity }) => sentQuantity > 0);
  // The version guards against cancelling what another device has just added.
  const cancelled = await askForm(
    title,
    title,
    sent ? <VoidFields /> : <ReasonField required={false} />,
    async (entries) =>
      Boolean(await act(CancelOrder, { orderId: order.id, expectedVersion: order.version, ...enteredVoid(entries) })),
  );
  if (cancelled) go('/order');
};

const writeOff: Action = (order, title) =>
  askForm(title, `${title} · ${money(order.balance)}`, <ReasonField />, (entries) =>
    act(WriteOffOrder, { orderId: order.id, expectedVersion: order.version, reason: entries.text('reason') }),
  );

export async function showOrderActions(order: Order): Promise<void> {
  const draft = order.status === 'DRAFT';
  const unpaid = order.status === 'PROCESSING' && order.payable === order.balance;
  const offers: [title: string, action: Action, offered: boolean][] = [
    [
      order.status === 'COMPLETED' ? t('Receipt', 'Phiếu thanh toán') : t('Pre-bill', 'Phiếu tạm tính'),
      showReceipt,
      true,
    ],
    [t('Discount', 'Giảm giá'), discount, draft],
    [t('Note', 'Ghi chú'), annotate, draft],
    [t('Buyer', 'Người mua'), nameBuyer, true],
    [t('Move table', 'Chuyển bàn'), move, draft],
    [t('Merge orders', 'Gộp đơn'), merge, draft && mergeable(order).length > 0],
    [t('Split the order', 'Tách đơn'), split, draft && order.items.length > 0],
    [t('Write off', 'Xoá nợ'), writeOff, unpaid && can('MANAGER')],
    [t('Cancel the order', 'Huỷ đơn'), cancel, draft || (unpaid && order.paid === 0)],
  ];
  const chosen = await ask<() => unknown>(orderName(order), (done) => (
    <div class="action-grid">
      {offers
        .filter(([, , offered]) => offered)
        .map(([title, action]) => (
          <Button
            key={title}
            look={action === cancel ? 'danger' : undefined}
            onClick={() => done(() => action(order, title))}
          >
            {title}
          </Button>
        ))}
    </div>
  ));
  chosen?.();
}
