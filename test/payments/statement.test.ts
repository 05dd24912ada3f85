import { expect, test } from 'vitest';
import { readStatement } from '../../src/payments/statement.ts';

const HEADER = 'Mã đơn hàng;Số tiền;Phí;Trạng thái';
const read = (rows, header = HEADER) => readStatement(`${header}\n${rows}`, {});
const PAID = 'A1;250.000;2.750;Thành công';

test.each([
  ['a row of units', `;(VNĐ);(VNĐ);\n${PAID}`, 0],
  ['a total and a signature', `${PAID}\nTổng cộng;250.000;2.750;\nNgười lập bảng;;;`, 0],
  ['totals with longer labels', `${PAID}\nTổng tiền;250.000;;\nTổng cộng: 1 giao dịch;250.000;2.750;`, 0],
  ['a total with no label', `${PAID}\nA2;10.000;;Thất bại\n;260.000;2.750;\nNgười lập bảng;;;`, 1],
  ['a refund, and a failure with no reference', `${PAID}\nA1;-50.000;0;Thành công\n;10.000;;Đã huỷ`, 2],
  ['two transfers, with fees as a deduction and a dash', 'a1;200.000;(2.750);Paid\nA1;50.000;-;Paid', 0],
  ['references kept as text for Excel', `="A1";200.000;2.750;Paid\n'A1;50.000;;Paid`, 0],
])('a statement with %s is read', (_, rows, skipped) => {
  expect(read(rows)).toEqual({ lines: new Map([['A1', { amount: 250_000, fee: 2750 }]]), skipped });
});

test.each([
  ['1,23457E+15;70.000;770;Thành công', 'Row 3: Mã đơn hàng: "1,23457E+15" is not a reference'],
  [';70.000;770;Thành công', 'Row 3: Mã đơn hàng: "" is not a reference'],
  ['A2;;770;Thành công', 'Row 3: Số tiền: "" is not whole đồng'],
  ['A2;31.802;349.822;Thành công', 'Row 3: Phí: "349.822"'],
  ['A2;70.000;770;Đang xử lý', '--paid-status'],
])('the last row %s is refused, with its cause', (row, message) => {
  expect(() => read(`${PAID}\n${row}`)).toThrow(message);
});

test('without a status column, a payment with no reference is not mistaken for the total', () => {
  expect(() => read('A1;250.000\n;70.000', 'Reference;Amount')).toThrow('Row 3: Reference');
});

test('a refund with a positive amount is told by its type', () => {
  const rows = `${PAID};Thanh toán\nA1;30.000;0;Thành công;Hoàn tiền`;
  expect(read(rows, `${HEADER};Loại giao dịch`)).toEqual({ ...read(PAID), skipped: 1 });
});

test('amounts in another unit are refused', () => {
  expect(() => read('A1;250', 'Mã đơn hàng;Số tiền (nghìn đồng)')).toThrow('another unit');
});
