import type { VariablesOf } from 'gql.tada';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { AddItem } from '../api/order-mutations.ts';
import { act } from '../state/act.ts';
import { layout, type ModifierGroup, type Product } from '../state/menu.ts';
import { ask } from '../ui/dialogs.tsx';
import { askForm, DecimalField, Field, Form, MoneyField } from '../ui/form.tsx';
import { money, number } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { Badge, Button, Chip, Stepper } from '../ui/parts.tsx';
import { ProductSearch } from './product-search.tsx';

type Line = Omit<VariablesOf<typeof AddItem>['input'], 'idempotencyKey' | 'orderId'>;
type Option = ModifierGroup['options'][number];

/** Hues for the categories, in their order. */
const HUES = [24, 140, 45, 205, 335, 265];

function GroupPicker(props: { group: ModifierGroup; chosen: Option[]; onChange(chosen: Option[]): void }): VNode {
  const { group, chosen, onChange } = props;
  const { min, max } = group;
  /** Each tap adds a helping while the group has room, and after that takes the option off. */
  function tap(option: Option): void {
    if (chosen.length < max) onChange([...chosen, option]);
    else onChange(chosen.includes(option) ? chosen.filter((other) => other !== option) : [option]);
  }
  return (
    <fieldset class="chips wrap">
      <legend>
        {group.name}
        {min > 0 && t(` · at least ${min}`, ` · chọn ít nhất ${min}`)}
        {max > 1 && t(` · up to ${max}`, ` · tối đa ${max}`)}
      </legend>
      {group.options.map((option) => {
        const helpings = chosen.filter((other) => other === option).length;
        const full = max > 1 && chosen.length >= max;
        return (
          <Chip key={option.id} pressed={helpings > 0} disabled={full && helpings === 0} onClick={() => tap(option)}>
            {helpings > 1 && `${helpings} × `}
            {option.name}
            {option.price > 0 && ` +${number(option.price)}`}
          </Chip>
        );
      })}
      {max > 1 && chosen.length > 0 && (
        <Button look="quiet" icon="close" label={t('Clear', 'Bỏ chọn')} onClick={() => onChange([])} />
      )}
    </fieldset>
  );
}

function ProductForm({ product, onAdd }: { product: Product; onAdd(line: Line): void }): VNode {
  const [groups] = useState(() =>
    product.modifierGroups.flatMap(({ id }) => layout.value.modifierGroups.filter((group) => group.id === id)),
  );
  const [chosen, setChosen] = useState<Record<string, Option[]>>({});
  const [count, setCount] = useState(1);
  const options = Object.values(chosen).flat();
  const price = options.reduce((sum, option) => sum + option.price, product.price);
  return (
    <Form
      action={t('Add', 'Thêm') + (product.soldByWeight ? '' : ` · ${money(price * count)}`)}
      disabled={groups.some(({ id, min }) => (chosen[id]?.length ?? 0) < min)}
      onSubmit={(entries) =>
        onAdd({
          productId: product.id,
          quantity: product.soldByWeight ? entries.decimal('weight') : count,
          modifierIds: options.map(({ id }) => id),
          note: entries.optional('note'),
        })
      }
    >
      {product.soldByWeight && (
        <DecimalField
          name="weight"
          label={`${t('Weight', 'Khối lượng')} × ${money(price)}`}
          placeholder="0,25"
          required
          autofocus
        />
      )}
      {groups.map((group) => (
        <GroupPicker
          key={group.id}
          group={group}
          chosen={chosen[group.id] ?? []}
          onChange={(picked) => setChosen({ ...chosen, [group.id]: picked })}
        />
      ))}
      <div class="bar ends">
        <Field name="note" label={t('Note', 'Ghi chú')} maxLength={500} />
        {!product.soldByWeight && <Stepper onStep={(change) => setCount(Math.max(1, count + change))}>{count}</Stepper>}
      </div>
    </Form>
  );
}

function askCustomItem(): Promise<Line | undefined> {
  return askForm(
    t('Custom item', 'Món ngoài thực đơn'),
    t('Add', 'Thêm'),
    <>
      <Field name="name" label={t('Name', 'Tên món')} required autofocus />
      <MoneyField name="price" label={t('Unit price', 'Đơn giá')} required />
      <DecimalField name="quantity" label={t('Quantity', 'Số lượng')} defaultValue="1" required />
    </>,
    (entries) => ({
      custom: { name: entries.text('name'), unitPrice: entries.money('price') },
      quantity: entries.decimal('quantity'),
    }),
  );
}

function hueOf({ category }: Product): number | undefined {
  return HUES[layout.value.categories.findIndex(({ id }) => id === category?.id) % HUES.length];
}

export function MenuPicker({ orderId }: { orderId: string }): VNode {
  // Nothing waits for the answer, so the cashier can keep tapping on a slow network.
  function add(line: Line | undefined, name = line?.custom?.name): void {
    if (line) act(AddItem, { orderId, ...line }, `${number(line.quantity)} × ${name}`);
  }
  async function pick(product: Product): Promise<void> {
    const { id, name, soldByWeight, modifierGroups } = product;
    if (!soldByWeight && modifierGroups.length === 0) return add({ productId: id, quantity: 1 }, name);
    add(await ask<Line>(name, (done) => <ProductForm product={product} onAdd={done} />), name);
  }
  return (
    <ProductSearch
      onEnter={pick}
      action={
        <Button icon="plus" onClick={() => askCustomItem().then(add)}>
          {t('Custom', 'Món khác')}
        </Button>
      }
    >
      {(products) => (
        <div class="tiles">
          {products.map((product) => (
            <button
              key={product.id}
              type="button"
              class="tile product"
              style={{ '--hue': hueOf(product) }}
              disabled={product.soldOut}
              onClick={() => pick(product)}
            >
              <strong>{product.name}</strong>
              {product.soldOut && <Badge tone="bad">{t('Sold out', 'Hết món')}</Badge>}
              <b>{money(product.price)}</b>
            </button>
          ))}
        </div>
      )}
    </ProductSearch>
  );
}
