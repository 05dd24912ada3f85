import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { RefusalFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { call } from '../state/act.ts';
import { layout, type ModifierGroup, sameName } from '../state/menu.ts';
import { askForm, type Entries, Field, MoneyField, parseMoney } from '../ui/form.tsx';
import { number } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { AddButton, Button, Card, EditButton, Empty, Row } from '../ui/parts.tsx';
import { warn } from '../ui/toasts.tsx';

const SaveModifierGroup = graphql(
  'mutation ($input: SaveModifierGroupInput!) { saveModifierGroup(input: $input) { error { ...Refusal } } }',
  [RefusalFields],
);

type Draft = { name?: string; price?: number };

function OptionRows({ initial }: { initial: Draft[] }): VNode {
  const [rows, setRows] = useState(initial);
  return (
    <>
      {rows.map((row) => (
        <div key={row} class="bar ends">
          <Field name="option" label={t('Option', 'Lựa chọn')} defaultValue={row.name} maxLength={200} required />
          <div class="part">
            <MoneyField name="price" label={t('Extra', 'Giá thêm')} placeholder="0" value={row.price || null} />
          </div>
          <Button
            look="quiet"
            icon="close"
            label={t('Remove', 'Bỏ')}
            disabled={rows.length === 1}
            onClick={() => setRows(rows.filter((other) => other !== row))}
          />
        </div>
      ))}
      <Button icon="plus" onClick={() => setRows([...rows, {}])}>
        {t('Another option', 'Thêm lựa chọn')}
      </Button>
    </>
  );
}

function save(entries: Entries, group?: ModifierGroup): Promise<unknown> | null {
  const name = entries.text('name');
  // The server would replace the other group's options with these.
  if (!group && layout.value.modifierGroups.some((other) => sameName(other.name, name))) {
    warn(t(`There is a group named ${name} already.`, `Đã có tuỳ chọn tên ${name}.`));
    return null;
  }
  const prices = entries.all('price').map(parseMoney);
  const options = entries.all('option').map((option, index) => ({ name: option, price: prices[index] }));
  return call(SaveModifierGroup, {
    input: { id: group?.id, name, min: entries.decimal('min'), max: entries.decimal('max'), options },
  });
}

function edit(group?: ModifierGroup): Promise<unknown> {
  return askForm(
    group?.name ?? t('Add a modifier group', 'Thêm tuỳ chọn'),
    t('Save', 'Lưu'),
    <>
      <Field
        name="name"
        label={t('Name, such as Size', 'Tên, ví dụ Cỡ ly')}
        defaultValue={group?.name}
        maxLength={200}
        required
      />
      <div class="pair">
        <Field
          name="min"
          type="number"
          min={0}
          max={50}
          label={t('Choose at least', 'Chọn ít nhất')}
          defaultValue={String(group?.min ?? 0)}
          required
        />
        <Field
          name="max"
          type="number"
          min={1}
          max={50}
          label={t('Choose at most', 'Chọn tối đa')}
          defaultValue={String(group?.max ?? 1)}
          required
        />
      </div>
      <OptionRows initial={group?.options ?? [{}]} />
    </>,
    (entries) => save(entries, group),
  );
}

export function ModifierGroups(): VNode {
  const groups = layout.value.modifierGroups;
  return (
    <Card title={t('Modifiers', 'Tuỳ chọn')} actions={<AddButton onClick={() => edit()} />}>
      {groups.length === 0 && (
        <Empty icon="cup">
          {t(
            'Sizes, sugar, toppings: add a group, then give it to products.',
            'Cỡ ly, đường, topping: thêm ở đây, rồi gắn vào từng món.',
          )}
        </Empty>
      )}
      {groups.map((group) => (
        <Row
          key={group.id}
          title={group.name}
          detail={group.options.map(({ name, price }) => (price ? `${name} +${number(price)}` : name)).join(' · ')}
        >
          <EditButton name={group.name} onClick={() => edit(group)} />
        </Row>
      ))}
    </Card>
  );
}
