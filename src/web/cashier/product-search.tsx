import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { findProducts, layout, type Product } from '../state/menu.ts';
import { t } from '../ui/language.ts';
import { Choice, Empty } from '../ui/parts.tsx';
import { SearchBox } from '../ui/search-box.tsx';

/** A cheap tablet draws this many at once without a pause. Search reaches the rest. */
const SHOWN_MAX = 200;

interface Props {
  action?: VNode;
  archived?: boolean;
  /** Enter on an exact SKU or an only match, which is what a barcode scanner types. */
  onEnter?(product: Product): void;
  children(products: Product[]): VNode;
}

export function ProductSearch({ action, archived, onEnter, children }: Props): VNode {
  const [search, setSearch] = useState('');
  const [categoryId, setCategoryId] = useState<string>();
  const found = findProducts(search, search ? undefined : categoryId, archived);

  function enter(field: HTMLInputElement): void {
    const typed = field.value;
    const matches = findProducts(typed);
    const exact = matches.find(({ sku }) => sku.toLowerCase() === typed.trim().toLowerCase());
    const product = exact ?? (matches.length === 1 ? matches[0] : undefined);
    // Selected, so that the next scan replaces an unknown code and is not added to its end.
    field.select();
    if (!product || !onEnter) return;
    onEnter(product);
    setSearch('');
  }
  return (
    <>
      <div class="search">
        <SearchBox
          value={search}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
          onKeyDown={({ key, isComposing, currentTarget }) => key === 'Enter' && !isComposing && enter(currentTarget)}
        />
        {action}
      </div>
      <Choice
        options={[
          [undefined, t('All', 'Tất cả')],
          ...layout.value.categories.map(({ id, name }) => [id, name] as const),
        ]}
        value={search ? undefined : categoryId}
        onChange={(id) => {
          setSearch('');
          setCategoryId(id);
        }}
      />
      {found.length > 0 ? (
        children(found.slice(0, SHOWN_MAX))
      ) : (
        <Empty icon="cup">{t('Nothing found', 'Không có món nào')}</Empty>
      )}
      {found.length > SHOWN_MAX && <small>{t('Search to see the rest.', 'Hãy tìm kiếm để thấy các món khác.')}</small>}
    </>
  );
}
