// How an order ended, as both the cashier and the customer see it.
import type { VNode } from 'preact';
import type { Order } from '../api/fragments.ts';
import { money } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { t } from '../ui/language.ts';

export function Outcome({ order, paid }: { order: Order; paid: string }): VNode {
  const { writtenOff, total, payments } = order;
  // From the last payment only: the change from an earlier one has been handed over.
  const change = writtenOff ? null : payments.at(-1)?.change;
  return (
    <>
      <span class={writtenOff ? 'seal plain' : 'seal good'}>
        <Icon name={writtenOff ? 'receipt' : 'check'} />
      </span>
      <h2>{writtenOff ? t('Written off', 'Đã xoá nợ') : paid}</h2>
      <p class="figure">{change ? `${t('Change', 'Tiền thừa')} ${money(change)}` : money(writtenOff || total)}</p>
    </>
  );
}
