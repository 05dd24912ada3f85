// One cell of a menu file, as a value. Each reader throws a refusal whose field is its column.
import { invalid } from '../model/refusal.ts';
import { fold } from '../model/text.ts';
import { readMoney } from '../platform/sheet-money.ts';
import { LIST_SEPARATOR, type MenuColumn } from './menu-columns.ts';

export function readSku(cell: string): string {
  if (/^\d[.,]\d+E\+\d+$/i.test(cell)) {
    throw invalid(
      ['sku'],
      `Excel has shortened "${cell}". Format the column as text.`,
      `Excel đã rút gọn "${cell}". Hãy định dạng cột là Text.`,
    );
  }
  return cell;
}

/** Text pasted into a cell brings line breaks, tabs and no-break spaces that nobody sees there. */
export function readName(cell: string): string {
  return cell.replace(/[^\S ]+/g, ' ');
}

export function readPrice(cell: string): number {
  if (cell === '') throw invalid(['price'], 'must not be empty.', 'không được để trống.');
  const price = readMoney(cell);
  if (price === undefined)
    throw invalid(
      ['price'],
      `"${cell}" is not whole đồng, such as 25.000.`,
      `"${cell}" không phải số tiền, ví dụ 25.000.`,
    );
  return price;
}

/** Blank leaves the rate as it is. "KCT" is how invoices mark goods that VAT does not apply to. */
export function readVat(cell: string): number | undefined {
  if (cell === '') return undefined;
  if (fold(cell) === 'kct') return 0;
  const [, number, sign] = /^(\d+(?:[.,]\d+)?)\s*(%?)$/.exec(cell) ?? [];
  const percent = Number(number?.replace(',', '.'));
  if (Number.isNaN(percent))
    throw invalid(
      ['vatPercent'],
      `"${cell}" is not a percent, such as 8%.`,
      `"${cell}" không phải thuế suất, ví dụ 8%.`,
    );
  if (!sign && percent > 0 && percent < 1) {
    throw invalid(
      ['vatPercent'],
      `"${cell}" could be a fraction or a percent. Write it with %, such as 8%.`,
      `"${cell}" không rõ nghĩa. Hãy ghi kèm %, ví dụ 8%.`,
    );
  }
  return percent;
}

export function readYesNo(column: MenuColumn, cell: string): boolean {
  const word = fold(cell);
  if (['co', 'c', 'yes', 'y', 'true', 'dung', 'x', '1'].includes(word)) return true;
  if (['khong', 'ko', 'k', 'no', 'n', 'false', 'sai', '0', '-', ''].includes(word)) return false;
  throw invalid([column], `"${cell}" is neither yes nor no.`, `"${cell}" phải là "có" hoặc "không".`);
}

export function readList(cell: string): string[] {
  return cell
    .split(LIST_SEPARATOR.trim())
    .map((entry) => entry.trim())
    .filter(Boolean);
}

/** "2 x CF01", or a bare SKU for one. */
export function readComponent(entry: string): { sku: string; quantity: number } {
  const [, quantity = '1', sku = entry] = /^(\d+(?:[.,]\d+)?)\s*[x×*]\s+(.+)$/i.exec(entry) ?? [];
  return { sku, quantity: Number(quantity.replace(',', '.')) };
}
