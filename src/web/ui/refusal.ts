import type { Refusal } from '../api/fragments.ts';
import { number } from './format.ts';
import { say, t, type Wording } from './language.ts';

/** The fields that a person types, by their names in the API. */
const FIELDS: Record<string, Wording> = {
  address: ['Address', 'Địa chỉ'],
  amount: ['Amount', 'Số tiền'],
  change: ['Quantity', 'Số lượng'],
  code: ['Code', 'Mã ghép'],
  counted: ['Count', 'Số đếm được'],
  email: ['Email', 'Email'],
  max: ['At most', 'Tối đa'],
  min: ['At least', 'Tối thiểu'],
  name: ['Name', 'Tên'],
  note: ['Note', 'Ghi chú'],
  paymentCode: ['Wallet code', 'Mã ví'],
  percent: ['Percent', 'Phần trăm'],
  pin: ['PIN', 'Mã PIN'],
  price: ['Price', 'Giá'],
  quantity: ['Quantity', 'Số lượng'],
  reason: ['Reason', 'Lý do'],
  sku: ['SKU', 'Mã món'],
  taxCode: ['Tax code', 'Mã số thuế'],
  tendered: ['Cash given', 'Tiền khách đưa'],
  tenders: ['Tenders', 'Hình thức thu'],
  unitPrice: ['Price', 'Giá'],
  vatPercent: ['VAT', 'Thuế'],
};

/** A message begins with the path of the field at fault, which means nothing to a cashier. */
export function inWords(refusal: Refusal): string {
  const path = `${refusal.field?.join('.')}: `;
  const label = FIELDS[refusal.field?.at(-1) ?? ''];
  const text = say(refusal).replace(path, label ? `${t(...label)}: ` : '');
  // A product that is switched off is already named.
  const short = refusal.field ? [] : refusal.shortages;
  const left = short.map(({ product, available }) => `${product.name}: ${t('only', 'chỉ còn')} ${number(available)}.`);
  return [text.charAt(0).toUpperCase() + text.slice(1), ...left].join(' ');
}
