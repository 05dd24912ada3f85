// A manager moves a counter payment to the tender that it was really made by.
import type { Payment } from '../api/fragments.ts';
import { CorrectPayment } from '../api/order-mutations.ts';
import { act } from '../state/act.ts';
import { session } from '../state/session.ts';
import { askForm, Options } from '../ui/form.tsx';
import { methodName, money } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { ReasonField } from '../ui/reason-field.tsx';
import { ReferenceField } from './tenders.tsx';

/** No tender can have an empty name. */
const CASH = '';

export function isCorrectable({ method, refunds }: Payment): boolean {
  return (method === 'CASH' || method === 'EXTERNAL') && refunds.length === 0;
}

export function correctPayment(payment: Payment): Promise<unknown> {
  const others = [CASH, ...session().me.store.tenders].filter((tender) => tender !== (payment.tender ?? CASH));
  return askForm(
    t('Correct the method', 'Sửa hình thức thanh toán'),
    t('Confirm', 'Xác nhận'),
    <>
      <p class="notice plain">
        {t('Recorded as', 'Đang ghi là')} {methodName(payment)} · {money(payment.amount)}
      </p>
      <Options
        name="tender"
        label={t('Really paid by', 'Thực tế khách trả bằng')}
        options={others.map((tender) => [tender, tender || methodName({ method: 'CASH' })])}
      />
      <ReferenceField />
      <ReasonField />
    </>,
    (entries) => {
      const tender = entries.optional('tender');
      return act(CorrectPayment, {
        paymentId: payment.id,
        method: tender ? 'EXTERNAL' : 'CASH',
        tender,
        reference: entries.optional('reference'),
        reason: entries.text('reason'),
      });
    },
  );
}
