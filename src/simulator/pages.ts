import type { Transaction, TransactionState } from './books.ts';
import { type Customer, pagePathPrefix } from './customer.ts';
import { lateIpn } from './faults.ts';
import { protocols } from './protocols/registry.ts';
import { wallClock } from './protocols/values.ts';

const listedMax = 50;

interface Button {
  vi: string;
  en: string;
  press(customer: Customer, txn: string, amount: number | undefined): Promise<unknown>;
}

/** The buttons of a payment's page, by the value that each submits. */
export const buttons = new Map<string, Button>([
  ['pay', { vi: 'Thanh toán', en: 'Pay', press: (customer, txn, amount) => customer.pay(txn, { amount }) }],
  ['decline', { vi: 'Từ chối', en: 'Decline', press: (customer, txn) => customer.decline(txn) }],
  [
    'lose',
    {
      vi: 'Thanh toán, nhưng mất IPN',
      en: 'Pay, but lose the IPN',
      press: (customer, txn, amount) => customer.pay(txn, { amount, ipn: 'drop' }),
    },
  ],
  [
    'late',
    {
      vi: 'Thanh toán, IPN đến muộn',
      en: 'Pay, IPN late',
      press: (customer, txn, amount) => customer.pay(txn, { amount, ipn: lateIpn }),
    },
  ],
  [
    'thrice',
    {
      vi: 'Thanh toán, IPN ba lần',
      en: 'Pay, IPN three times',
      press: (customer, txn, amount) => customer.pay(txn, { amount, ipn: { repeat: 3 } }),
    },
  ],
]);

const stateLabels: Record<TransactionState, string> = {
  open: 'Chờ thanh toán · Open',
  paid: 'Đã thanh toán · Paid',
  declined: 'Bị từ chối · Declined',
  expired: 'Hết hạn · Expired',
  cancelled: 'Đã hủy · Cancelled',
};

const style = `
body { margin: 0; font: 16px/1.5 system-ui, sans-serif; background: #f3f1ec; color: #22201c }
header { padding: .6rem 1rem; background: #ffd54a; text-align: center; font-weight: 600 }
main { box-sizing: border-box; width: fit-content; min-width: min(26rem, 94vw); max-width: 94vw; margin: 1.5rem auto;
  padding: 1.5rem; border-radius: 1rem; background: #fff; box-shadow: 0 2px 12px #0002; overflow-x: auto }
h1 { margin: 0; font-size: 1.2rem }
.amount { margin: .3rem 0; font-size: 2.4rem; font-weight: 700 }
dt, small, th { color: #69645a; font-size: .85rem }
dd { margin: 0 0 .6rem; overflow-wrap: anywhere }
form { display: grid; gap: .6rem; margin-bottom: 1rem }
button, input { box-sizing: border-box; width: 100%; padding: .6rem; border: 1px solid #cfcabf; border-radius: .6rem;
  background: #fff; color: inherit; font: inherit }
button { cursor: pointer }
button small { display: block; color: inherit; opacity: .85 }
button[value=pay] { border-color: #14713d; background: #14713d; color: #fff; font-weight: 600 }
button[value=decline], .declined, .expired, .cancelled { color: #b3261e }
.paid, a { color: #14713d }
table { margin-top: 1rem; border-collapse: collapse }
th, td { padding: .4rem .7rem; border-bottom: 1px solid #e8e4db; text-align: left; white-space: nowrap }`;

/** Text that is already safe to put in a page. */
class Markup {
  constructor(readonly source: string) {}
}

type Part = string | number | Markup | Markup[];

function render(part: Part): string {
  if (Array.isArray(part)) return part.map(render).join('');
  if (part instanceof Markup) return part.source;
  return String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Escapes everything that is put into it, except other markup. */
function html(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(String.raw({ raw: literals }, ...parts.map(render)));
}

function page(title: string, content: Markup): string {
  return html`<!doctype html><html lang="vi"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<title>${title} · Simulator</title><style>${new Markup(style)}</style>
<header>Trình giả lập, không có tiền thật · Simulator, no real money moves</header>
<main><h1>${title}</h1>${content}</main></html>`.source;
}

function dong(amount: number): string {
  return `${amount.toLocaleString('vi-VN')} ₫`;
}

function stateLabel({ state }: Transaction): Markup {
  return html`<span class="${state}">${stateLabels[state]}</span>`;
}

function form(transaction: Transaction): Markup {
  const amountField = html`<label><small>Số tiền chuyển · Amount to transfer</small>
<input name="amount" type="number" min="1" required value="${transaction.order.amount - transaction.charged}"></label>`;
  return html`<form method="post" action="${pagePathPrefix + transaction.pageId}">
${protocols[transaction.merchant.provider].partialTransfers ? amountField : ''}
${[...buttons].map(([value, { vi, en }]) => html`<button name="action" value="${value}">${vi}<small lang="en">${en}</small></button>`)}
</form>`;
}

const homeLink = html`<a href="/">Giao dịch gần đây · Recent transactions</a>`;

export function paymentPage(transaction: Transaction): string {
  const { merchant, order } = transaction;
  return page(
    protocols[merchant.provider].title,
    html`<p class="amount">${dong(order.amount)}</p><dl>
<dt>Đơn vị bán · Merchant</dt><dd>${merchant.id}</dd>
<dt>Mã giao dịch · Reference</dt><dd>${order.txnRef}</dd>
<dt>Trạng thái · State</dt><dd>${stateLabel(transaction)}</dd>
<dt>Đã nhận · Received</dt><dd>${dong(transaction.charged)}</dd></dl>
${transaction.state === 'open' ? form(transaction) : ''}${homeLink}`,
  );
}

export function listPage(transactions: readonly Transaction[]): string {
  const rows = transactions
    .slice(-listedMax)
    .reverse()
    .map(
      (transaction) => html`<tr><td>${wallClock(transaction.createdAt)}
<td>${protocols[transaction.merchant.provider].title}
<td><a href="${pagePathPrefix + transaction.pageId}">${transaction.order.txnRef}</a>
<td>${dong(transaction.order.amount)}<td>${stateLabel(transaction)}<td>${dong(transaction.refunded)}`,
    );
  const table = html`<table><tr><th>Giờ · Time<th>Cổng · Provider<th>Mã · Reference<th>Số tiền · Amount
<th>Trạng thái · State<th>Đã hoàn · Refunded${rows}</table>`;
  return page('Giao dịch gần đây · Recent transactions', rows.length > 0 ? table : html`<p>Chưa có · None yet</p>`);
}

export function errorPage(message: string): string {
  return page('Không thể tiếp tục · Cannot continue', html`<p>${message}</p>${homeLink}`);
}
