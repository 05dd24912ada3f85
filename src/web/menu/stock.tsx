import type { ResultOf } from 'gql.tada';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { RefusalFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { outbox } from '../api/outbox.ts';
import { act, canStart } from '../state/act.ts';
import { useQuery } from '../state/use-query.tsx';
import { askForm, DecimalField, Field } from '../ui/form.tsx';
import { number } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Badge, Button, Empty, Row } from '../ui/parts.tsx';
import { ReasonField } from '../ui/reason-field.tsx';
import { SearchBox } from '../ui/search-box.tsx';

const Levels = graphql(`query ($search: String) {
  products(first: 200, search: $search) { nodes { id sku name soldByWeight stock { available held } } pageInfo { hasNextPage } }
}`);
const AdjustStock = graphql(
  'mutation ($input: AdjustStockInput!) { adjustStock(input: $input) { error { ...Refusal } } }',
  [RefusalFields],
);
const CountStock = graphql(
  'mutation ($input: CountStockInput!) { countStock(input: $input) { error { ...Refusal } } }',
  [RefusalFields],
);
type Product = ResultOf<typeof Levels>['products']['nodes'][number];

function askQuantity(
  product: Product,
  action: string,
  label: string,
  send: (quantity: number, reason: string | null) => Promise<unknown>,
): Promise<unknown> {
  const field = { name: 'quantity', label, required: true, autofocus: true };
  return askForm(
    product.name,
    action,
    <>
      {/* Digits only for what is counted: "1.000" means a thousand here, and would be read as one. */}
      {product.soldByWeight ? <DecimalField {...field} /> : <Field {...field} inputMode="numeric" pattern="\d+" />}
      <ReasonField required={false} />
    </>,
    (entries) => send(entries.decimal('quantity'), entries.optional('reason')),
  );
}

function receive(product: Product): Promise<unknown> {
  return askQuantity(
    product,
    t('Add to the stock', 'Nhập kho'),
    t('Quantity received', 'Số lượng nhập thêm'),
    (change, reason) => act(AdjustStock, { productId: product.id, change, reason }),
  );
}

function count(product: Product): Promise<unknown> {
  const label = t('All that is there, held or not', 'Số đếm được, kể cả hàng đang giữ');
  return askQuantity(product, t('Save the count', 'Lưu số kiểm'), label, (counted, reason) =>
    act(CountStock, { productId: product.id, counted, reason }),
  );
}

function StockRow({ product }: { product: Product }): VNode | null {
  if (!product.stock) return null;
  const { available, held } = product.stock;
  const locked = !canStart(AdjustStock) || !canStart(CountStock);
  return (
    <Row title={product.name} detail={product.sku + (held > 0 ? ` · ${t('held', 'đang giữ')} ${number(held)}` : '')}>
      <Badge tone={available > 0 ? 'good' : 'bad'}>{t(`${number(available)} left`, `còn ${number(available)}`)}</Badge>
      <Button disabled={locked} onClick={() => receive(product)}>
        {t('Receive', 'Nhập hàng')}
      </Button>
      <Button disabled={locked} onClick={() => count(product)}>
        {t('Count', 'Kiểm kho')}
      </Button>
    </Row>
  );
}

export function Stock(): VNode {
  const [search, setSearch] = useState('');
  const { data, placeholder } = useQuery(Levels, { search }, outbox.value.length);
  const products = data?.products.nodes;
  return (
    <>
      <SearchBox value={search} onInput={({ currentTarget }) => setSearch(currentTarget.value)} />
      {products ? (
        <section class="card">
          {!products.some(({ stock }) => stock) && (
            <Empty icon="bag">
              {t('Only products with “Track stock” are listed.', 'Chỉ hiện các món có bật “Theo dõi tồn kho”.')}
            </Empty>
          )}
          {products.map((product) => (
            <StockRow key={product.id} product={product} />
          ))}
        </section>
      ) : (
        placeholder
      )}
      {data?.products.pageInfo.hasNextPage && (
        <small>{t('Search to see the rest.', 'Hãy tìm kiếm để thấy các món khác.')}</small>
      )}
    </>
  );
}
