// Money in a spreadsheet.
import { fold } from '../model/text.ts';

/** Whole đồng as people write them: 25000, 25.000, 25,000 đ, 25k, 25.000,00. Undefined for anything else. */
export function readMoney(cell: string): number | undefined {
  const bare = fold(cell)
    .replace(/(?<!\d)(?:vnd|dong|[d₫])|(?:vnd|dong|[d₫])(?!\d)/g, '')
    .replace(/^\((.*)\)$/, '-$1')
    .replace('−', '-')
    .replace(/^([-+]) /, '$1')
    .trim();
  const match = /^([-+]?)(\d+|[1-9]\d{0,2}([.,' ’])\d{3}(?:\3\d{3})*)(?:[.,]0{1,2})? ?(k?)$/.exec(bare);
  if (!match) return undefined;
  const [, sign, digits = '', , thousands] = match;
  return Number(sign + digits.replace(/\D/g, '')) * (thousands ? 1000 : 1);
}

const PLAIN_WORDS = new Set('vnd dong d ₫ ban le bat buoc required da bao gom vat thue incl including tax'.split(' '));

/** "Giá (VNĐ)" and "Giá (đã gồm VAT)" are the price in đồng. "Giá (nghìn đồng)" and "Giá (vốn)" are not. */
export function isPlainMoney(header: string): boolean {
  const remarks = fold(header).match(/\(.*?\)/g) ?? [];
  return (remarks.join().match(/[\p{L}\d₫%$]+/gu) ?? []).every((word) => PLAIN_WORDS.has(word));
}

/** Whether two cells could be one amount, such as 25,000, cut at its comma. */
export function isCutInTwo(cell = '', next = ''): boolean {
  return /^[1-9]\d{0,2}$/.test(cell) && /^\d{3}(?!\d)/.test(next) && readMoney(`${cell},${next}`) !== undefined;
}
