import type { VariablesOf } from 'gql.tada';
import type { VNode } from 'preact';
import type { Item, Order } from '../api/fragments.ts';
import { UpdateItems } from '../api/order-mutations.ts';
import { act } from '../state/act.ts';
import { ask } from '../ui/dialogs.tsx';
import { askForm, DecimalField, type Entries, Field, Form } from '../ui/form.tsx';
import { number } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Button } from '../ui/parts.tsx';
import { ReasonField } from '../ui/reason-field.tsx';
import { DiscountFields, enteredDiscount } from './discount.tsx';

type Change = Omit<VariablesOf<typeof UpdateItems>['input']['changes'][number], 'itemId'>;

export function VoidFields(): VNode {
  return (
    <>
      <p class="notice wait">{t('The kitchen has this, and will be told.', 'Món đã gửi bếp. Bếp sẽ được báo huỷ.')}</p>
      <ReasonField />
      <Field type="checkbox" name="restock" label={t('Not made yet: return it to stock', 'Chưa làm: trả lại kho')} />
    </>
  );
}

export function enteredVoid(entries: Entries): { reason: string | null; restock: boolean } {
  return { reason: entries.optional('reason'), restock: entries.checked('restock') };
}

/** A quantity is sent as a change, so that two devices' taps both count. */
export async function changeItem(order: Order, item: Item, change: Change): Promise<void> {
  const left = change.remove ? 0 : item.quantity + (change.quantityChange ?? 0);
  const why =
    left < item.sentQuantity
      ? await askForm(`${t('Void', 'Huỷ')} ${item.name}`, t('Void', 'Huỷ món'), <VoidFields />, enteredVoid)
      : {};
  const step = left - item.quantity;
  const label = step === 0 ? undefined : `${step > 0 ? '+' : '−'}${number(Math.abs(step))} × ${item.name}`;
  if (why) await act(UpdateItems, { orderId: order.id, changes: [{ itemId: item.id, ...change }], ...why }, label);
}

function enteredChange(entries: Entries, item: Item): Change {
  const note = entries.optional('note');
  return {
    quantityChange: Math.round((entries.decimal('quantity') - item.quantity) * 1000) / 1000 || undefined,
    note: note === item.note ? undefined : note,
    discount: enteredDiscount(entries, item.discount),
  };
}

export async function editItem(order: Order, item: Item): Promise<void> {
  const change = await ask<Change>(item.name, (done) => (
    <>
      <Form action={t('Save', 'Lưu')} onSubmit={(entries) => done(enteredChange(entries, item))}>
        <DecimalField name="quantity" label={t('Quantity', 'Số lượng')} defaultValue={String(item.quantity)} required />
        <Field name="note" label={t('Note', 'Ghi chú')} defaultValue={item.note ?? ''} maxLength={500} />
        <DiscountFields discount={item.discount} />
      </Form>
      <Button look="danger" onClick={() => done({ remove: true })}>
        {t('Remove from the order', 'Bỏ khỏi đơn')}
      </Button>
    </>
  ));
  if (change && Object.values(change).some((part) => part !== undefined)) await changeItem(order, item, change);
}
