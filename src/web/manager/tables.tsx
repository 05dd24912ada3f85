import type { VNode } from 'preact';
import { RefusalFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { call } from '../state/act.ts';
import { layout, type Table } from '../state/menu.ts';
import { askForm, Field } from '../ui/form.tsx';
import { t } from '../ui/language.ts';
import { AddButton, Card } from '../ui/parts.tsx';

const SaveTable = graphql('mutation ($input: SaveTableInput!) { saveTable(input: $input) { error { ...Refusal } } }', [
  RefusalFields,
]);

function edit(table?: Table): Promise<unknown> {
  const { area } = table ?? layout.value.tables.at(-1) ?? {};
  return askForm(
    table?.name ?? t('Add a table', 'Thêm bàn'),
    t('Save', 'Lưu'),
    <>
      <Field name="name" label={t('Name', 'Tên bàn')} defaultValue={table?.name} required />
      <Field name="area" label={t('Area', 'Khu vực')} defaultValue={area ?? ''} />
      {table && <Field type="checkbox" name="archived" label={t('No longer in use', 'Không dùng nữa')} />}
    </>,
    (entries) =>
      call(SaveTable, {
        input: {
          id: table?.id,
          name: entries.text('name'),
          area: entries.optional('area'),
          archived: entries.checked('archived'),
        },
      }),
  );
}

export function Tables(): VNode {
  return (
    <Card title={t('Tables', 'Bàn')} actions={<AddButton onClick={() => edit()} />}>
      <div class="tiles">
        {layout.value.tables.map((table) => (
          <button key={table.id} type="button" class="tile" onClick={() => edit(table)}>
            <strong>{table.name}</strong>
            <small>{table.area}</small>
          </button>
        ))}
      </div>
    </Card>
  );
}
