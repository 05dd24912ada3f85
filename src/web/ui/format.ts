import type { PaymentMethod, Role } from '../api/graphql.ts';
import { session } from '../state/session.ts';
import { t, type Wording } from './language.ts';

const numbers = new Intl.NumberFormat('vi-VN');

export function number(value: number): string {
  return numbers.format(value);
}

export function money(amount: number): string {
  return `${number(amount)}\u00a0đ`;
}

/** On the store's clock, whatever the device's is set to. */
export function time(instant: string, dateStyle?: 'short'): string {
  const { timeZone } = session().me.store;
  return new Date(instant).toLocaleString(t('en-GB', 'vi-VN'), { timeZone, timeStyle: 'short', dateStyle });
}

export function placeName({ tables }: { tables: { name: string }[] }): string {
  return tables.map(({ name }) => name).join(' + ') || t('Takeaway', 'Mang về');
}

export function orderName(order: { number: number; tables: { name: string }[] }): string {
  return `${placeName(order)} · #${order.number}`;
}

const METHODS: Record<PaymentMethod, Wording> = {
  CASH: ['Cash', 'Tiền mặt'],
  EXTERNAL: ['Other', 'Khác'],
  MOMO: ['MoMo', 'MoMo'],
  PAYOS: ['payOS', 'payOS'],
  VNPAY: ['VNPay', 'VNPay'],
  ZALOPAY: ['ZaloPay', 'ZaloPay'],
};

export function methodName({ method, tender }: { method: PaymentMethod; tender?: string | null }): string {
  return tender ?? t(...METHODS[method]);
}

const ROLES: Record<Role, Wording> = {
  DISPLAY: ['Customer display', 'Màn hình khách'],
  KITCHEN: ['Kitchen', 'Bếp'],
  WAITER: ['Waiter', 'Phục vụ'],
  CASHIER: ['Cashier', 'Thu ngân'],
  MANAGER: ['Manager', 'Quản lý'],
};

export function roleName(role: Role): string {
  return t(...ROLES[role]);
}
