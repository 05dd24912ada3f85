import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Order } from '../api/fragments.ts';
import { DecimalField, type Entries, MoneyField } from '../ui/form.tsx';
import { t } from '../ui/language.ts';
import { Choice } from '../ui/parts.tsx';

type Discount = Order['discount'];

export function DiscountFields({ discount }: { discount: Discount }): VNode {
  const [inPercent, setInPercent] = useState(!discount || discount.percent !== null);
  const label = t('Discount', 'Giảm giá');
  return (
    <div class="bar ends">
      {inPercent ? (
        <DecimalField name="percent" label={label} defaultValue={String(discount?.percent ?? '')} />
      ) : (
        <MoneyField name="amount" label={label} value={discount?.percent ? null : discount?.amount} />
      )}
      <Choice
        options={[
          [true, '%'],
          [false, 'đ'],
        ]}
        value={inPercent}
        onChange={setInPercent}
      />
    </div>
  );
}

/** Undefined where it is as it was: sending a large discount again would need the manager again. */
export function enteredDiscount(
  entries: Entries,
  before: Discount,
): { percent: number } | { amount: number } | null | undefined {
  const percent = entries.decimal('percent');
  const amount = entries.money('amount');
  if (percent) return percent === before?.percent ? undefined : { percent };
  if (amount) return amount === before?.amount && !before.percent ? undefined : { amount };
  return before ? null : undefined;
}
