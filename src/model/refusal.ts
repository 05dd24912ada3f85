import type { Message } from './text.ts';

export const ERROR_CODES = [
  'NOT_FOUND',
  'INVALID_INPUT',
  'LIMIT_EXCEEDED',
  'IDEMPOTENCY_CONFLICT',
  'BUSY',
  'WRONG_STATE',
  'ORDER_EMPTY',
  'ORDER_CHANGED',
  'TOTAL_CHANGED',
  'OUT_OF_STOCK',
  'HOLD_EXPIRED',
  'PAYMENT_IN_PROGRESS',
  'AMOUNT_TOO_HIGH',
  'METHOD_UNAVAILABLE',
  'APPROVAL_REQUIRED',
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

export type Path = readonly (string | number)[];

export interface Shortage {
  productId: string;
  requested: number;
  available: number;
}

interface Particulars {
  field?: Path;
  shortages?: Shortage[];
  /** The open payment that stands in the way. */
  paymentId?: string;
}

/** A business "no". Whatever throws it has changed nothing. */
export class Refusal extends Error {
  readonly code: ErrorCode;
  readonly text: Message;
  readonly particulars: Particulars;

  constructor(code: ErrorCode, english: string, vietnamese: string, particulars: Particulars = {}) {
    super(english);
    this.code = code;
    this.text = { EN: english, VI: vietnamese };
    this.particulars = particulars;
  }
}

export function invalid(field: Path, english: string, vietnamese: string, code: ErrorCode = 'INVALID_INPUT'): Refusal {
  const name = field.length > 0 ? `${field.join('.')}: ` : '';
  return new Refusal(code, name + english, name + vietnamese, { field });
}

export function found<T>(value: T | null | undefined, ...field: Path): T {
  if (value === null || value === undefined) {
    throw invalid(field, 'this store has nothing with that id.', 'không tìm thấy trong cửa hàng này.', 'NOT_FOUND');
  }
  return value;
}

/** The cause is for an operator. A cashier can only try again. */
export function busy(cause: string): Refusal {
  return new Refusal(
    'BUSY',
    `${cause}. Nothing was done. Send the same request again.`,
    'Hệ thống đang bận, hãy gửi lại.',
  );
}
