import type { Calendar } from './time.ts';

/** Each role can do all that the ones after it can. */
export const ROLES = ['MANAGER', 'CASHIER', 'WAITER', 'KITCHEN', 'DISPLAY'] as const;
export type Role = (typeof ROLES)[number];

export function covers(role: Role, needed: Role): boolean {
  return ROLES.indexOf(role) <= ROLES.indexOf(needed);
}

export interface Store extends Calendar {
  id: string;
  name: string;
  sandbox: boolean;
  defaultVatRate: number;
  pricesIncludeVat: boolean;
  serviceRate: number;
  cashRounding: number;
  discountApprovalRate: number;
  tenders: string[];
  address: string | null;
  phone: string | null;
  taxCode: string | null;
  receiptFooter: string | null;
  /** Without staff there are no PINs, so device roles alone decide. */
  hasStaff: boolean;
}

/** Who did something, with the names that they had then. */
export interface Who {
  deviceId: string;
  device: string;
  staffId?: string;
  staff?: string;
  approverId?: string;
  approver?: string;
}

export interface Actor {
  store: Store;
  role: Role;
  /** Null for a provider, a worker or the command line. */
  by: Who | null;
}
