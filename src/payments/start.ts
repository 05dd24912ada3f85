import { isOpen, type Payment, withPayment } from '../model/payment.ts';
import type { Report } from '../model/report.ts';
import type { Actor } from '../model/store.ts';
import { hasPassed } from '../model/time.ts';
import type { Account } from '../providers/accounts.ts';
import type { Link } from '../providers/provider.ts';
import type { App } from '../write/app.ts';
import type { Command, Outcome } from '../write/command.ts';
import { attemptOf } from './attempt.ts';
import { paymentDeadline } from './deadlines.ts';
import { lookUpSoon } from './lookup-schedule.ts';
import { COUNTER_METHODS, openPayment, type StartPaymentInput } from './open.ts';
import { hear, onPayment, paymentIn } from './payment-command.ts';
import { followUp, NEVER_SENT } from './sending.ts';
import { settle } from './settle.ts';

export async function startPayment(app: App, actor: Actor, input: StartPaymentInput): Promise<Outcome> {
  const accounts = COUNTER_METHODS.includes(input.method) ? [] : await app.accounts.inUse(actor.store.id);
  const account = accounts.find(({ method }) => method === input.method);

  const opened = await app.write(actor, openPayment(input, app.settings, account));
  const order = opened.orders.get(input.orderId);
  // Only the request that inserted the payment sends it.
  if (opened.refusal || opened.replayed || !account || !order) return opened;

  // The point of no return. The reference is committed, and no lock is held.
  const payment = paymentIn(order, opened.result.paymentId as string);
  const answer = await send(app, account, payment, input.paymentCode);
  const outcome = await followUp(app, actor, opened, answer);
  const now = outcome.orders.get(order.id);
  if (payment.oneTouch && now && isOpen(paymentIn(now, payment.id))) await lookUpSoon(app, 'Payment', payment.id);
  return outcome;
}

/** Calls the provider, and returns the command that records its answer. */
async function send(
  app: App,
  { provider, merchant }: Account,
  payment: Payment,
  paymentCode?: string | null,
): Promise<Command> {
  const answered = (report: Report): Command => hear('providerAnswer', payment, () => ({ source: 'ANSWER', report }));
  if (hasPassed(payment.sendBy, Date.now())) return answered(NEVER_SENT);
  const attempt = attemptOf(app.settings, payment);
  if (paymentCode && provider.oneTouch) return answered(await provider.oneTouch.charge(merchant, attempt, paymentCode));
  const link = await provider.link.create(merchant, attempt);
  return link.state === 'created' ? storeLink(payment, link) : answered(link);
}

/** A link that comes after its payment has closed is discarded, so nobody ever sees it. */
function storeLink(payment: Payment, { payUrl, qr, linkId }: Link & { state: 'created' }): Command {
  const command = onPayment('storeLink', payment, {
    decide(work, order, stored) {
      if (!isOpen(stored)) return order;
      if (hasPassed(stored.answerBy, work.now))
        return settle(work, order, stored, { source: 'CLOCK', report: NEVER_SENT });
      const linked = { ...stored, payUrl, qr, linkId };
      return withPayment(order, { ...linked, deadlineAt: paymentDeadline(linked) });
    },
  });
  return { ...command, urgent: true };
}
