import type { VNode } from 'preact';
import { RefusalFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { ProductSearch } from '../cashier/product-search.tsx';
import { call } from '../state/act.ts';
import type { Product } from '../state/menu.ts';
import { can } from '../state/session.ts';
import { money } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { AddButton, EditButton, Row } from '../ui/parts.tsx';
import { addProduct, editProduct } from './product-form.tsx';

const SetSoldOut = graphql(
  'mutation ($input: SetSoldOutInput!) { setSoldOut(input: $input) { error { ...Refusal } } }',
  [RefusalFields],
);

function ProductRow({ product: { id, name, sku, price, soldOut, archived } }: { product: Product }): VNode {
  return (
    <Row title={name} detail={`${sku} · ${money(price)}`}>
      {!archived && (
        <button
          type="button"
          class="switch"
          role="switch"
          aria-label={`${name}: ${t('on sale', 'đang bán')}`}
          aria-checked={!soldOut}
          onClick={() => call(SetSoldOut, { input: { productId: id, soldOut: !soldOut } })}
        >
          {soldOut ? t('Sold out', 'Hết món') : t('On sale', 'Đang bán')}
        </button>
      )}
      {can('MANAGER') && <EditButton name={name} onClick={() => editProduct(id, name)} />}
    </Row>
  );
}

export function Products({ archived }: { archived?: boolean }): VNode {
  return (
    <ProductSearch
      archived={archived}
      action={can('MANAGER') && !archived ? <AddButton onClick={addProduct} /> : undefined}
    >
      {(products) => (
        <section class="card">
          {products.map((product) => (
            <ProductRow key={product.id} product={product} />
          ))}
        </section>
      )}
    </ProductSearch>
  );
}
