import type { Payment } from './payment.ts';
import { Refusal } from './refusal.ts';
import type { HoldStatus, OrderStatus } from './states.ts';
import type { Day, Instant } from './time.ts';

export type Discount = { amount: number } | { rate: number };

export interface Modifier {
  id: string;
  name: string;
  price: number;
}

export interface Component {
  productId: string;
  name: string;
  /** In one combo. */
  quantity: number;
}

/** Everything from the menu is copied when the line is added, so later menu changes leave it alone. */
export interface Line {
  id: string;
  /** Null on a CUSTOM line. */
  productId: string | null;
  name: string;
  note: string | null;
  quantity: number;
  byWeight: boolean;
  /** Modifiers included. */
  unitPrice: number;
  vatRate: number;
  modifiers: Modifier[];
  components: Component[];
  station: string | null;
  discount: Discount | null;
  /** After the line's own discount. */
  total: number;
  /** Its part of the order's total: after every discount, with service charge and VAT. */
  due: number;
  /** How much of it the kitchen has. That much has already left the stock. */
  sent: number;
  refunded: number;
}

export interface VatLine {
  rate: number;
  net: number;
  vat: number;
  /** How much of `net + vat` has been taken back by refunds. */
  refunded: number;
}

export interface Buyer {
  name: string;
  address: string | null;
  taxCode: string | null;
  email: string | null;
}

export interface TicketItem {
  kind: 'NEW' | 'VOID' | 'NOTE';
  station: string | null;
  name: string;
  quantity: number;
  note: string | null;
  /** Modifiers, and the parts of a combo. */
  details: string[];
  reason: string | null;
}

export interface Totals {
  lines: Line[];
  subtotal: number;
  orderDiscount: number;
  discountTotal: number;
  serviceCharge: number;
  vat: VatLine[];
  total: number;
}

/** Never changed in place: a command returns a new one. */
export interface Order extends Totals {
  id: string;
  storeId: string;
  number: number;
  version: number;
  status: OrderStatus;
  tableIds: string[];
  note: string | null;
  buyer: Buyer | null;
  discount: Discount | null;
  pricesIncludeVat: boolean;
  serviceRate: number;
  writtenOff: number;
  holdStatus: HoldStatus | null;
  holdExpiresAt: Instant | null;
  /** Whether it was the clock that released the latest hold. */
  holdLapsed: boolean;
  /** Quantity by product id, so that a release returns exactly what was taken. */
  heldStock: Record<string, number>;
  /** Voids and new notes on sent dishes, waiting for the next send. */
  kitchenNotices: TicketItem[];
  ticketIds: string[];
  mergedIntoId: string | null;
  createdAt: Instant;
  openedDay: Day;
  closedAt: Instant | null;
  closedDay: Day | null;
  payments: Payment[];
}

const STATUS_IN_VIETNAMESE: Record<OrderStatus, string> = {
  DRAFT: 'chưa chốt',
  PROCESSING: 'đang thanh toán',
  COMPLETED: 'đã hoàn tất',
  CANCELLED: 'đã huỷ',
  MERGED: 'đã gộp vào đơn khác',
};

export function requireStatus(order: Order, ...allowed: OrderStatus[]): Order {
  if (allowed.includes(order.status)) return order;
  throw new Refusal(
    'WRONG_STATE',
    `Order ${order.number} is ${order.status}, and this needs it ${allowed.join(' or ')}.`,
    `Không thực hiện được: đơn ${order.number} ${STATUS_IN_VIETNAMESE[order.status]}.`,
  );
}

export function requireVersion(order: Order, expected: number | null | undefined): Order {
  if (expected == null || expected === order.version) return order;
  throw new Refusal(
    'ORDER_CHANGED',
    `The order is now at version ${order.version}, not ${expected}.`,
    'Đơn vừa được sửa trên thiết bị khác, hãy xem lại.',
    { field: ['expectedVersion'] },
  );
}
