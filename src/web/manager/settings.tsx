import type { ResultOf, VariablesOf } from 'gql.tada';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { RefusalFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { call } from '../state/act.ts';
import { refreshSession } from '../state/session.ts';
import { useQuery } from '../state/use-query.tsx';
import { type Entries, Field, Form, LinesField, Options, PercentField } from '../ui/form.tsx';
import { money } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Card } from '../ui/parts.tsx';

const Current = graphql(`{
  me {
    store {
      name address phone taxCode receiptFooter defaultVatPercent pricesIncludeVat serviceChargePercent
      cashRounding dayCutoffHour discountApprovalPercent tenders
    }
  }
}`);
const UpdateStore = graphql(
  'mutation ($input: UpdateStoreInput!) { updateStore(input: $input) { error { ...Refusal } } }',
  [RefusalFields],
);
type Store = ResultOf<typeof Current>['me']['store'];

function ReceiptFields({ store }: { store: Store }): VNode {
  return (
    <div class="stack">
      <Field
        name="name"
        label={t('The shop’s name', 'Tên cửa hàng')}
        defaultValue={store.name}
        maxLength={200}
        required
      />
      <Field name="address" label={t('Address', 'Địa chỉ')} defaultValue={store.address ?? ''} maxLength={300} />
      <div class="pair">
        <Field
          name="phone"
          type="tel"
          label={t('Phone', 'Điện thoại')}
          defaultValue={store.phone ?? ''}
          maxLength={50}
        />
        <Field name="taxCode" label={t('Tax code', 'Mã số thuế')} defaultValue={store.taxCode ?? ''} maxLength={20} />
      </div>
      <LinesField
        name="footer"
        label={t('The last lines', 'Lời cuối phiếu')}
        defaultValue={store.receiptFooter ?? ''}
        maxLength={500}
      />
    </div>
  );
}

function SellingFields({ store }: { store: Store }): VNode {
  return (
    <div class="stack">
      <div class="pair">
        <PercentField
          name="vat"
          label={t('VAT for new products, %', 'VAT cho món mới, %')}
          initial={store.defaultVatPercent}
        />
        <PercentField
          name="service"
          label={t('Service charge, %', 'Phí phục vụ, %')}
          initial={store.serviceChargePercent}
        />
      </div>
      <Field
        type="checkbox"
        name="included"
        label={t('Prices include VAT', 'Giá bán đã gồm VAT')}
        defaultChecked={store.pricesIncludeVat}
      />
      <div class="pair">
        <PercentField
          name="approval"
          label={t('A manager approves discounts above, %', 'Cần quản lý duyệt khi giảm giá trên, %')}
          initial={store.discountApprovalPercent}
        />
        <Field
          name="cutoff"
          label={t('A new day begins at, 0–23 h', 'Giờ sang ngày mới, 0–23')}
          type="number"
          min={0}
          max={23}
          defaultValue={String(store.dayCutoffHour)}
          required
        />
      </div>
      <Options
        name="rounding"
        label={t('Round cash to', 'Làm tròn tiền mặt')}
        options={[0, 500, 1000].map((step) => [String(step), step ? money(step) : t('No rounding', 'Không')])}
        initial={String(store.cashRounding)}
      />
      <LinesField
        name="tenders"
        rows={4}
        label={t('Cards and other tenders, one a line', 'Thẻ và hình thức khác, mỗi dòng một tên')}
        defaultValue={store.tenders.join('\n')}
        required
      />
    </div>
  );
}

function enteredSettings(entries: Entries): VariablesOf<typeof UpdateStore>['input'] {
  return {
    name: entries.text('name'),
    address: entries.optional('address'),
    phone: entries.optional('phone'),
    taxCode: entries.optional('taxCode'),
    receiptFooter: entries.optional('footer'),
    defaultVatPercent: entries.decimal('vat'),
    serviceChargePercent: entries.decimal('service'),
    pricesIncludeVat: entries.checked('included'),
    discountApprovalPercent: entries.decimal('approval'),
    dayCutoffHour: entries.decimal('cutoff'),
    cashRounding: entries.money('rounding'),
    tenders: [...new Set(entries.text('tenders').split(/\s*\n\s*/))],
  };
}

export function Settings(): VNode {
  const { data, placeholder } = useQuery(Current, {});
  // Counted, so that what is typed while a save is on its way is not called saved.
  const [edits, setEdits] = useState(0);
  const [savedAt, setSavedAt] = useState<number>();
  const saved = savedAt === edits;
  if (!data) return placeholder;
  async function save(entries: Entries): Promise<void> {
    if (!(await call(UpdateStore, { input: enteredSettings(entries) }))) return;
    await refreshSession();
    setSavedAt(edits);
  }
  return (
    <Form action={saved ? t('Saved', 'Đã lưu') : t('Save', 'Lưu')} disabled={saved} onSubmit={save}>
      <div class="columns" onInput={() => setEdits((count) => count + 1)}>
        <Card title={t('On the receipt', 'In trên phiếu')}>
          <ReceiptFields store={data.me.store} />
        </Card>
        <Card title={t('Selling', 'Bán hàng')}>
          <SellingFields store={data.me.store} />
        </Card>
      </div>
    </Form>
  );
}
