import type { ResultOf } from 'gql.tada';
import type { VNode } from 'preact';
import { RefusalFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { call } from '../state/act.ts';
import { layout, productWithSku, stations } from '../state/menu.ts';
import { session } from '../state/session.ts';
import { useQuery } from '../state/use-query.tsx';
import { ask } from '../ui/dialogs.tsx';
import { Checks, type Entries, Field, Form, MoneyField, Options, PercentField } from '../ui/form.tsx';
import { t } from '../ui/language.ts';
import { warn } from '../ui/toasts.tsx';

const OneProduct = graphql(`query ($id: ID!) {
  product(id: $id) {
    sku name price vatPercent station soldByWeight archived category { id } modifierGroups { id } stock { available }
  }
}`);
const SaveProduct = graphql(
  'mutation ($input: SaveProductInput!) { saveProduct(input: $input) { error { ...Refusal } } }',
  [RefusalFields],
);
type Product = NonNullable<ResultOf<typeof OneProduct>['product']>;

async function save(entries: Entries, product?: Product): Promise<unknown> {
  const sku = entries.text('sku');
  // The server would take this as a change to the other product.
  const holder = product ? undefined : productWithSku(sku);
  if (holder) return warn(t(`${holder.name} has this SKU already.`, `Mã này đã dùng cho ${holder.name}.`));
  return call(SaveProduct, {
    input: {
      sku,
      name: entries.text('name'),
      price: entries.money('price'),
      vatPercent: entries.decimal('vat'),
      categoryId: entries.optional('category'),
      station: entries.optional('station'),
      modifierGroupIds: entries.all('groups'),
      soldByWeight: entries.checked('byWeight'),
      trackStock: entries.checked('tracked'),
      archived: entries.checked('archived'),
    },
  });
}

function ProductForm({ product, onDone }: { product?: Product; onDone(): void }): VNode {
  const { categories, modifierGroups } = layout.value;
  const groupIds = product?.modifierGroups.map(({ id }) => id) ?? [];
  // Its own come first, so that saving keeps the order in which the till asks for them.
  const groups = [
    ...new Set([...groupIds.flatMap((own) => modifierGroups.filter(({ id }) => id === own)), ...modifierGroups]),
  ];
  return (
    <Form action={t('Save', 'Lưu')} onSubmit={async (entries) => (await save(entries, product)) && onDone()}>
      <Field name="name" label={t('Name', 'Tên món')} defaultValue={product?.name} maxLength={200} required />
      <div class="pair">
        <MoneyField name="price" label={t('Price', 'Giá bán')} value={product?.price} required />
        <PercentField name="vat" label="VAT, %" initial={product?.vatPercent ?? session().me.store.defaultVatPercent} />
        <Field
          name="sku"
          label={t('SKU or barcode', 'Mã món, mã vạch')}
          defaultValue={product?.sku}
          readOnly={Boolean(product)}
          maxLength={100}
          onKeyDown={ignoreEnter}
          required
        />
        <Field
          name="station"
          label={t('Kitchen station', 'Khu chế biến')}
          defaultValue={product?.station ?? ''}
          list="stations"
          maxLength={50}
        />
      </div>
      <datalist id="stations">
        {stations.value.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <Options
        name="category"
        label={t('Category', 'Nhóm món')}
        options={[['', t('None', 'Không')], ...categories.map(({ id, name }) => [id, name] as const)]}
        initial={product?.category?.id ?? ''}
      />
      {groups.length > 0 && (
        <Checks
          name="groups"
          label={t('Modifiers', 'Tuỳ chọn')}
          options={groups.map(({ id, name }) => [id, name])}
          initial={groupIds}
        />
      )}
      <div class="pair">
        <Field
          type="checkbox"
          name="byWeight"
          label={t('Sold by weight', 'Bán theo cân')}
          defaultChecked={product?.soldByWeight}
        />
        <Field
          type="checkbox"
          name="tracked"
          label={t('Track stock', 'Theo dõi tồn kho')}
          defaultChecked={Boolean(product?.stock)}
        />
        {product && (
          <Field type="checkbox" name="archived" label={t('Archived', 'Ngừng bán')} defaultChecked={product.archived} />
        )}
      </div>
    </Form>
  );
}

/** A scanner ends its barcode with Enter, which would save a form that is half filled in. */
function ignoreEnter(event: KeyboardEvent): void {
  if (event.key === 'Enter') event.preventDefault();
}

function StoredProduct({ id, onDone }: { id: string; onDone(): void }): VNode {
  const { data, placeholder } = useQuery(OneProduct, { id });
  return data?.product ? <ProductForm product={data.product} onDone={onDone} /> : placeholder;
}

export function addProduct(): Promise<unknown> {
  return ask<void>(t('Add a product', 'Thêm món'), (done) => <ProductForm onDone={done} />);
}

export function editProduct(id: string, name: string): Promise<unknown> {
  return ask<void>(name, (done) => <StoredProduct id={id} onDone={done} />);
}
