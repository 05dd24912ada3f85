import { fold } from '../model/text.ts';
import { readMoney, readSheet, SheetError } from '../platform/sheet.ts';

const ROWS_MAX = 2_000_000;

/** The headers of a statement's columns, where they are not the usual ones. */
export interface StatementColumns {
  refColumn?: string;
  amountColumn?: string;
  feeColumn?: string;
  statusColumn?: string;
  /** Statuses that mean the money was taken. */
  paidStatus?: string[];
}

export interface Statement {
  /** By reference, in upper case. Several rows with one reference are several transfers, and are summed. */
  lines: Map<string, { amount: number; fee: number | null }>;
  /** Rows that are not payments: refunds, which are negative, and failures. */
  skipped: number;
}

const USUAL = {
  ref: [
    'Reference',
    'Mã đơn hàng',
    'txnRef',
    'Ref',
    'Order id',
    'Order code',
    'app_trans_id',
    'vnp_TxnRef',
    'Mã tham chiếu',
    'Mã đơn',
  ],
  amount: ['Amount', 'Số tiền', 'Số tiền giao dịch', 'Số tiền thanh toán'],
  fee: ['Fee', 'Phí', 'Fees', 'Phí giao dịch'],
  status: ['Status', 'Trạng thái'],
};
const PAID = [
  'thanh cong',
  'giao dich thanh cong',
  'da thanh toan',
  'success',
  'successful',
  'succeeded',
  'paid',
  'completed',
];
const UNPAID = [
  'that bai',
  'khong thanh cong',
  'huy',
  'da huy',
  'het han',
  'failed',
  'cancelled',
  'canceled',
  'expired',
];

export function readStatement(csv: string, options: StatementColumns): Statement {
  const { refColumn, amountColumn, feeColumn, statusColumn, paidStatus } = options;
  const named = { ref: refColumn, amount: amountColumn, fee: feeColumn, status: statusColumn };
  const columns = Object.keys(USUAL) as (keyof typeof USUAL)[];
  const names = { ...USUAL };
  for (const column of columns) {
    const name = named[column];
    names[column] = name
      ? [name]
      : USUAL[column].filter((usual) => !Object.values(named).some((other) => other && fold(other) === fold(usual)));
  }
  const sheet = readSheet(
    csv,
    names,
    ['ref', 'amount', ...columns.filter((column) => (column === 'fee' || column === 'status') && named[column])],
    ROWS_MAX,
  );
  const [misshapen] = sheet.problems;
  if (misshapen) throw new SheetError(misshapen.text.EN, misshapen.text.VI, misshapen.row);

  const statement: Statement = { lines: new Map(), skipped: 0 };
  for (const { row, cells } of sheet.rows) {
    const fault = (column: keyof typeof USUAL, english: string, vietnamese: string): SheetError =>
      new SheetError(
        `${sheet.headers[column]}: "${cells[column]}" ${english}`,
        `${sheet.headers[column]}: "${cells[column]}" ${vietnamese}`,
        row,
      );
    const moneyIn = (column: 'amount' | 'fee'): number => {
      const amount = readMoney(cells[column] ?? '');
      if (amount === undefined || !Number.isSafeInteger(amount))
        throw fault(column, 'is not whole đồng.', 'không phải số tiền.');
      return amount;
    };
    const ref = (cells.ref ?? '').toUpperCase();
    const isFooter = row === sheet.rows.at(-1)?.row && ref === '';
    if (isFooter || /^(tong( cong)?|cong|(grand )?total):?$/.test(fold(ref))) continue;
    if (!/^[!-~]{1,100}$/.test(ref) || /^\d[.,]\d+E\+\d+$/.test(ref)) {
      throw fault(
        'ref',
        'is not a reference. If Excel shortened it, use the file as it was downloaded.',
        'không phải mã giao dịch.',
      );
    }

    const status = cells.status === undefined ? undefined : fold(cells.status);
    const isPaid = status === undefined || (paidStatus?.map(fold) ?? PAID).includes(status);
    if (!isPaid && !paidStatus && !UNPAID.includes(status)) {
      throw fault(
        'status',
        'may or may not mean paid. Name those that do with --paid-status.',
        'không rõ là đã trả hay chưa.',
      );
    }
    if (!isPaid || moneyIn('amount') <= 0) {
      statement.skipped++;
      continue;
    }
    const earlier = statement.lines.get(ref);
    // Some statements show a fee as a deduction.
    const fee = cells.fee ? Math.abs(moneyIn('fee')) + (earlier?.fee ?? 0) : (earlier?.fee ?? null);
    statement.lines.set(ref, { amount: moneyIn('amount') + (earlier?.amount ?? 0), fee });
  }
  return statement;
}
