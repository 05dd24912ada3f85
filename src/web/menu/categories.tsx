import type { VNode } from 'preact';
import { RefusalFields } from '../api/fragments.ts';
import { graphql } from '../api/graphql.ts';
import { call } from '../state/act.ts';
import { type Category, layout } from '../state/menu.ts';
import { askForm, Field } from '../ui/form.tsx';
import { t } from '../ui/language.ts';
import { AddButton, Card, EditButton, Row } from '../ui/parts.tsx';

const SaveCategory = graphql(
  'mutation ($input: SaveCategoryInput!) { saveCategory(input: $input) { error { ...Refusal } } }',
  [RefusalFields],
);
const DeleteCategory = graphql(
  'mutation ($id: ID!) { deleteCategory(input: { categoryId: $id }) { error { ...Refusal } } }',
  [RefusalFields],
);

function edit(category?: Category): Promise<unknown> {
  return askForm(
    category?.name ?? t('Add a category', 'Thêm nhóm món'),
    t('Save', 'Lưu'),
    <>
      <Field name="name" label={t('Name', 'Tên nhóm')} defaultValue={category?.name} maxLength={200} required />
      {category && (
        <Field
          type="checkbox"
          name="delete"
          label={t('Delete it, and keep its products', 'Xoá nhóm, giữ lại các món')}
        />
      )}
    </>,
    (entries) =>
      category && entries.checked('delete')
        ? call(DeleteCategory, { id: category.id })
        : call(SaveCategory, { input: { id: category?.id, name: entries.text('name') } }),
  );
}

export function Categories(): VNode {
  return (
    <Card title={t('Categories', 'Nhóm món')} actions={<AddButton onClick={() => edit()} />}>
      {layout.value.categories.map((category) => (
        <Row key={category.id} title={category.name}>
          <EditButton name={category.name} onClick={() => edit(category)} />
        </Row>
      ))}
    </Card>
  );
}
