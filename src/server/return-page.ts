import { toId } from '../model/id.ts';
import { formatMoney } from '../model/money.ts';
import { isOpen, PAYMENT_MESSAGES } from '../model/payment.ts';
import type { Database } from '../platform/database.ts';
import { html } from '../platform/html.ts';

/** Where a customer's browser lands. It shows what is stored, and ignores whatever the provider put in the address. */
export async function returnPage(db: Database, paymentId: string): Promise<string | undefined> {
  const payment = await db.payment.findUnique({
    where: { id: toId(paymentId) },
    select: { status: true, amount: true, accountId: true },
  });
  if (!payment?.accountId) return undefined;
  const { VI, EN } = PAYMENT_MESSAGES[payment.status];
  const colour = isOpen(payment) ? '#9a6700' : payment.status === 'PAID' ? '#1a7f37' : '#cf222e';
  return html`<!doctype html><html lang="vi"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
    ${isOpen(payment) && html`<meta http-equiv="refresh" content="3">`}<title>${VI}</title>
    <style>body { margin: 25vh 1em; font: 18px system-ui, sans-serif; text-align: center } h1 { color: ${colour} } h1::first-letter { text-transform: uppercase }</style>
    <h1>${VI}</h1><p lang="en">${EN}</p><p><b>${formatMoney(Number(payment.amount))}</b></p></html>`.text;
}
