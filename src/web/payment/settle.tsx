// A manager's word on a payment or refund that the provider has left open.
import type { VNode } from 'preact';
import type { Payment } from '../api/fragments.ts';
import { SettlePayment, SettleRefund } from '../api/order-mutations.ts';
import { act } from '../state/act.ts';
import { askForm, type Entries, Options } from '../ui/form.tsx';
import { methodName, money } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { ReasonField } from '../ui/reason-field.tsx';

function Verdict({ payment, amount }: { payment: Payment; amount: number }): VNode {
  return (
    <>
      <p class="notice wait">
        {t('Check with the provider first:', 'Hãy hỏi nhà cung cấp trước:')} {methodName(payment)} · {money(amount)} ·{' '}
        {payment.txnRef}
      </p>
      <Options
        name="verdict"
        label={t('The provider says', 'Nhà cung cấp báo')}
        options={[
          ['succeeded', t('It succeeded', 'Thành công')],
          ['failed', t('It failed', 'Thất bại')],
        ]}
      />
      <ReasonField />
    </>
  );
}

function enteredVerdict(entries: Entries): { succeeded: boolean; reason: string } {
  return { succeeded: entries.text('verdict') === 'succeeded', reason: entries.text('reason') };
}

export function settlePayment(payment: Payment): Promise<unknown> {
  return askForm(
    t('Settle a payment', 'Xác nhận thanh toán'),
    t('Confirm', 'Xác nhận'),
    <Verdict payment={payment} amount={payment.amount} />,
    (entries) => act(SettlePayment, { paymentId: payment.id, ...enteredVerdict(entries) }),
  );
}

export function settleRefund(payment: Payment, { id, amount }: Payment['refunds'][number]): Promise<unknown> {
  return askForm(
    t('Settle a refund', 'Xác nhận hoàn tiền'),
    t('Confirm', 'Xác nhận'),
    <Verdict payment={payment} amount={amount} />,
    (entries) => act(SettleRefund, { refundId: id, ...enteredVerdict(entries) }),
  );
}
