import type { VNode } from 'preact';
import type { Role } from '../api/graphql.ts';
import { Options } from '../ui/form.tsx';
import { roleName } from '../ui/format.ts';
import { t } from '../ui/language.ts';

export function RoleOptions({ roles, initial = 'CASHIER' }: { roles: readonly Role[]; initial?: Role }): VNode {
  const options = roles.map((role) => [role, roleName(role)] as const);
  return <Options name="role" label={t('Role', 'Vai trò')} options={options} initial={initial} />;
}
