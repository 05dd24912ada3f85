import { formatMoney, formatQuantity, sum } from '../model/money.ts';
import type { Order } from '../model/order.ts';
import { balance, owedOn, type Payment, refundedOn } from '../model/payment.ts';
import { gross } from '../model/pricing.ts';
import type { Store } from '../model/store.ts';
import type { Locale } from '../model/text.ts';
import { type Html, html } from '../platform/html.ts';

export interface Receipt {
  kind: 'RECEIPT' | 'PRE_BILL';
  store: Store;
  order: Order;
  tables: string[];
  /** When the sale was made, or when the pre-bill was asked for. */
  at: string;
  payments: Payment[];
  change: number;
}

function handedBack(payment: Payment): number {
  return refundedOn(payment) + sum(payment.refunds, ({ rounding }) => rounding);
}

export function changeOn({ tendered, amount, rounding }: Payment): number | null {
  return tendered === null ? null : tendered - amount - rounding;
}

/** Null for an order that was cancelled or merged away. */
export function receiptOf(store: Store, order: Order, tables: string[], now: string): Receipt | null {
  if (order.status === 'CANCELLED' || order.status === 'MERGED') return null;
  const payments = order.payments.filter(({ status }) => status === 'PAID');
  const kind = order.status === 'COMPLETED' ? 'RECEIPT' : 'PRE_BILL';
  return {
    kind,
    store,
    order,
    tables,
    at: order.closedAt ?? now,
    payments,
    change: sum(payments, (p) => changeOn(p) ?? 0),
  };
}

const STYLE = html`<style>
  @page { margin: 0 }
  body { box-sizing: border-box; width: 80mm; margin: 0 auto; padding: 4mm; font: 13px/1.35 system-ui, sans-serif;
    color: #000; background: #fff; overflow-wrap: anywhere }
  h1, h2, p { margin: 2px 0; text-align: center; white-space: pre-line } h1 { font-size: 17px } h2 { font-size: 15px; margin-top: 8px }
  table { width: 100%; border-collapse: collapse; border-top: 1px dashed; margin: 6px 0 } td { padding: 2px 0; vertical-align: top }
  td + td { text-align: right; white-space: nowrap; padding-left: 8px } small { display: block } .total { font-size: 16px; font-weight: bold }
</style>`;

/** A page for an 80 mm roll. */
export function receiptHtml({ kind, store, order, tables, at, payments, change }: Receipt, locale: Locale): string {
  const t = (english: string, vietnamese: string): string => (locale === 'VI' ? vietnamese : english);
  const row = (label: string | Html, amount: number): Html =>
    html`<tr><td>${label}</td><td>${formatMoney(amount)}</td></tr>`;
  const ifAny = (label: string, amount: number): Html | false => amount !== 0 && row(label, amount);
  const line = (text: string | null | undefined, label = ''): Html | false => !!text && html`<p>${label}${text}</p>`;
  const title = kind === 'RECEIPT' ? t('RECEIPT', 'PHIẾU THANH TOÁN') : t('PRE-BILL', 'PHIẾU TẠM TÍNH');
  const time = new Date(at).toLocaleString(t('en-GB', 'vi-VN'), {
    timeZone: store.timeZone,
    year: 'numeric',
    month: '2-digit',
    day: '2-digit',
    hour: '2-digit',
    minute: '2-digit',
  });
  // A bare "5" beside the order's number would not say what it is.
  const seats = tables.map((name) => (/^\p{L}{2}/u.test(name) ? name : `${t('Table', 'Bàn')} ${name}`));
  const taxCode = t('Tax code: ', 'MST: ');

  const items = order.lines.map((item) => {
    const details = [
      ...item.components.map(({ name }) => name),
      ...item.modifiers.map(({ name }) => name),
      item.note ?? [],
    ].flat();
    const discount = gross(item) - item.total;
    return row(
      html`${item.name}${details.length > 0 && html`<small>${details.join(', ')}</small>`}
        <small>${formatQuantity(item.quantity)} × ${formatMoney(item.unitPrice)}${discount > 0 && ` (−${formatMoney(discount)})`}</small>`,
      gross(item),
    );
  });
  const vat = order.vat
    .filter(({ rate }) => rate > 0)
    .map(({ rate, net, vat }) => {
      const label = order.pricesIncludeVat ? t('Includes VAT', 'Đã gồm VAT') : 'VAT';
      return row(`${label} ${rate / 100}% (${formatMoney(net)})`, vat);
    });
  const paidBy = payments.map((payment) => {
    const method = payment.method === 'CASH' ? t('Cash', 'Tiền mặt') : (payment.tender ?? payment.method);
    return row([method, payment.reference].join(' '), payment.tendered ?? payment.amount);
  });

  return html`<!doctype html><html lang="${locale.toLowerCase()}"><meta charset="utf-8"><title>${title} ${order.number}</title>${STYLE}
    <h1>${store.name}</h1>${line(store.address)}${line(store.phone)}${line(store.taxCode, taxCode)}
    <h2>${title}</h2><p>${[`${t('No.', 'Số')} ${order.number}`, ...seats, time].join(' · ')}</p>
    ${line(order.buyer?.name, t('Buyer: ', 'Người mua: '))}${line(order.buyer?.address)}${line(order.buyer?.taxCode, taxCode)}
    <table>${items}</table>
    <table>
      ${row(t('Subtotal', 'Tiền hàng'), order.subtotal)}
      ${ifAny(t('Discounts', 'Giảm giá'), -order.discountTotal)}
      ${ifAny(t('Service charge', 'Phí phục vụ'), order.serviceCharge)}
      ${!order.pricesIncludeVat && vat}
      <tr class="total"><td>${t('Total', 'Tổng cộng')}</td><td>${formatMoney(order.total)}</td></tr>
      ${order.pricesIncludeVat && vat}
    </table>
    <table>
      ${ifAny(
        t('Rounding', 'Làm tròn'),
        sum(payments, ({ rounding }) => rounding),
      )}
      ${paidBy}
      ${ifAny(t('Change', 'Tiền thối'), change)}
      ${ifAny(t('Written off', 'Xoá nợ'), order.writtenOff)}
      ${ifAny(t('Refunded', 'Đã hoàn'), sum(order.payments, handedBack))}
      ${ifAny(t('Owed to the customer', 'Còn nợ khách'), sum(order.payments, owedOn))}
      ${payments.length > 0 && ifAny(t('Left to pay', 'Còn phải trả'), balance(order))}
    </table>
    ${line(store.receiptFooter)}<p><small>${t('This is not a tax invoice.', 'Phiếu này không phải là hoá đơn điện tử.')}</small></p>
  </html>`.text;
}
