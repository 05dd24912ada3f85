import type { VNode } from 'preact';
import { RefusalFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { ProductSearch } from '../cashier/product-search.tsx';
import { call } from '../state/act.ts';
import { can } from '../state/session.ts';
import { money } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Row } from '../ui/parts.tsx';
import { MenuFileButtons } from './menu-file.tsx';

const SetSoldOut = graphql(
  'mutation ($input: SetSoldOutInput!) { setSoldOut(input: $input) { error { ...Refusal } } }',
  [RefusalFields],
);

export function MenuScreen(): VNode {
  return (
    <div class="page narrow">
      <header class="bar">
        <h1>{t('Menu', 'Thực đơn')}</h1>
        {can('MANAGER') && <MenuFileButtons />}
      </header>
      <ProductSearch>
        {(products) => (
          <section class="card">
            {products.map(({ id, name, sku, price, soldOut }) => (
              <Row key={id} title={name} detail={`${sku} · ${money(price)}`}>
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
              </Row>
            ))}
          </section>
        )}
      </ProductSearch>
    </div>
  );
}
