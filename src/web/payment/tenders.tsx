// The four ways to pay.
import type { VariablesOf } from 'gql.tada';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { PaymentMethod } from '../api/graphql.ts';
import type { StartPayment } from '../api/order-mutations.ts';
import { session } from '../state/session.ts';
import { Field, Form, MoneyField, Options } from '../ui/form.tsx';
import { methodName, money, number } from '../ui/format.ts';
import { t, type Wording } from '../ui/language.ts';
import { Amount, Button, Choice } from '../ui/parts.tsx';

type Terms = Pick<
  VariablesOf<typeof StartPayment>['input'],
  'method' | 'tendered' | 'tender' | 'reference' | 'paymentCode'
>;

export interface TenderProps {
  amount: number;
  pay(terms: Terms): Promise<unknown>;
}

const NOTES = [10_000, 50_000, 100_000, 200_000, 500_000];

export function Cash({ amount, pay }: TenderProps): VNode {
  const [handed, setHanded] = useState<number | null>(null);
  const step = session().me.store.cashRounding || 1;
  const due = Math.round(amount / step) * step;
  const tendered = handed ?? due;
  const likely = [...new Set([due, ...NOTES.map((note) => Math.ceil(due / note) * note)])].sort((a, b) => a - b);
  return (
    <Form
      action={`${t('Take', 'Thu')} ${money(due)}`}
      disabled={tendered < due}
      onSubmit={() => pay({ method: 'CASH', tendered })}
    >
      <MoneyField label={t('Handed over', 'Khách đưa')} placeholder={number(due)} value={handed} onChange={setHanded} />
      <Choice options={likely.map((sum) => [sum, number(sum)])} value={tendered} onChange={setHanded} />
      <div>
        <Amount label={t('Rounding', 'Làm tròn')} amount={due - amount} />
        <Amount
          label={tendered < due ? t('Short by', 'Còn thiếu') : t('Change', 'Tiền thừa')}
          amount={Math.abs(tendered - due)}
          result
        />
      </div>
    </Form>
  );
}

export function linkMethods(): PaymentMethod[] {
  return session().me.store.paymentMethods.filter((method) => method !== 'CASH' && method !== 'EXTERNAL');
}

export function QrLink({ amount, pay }: TenderProps): VNode {
  return (
    <>
      <p>{t(`Show a code for ${money(amount)}, through:`, `Tạo mã ${money(amount)} cho khách quét, qua:`)}</p>
      <div class="action-grid">
        {linkMethods().map((method) => (
          <Button key={method} icon="qr" onClick={() => pay({ method })}>
            {methodName({ method })}
          </Button>
        ))}
      </div>
    </>
  );
}

/** The simulator reads a code's fate from its last two digits. */
const FATES: [ending: string, Wording][] = [
  ['00', ['Pays', 'Thành công']],
  ['01', ['Declines', 'Bị từ chối']],
  ['02', ['Stalls, loses the IPN, was paid', 'Treo, mất IPN, đã trừ tiền']],
  ['03', ['Stalls, was not paid', 'Treo, chưa trừ tiền']],
  ['04', ['Error 502, late IPN', 'Lỗi 502, IPN đến trễ']],
];

function simulatedCode(ending: string): string {
  return Array.from({ length: 16 }, () => Math.floor(Math.random() * 10)).join('') + ending;
}

export function Wallet({ amount, pay }: TenderProps): VNode {
  const { oneTouchMethods, simulated } = session().me.store;
  const [method, setMethod] = useState(oneTouchMethods[0] as PaymentMethod);
  const [code, setCode] = useState('');
  // A scanner is a keyboard: it types the code wherever the focus is, then presses Enter.
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), [method]);
  return (
    <>
      <Form
        action={`${t('Charge', 'Trừ ví')} ${money(amount)}`}
        onSubmit={(entries) => {
          setCode('');
          return pay({ method, paymentCode: entries.text('code') });
        }}
      >
        <Choice
          options={oneTouchMethods.map((one) => [one, methodName({ method: one })])}
          value={method}
          onChange={setMethod}
        />
        <Field
          ref={field}
          name="code"
          label={t('The code in the customer’s wallet', 'Mã thanh toán trên ví của khách')}
          value={code}
          onInput={({ currentTarget }) => setCode(currentTarget.value)}
          required
        />
      </Form>
      {simulated && (
        <fieldset class="chips wrap simulator">
          <legend>{t('Simulator: scan a code that…', 'Giả lập: quét thử một mã')}</legend>
          {FATES.map(([ending, fate]) => (
            <Button key={ending} onClick={() => pay({ method, paymentCode: simulatedCode(ending) })}>
              <small>…{ending}</small> {t(...fate)}
            </Button>
          ))}
        </fieldset>
      )}
    </>
  );
}

export function ReferenceField(): VNode {
  return <Field name="reference" label={t('Slip or voucher number', 'Số biên lai hoặc phiếu')} maxLength={100} />;
}

export function External({ amount, pay }: TenderProps): VNode {
  const { tenders } = session().me.store;
  return (
    <Form
      action={`${t('Received', 'Đã nhận')} ${money(amount)}`}
      onSubmit={(entries) =>
        pay({ method: 'EXTERNAL', tender: entries.text('tender'), reference: entries.optional('reference') })
      }
    >
      <Options
        name="tender"
        label={t('Paid by', 'Hình thức')}
        options={tenders.map((name) => [name, name])}
        initial={tenders[0]}
      />
      <ReferenceField />
    </Form>
  );
}
