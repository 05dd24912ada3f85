import { MONEY_MAX } from '../model/money.ts';
import { fold } from '../model/text.ts';
import { readSheet, SheetError } from '../platform/sheet.ts';
import { readMoney } from '../platform/sheet-money.ts';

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
  /** Rows that are not payments: refunds and failures. */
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
  type: ['Transaction type', 'Loại giao dịch', 'Loại GD'],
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

const TOTAL = /^(tong|cong|(grand |sub)?total)\b/;
const REFUND = /hoan (tien|tra)|^hoan$|refund/;

export function readStatement(csv: string, options: StatementColumns): Statement {
  const { refColumn, amountColumn, feeColumn, statusColumn, paidStatus } = options;
  const named = { ref: refColumn, amount: amountColumn, fee: feeColumn, status: statusColumn, type: undefined };
  const columns = Object.keys(USUAL) as (keyof typeof USUAL)[];
  const names = { ...USUAL };
  for (const column of columns) {
    const name = named[column];
    names[column] = name
      ? [name]
      : USUAL[column].filter((usual) => !Object.values(named).some((other) => other && fold(other) === fold(usual)));
  }
  const sheet = readSheet(csv, {
    names,
    required: columns.filter((column) => column === 'ref' || column === 'amount' || named[column]),
    money: 'amount',
    rowsMax: ROWS_MAX,
  });
  const [misshapen] = sheet.problems;
  if (misshapen) throw new SheetError(misshapen.text.EN, misshapen.text.VI, misshapen.row);

  const statement: Statement = { lines: new Map(), skipped: 0 };
  const sums = { all: 0, paid: 0 };
  for (const { row, cells } of sheet.rows) {
    const fault = (column: keyof typeof USUAL, english: string, vietnamese: string): SheetError =>
      new SheetError(
        `${sheet.headers[column]}: "${cells[column]}" ${english}`,
        `${sheet.headers[column]}: "${cells[column]}" ${vietnamese}`,
        row,
      );
    // Exports write a long number as ="123" or '123, so that Excel leaves it whole.
    const ref = (cells.ref ?? '').replace(/^="(.*)"$|^'/, '$1').toUpperCase();
    const isReference = /^[!-~]{1,100}$/.test(ref) && !/^\d[.,]\d+E\+\d+$/.test(ref);
    const amount = readMoney(cells.amount ?? '');
    const isCaption = !isReference && !/\d/.test(cells.amount ?? '');
    const isTotal =
      TOTAL.test(fold(ref)) || (ref === '' && !cells.status && (amount === sums.all || amount === sums.paid));
    if (isCaption || isTotal) continue;
    sums.all += amount ?? 0;

    if (REFUND.test(fold(cells.type ?? ''))) {
      statement.skipped++;
      continue;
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
    if (!isPaid || (amount !== undefined && amount <= 0)) {
      statement.skipped++;
      continue;
    }
    if (!isReference) {
      throw fault(
        'ref',
        'is not a reference. If Excel shortened it, use the file as it was downloaded.',
        'không phải mã giao dịch.',
      );
    }
    if (amount === undefined || amount > MONEY_MAX) throw fault('amount', 'is not whole đồng.', 'không phải số tiền.');
    const fee = readFee(cells.fee);
    // This also catches 349.822, a fee with decimals, which reads as thousands.
    if (fee === undefined || (fee ?? 0) > amount)
      throw fault('fee', 'is not whole đồng, or is more than the amount.', 'không phải số tiền phí.');

    sums.paid += amount;
    const earlier = statement.lines.get(ref) ?? { amount: 0, fee: null };
    statement.lines.set(ref, {
      amount: earlier.amount + amount,
      fee: fee === null ? earlier.fee : fee + (earlier.fee ?? 0),
    });
  }
  return statement;
}

/** Null where there is none to compare. Some statements show a fee as a deduction, and zero as a dash. */
function readFee(cell: string | undefined): number | null | undefined {
  if (!cell) return null;
  const fee = cell === '-' ? 0 : readMoney(cell);
  return fee && Math.abs(fee);
}
