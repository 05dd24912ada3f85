import type { VNode } from 'preact';
import { RefusalFields } from '../api/fragments.ts';
import { graphql, type Role } from '../api/graphql.ts';
import { call } from '../state/act.ts';
import { ROLES, refreshSession, type Staff, session } from '../state/session.ts';
import { askForm, Field } from '../ui/form.tsx';
import { roleName } from '../ui/format.ts';
import { t } from '../ui/language.ts';
import { AddButton, Badge, Card, EditButton, Empty, Row } from '../ui/parts.tsx';
import { RoleOptions } from './role-options.tsx';

const SaveStaff = graphql('mutation ($input: SaveStaffInput!) { saveStaff(input: $input) { error { ...Refusal } } }', [
  RefusalFields,
]);

async function edit(person?: Staff): Promise<void> {
  await askForm(
    person?.name ?? t('Add a person', 'Thêm nhân viên'),
    t('Save', 'Lưu'),
    <>
      <Field name="name" label={t('Name', 'Tên')} defaultValue={person?.name} required />
      {/* The first person should be someone who can approve what the others will need. */}
      <RoleOptions roles={ROLES.slice(1)} initial={session().me.store.hasStaff ? person?.role : 'MANAGER'} />
      <Field
        name="pin"
        class="masked"
        label={
          person
            ? t('A new PIN, if it is to change', 'Mã PIN mới, nếu muốn đổi')
            : t('PIN, 4 to 12 digits', 'Mã PIN, 4 đến 12 số')
        }
        inputMode="numeric"
        pattern="\d{4,12}"
        required={!person}
      />
      <Field
        type="checkbox"
        name="active"
        label={t('Works here', 'Đang làm việc')}
        defaultChecked={person?.active ?? true}
      />
    </>,
    (entries) =>
      call(SaveStaff, {
        input: {
          id: person?.id,
          name: entries.text('name'),
          role: entries.text('role') as Role,
          pin: entries.optional('pin'),
          active: entries.checked('active'),
        },
      }),
  );
  await refreshSession();
}

export function StaffList(): VNode {
  const { staff } = session();
  return (
    <Card title={t('Staff', 'Nhân viên')} actions={<AddButton onClick={() => edit()} />}>
      {staff.length === 0 && (
        <Empty icon="person">
          {t(
            'Once there is staff, tills ask for a PIN, and voids and large discounts need a manager.',
            'Khi có nhân viên, máy bán hàng sẽ hỏi mã PIN; huỷ món và giảm giá lớn cần quản lý duyệt.',
          )}
        </Empty>
      )}
      {staff.map((person) => (
        <Row key={person.id} title={person.name} detail={roleName(person.role)}>
          {!person.active && <Badge>{t('Has left', 'Đã nghỉ')}</Badge>}
          <EditButton name={person.name} onClick={() => edit(person)} />
        </Row>
      ))}
    </Card>
  );
}
