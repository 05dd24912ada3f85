import { Refusal } from '../model/refusal.ts';
import type { Actor } from '../model/store.ts';

export function requireApproval({ store, role, by }: Actor, english: string, vietnamese: string): void {
  if (!store.hasStaff || role === 'MANAGER' || by?.approverId) return;
  throw new Refusal('APPROVAL_REQUIRED', `${english} needs a manager's PIN.`, `${vietnamese} cần mã PIN của quản lý.`, {
    field: ['approval'],
  });
}
