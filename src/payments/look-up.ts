import type { Payment } from '../model/payment.ts';
import type { Report } from '../model/report.ts';
import type { DueWork } from '../platform/due-work.ts';
import type { Account } from '../providers/accounts.ts';
import { providers } from '../providers/registry.ts';
import type { App } from '../write/app.ts';
import { resultOf } from '../write/command.ts';
import { attemptOf } from './attempt.ts';
import { notFoundIsCertain } from './deadlines.ts';
import { type Claim, claimDue, claimNow, reschedule, type Table } from './lookup-schedule.ts';
import { hear } from './payment-command.ts';
import type { Word } from './settle.ts';
import { hearRefund, refundAttemptOf } from './settle-refund.ts';

/** Per provider and instance. Each provider has a loop of its own, so a slow one delays only itself. */
const LOOKUPS_IN_FLIGHT_MAX = 16;

function asWord(app: App, payment: Payment, report: Report, askedAt: number): Word {
  const neverCame =
    report.state === 'notFound' &&
    payment.status !== 'PAID' &&
    payment.received === 0 &&
    !payment.debitReported &&
    notFoundIsCertain(payment.expiresAt ?? payment.answerBy, askedAt, app.settings);
  return { source: 'LOOKUP', report: neverCame ? { state: 'failed', code: report.code } : report };
}

/** Asks about a payment, settles what the provider says, and returns that. */
export async function askProvider(
  app: App,
  about: Pick<Claim, 'id' | 'orderId' | 'storeId' | 'accountId' | 'lastCode'>,
): Promise<Report> {
  const { provider, merchant } = (await app.accounts.byId(about.accountId)) as Account;
  const stored = await app.db.payment.findUniqueOrThrow({ where: { id: about.id } });
  const askedAt = Date.now();
  const report = await provider.lookUp(merchant, attemptOf(app.settings, stored), about.lastCode);
  const command = hear('lookUp', about, (payment) => asWord(app, payment, report, askedAt));
  resultOf(await app.write(await app.sessions.system(about.storeId), command));
  return report;
}

async function lookUpPayment(app: App, claim: Claim): Promise<void> {
  await reschedule(app, 'Payment', claim, (await askProvider(app, claim)).code);
}

/** For a person who is waiting. It does nothing while the provider's rate limit forbids a look-up. */
export async function lookUpNow(app: App, paymentId: string): Promise<void> {
  const claim = await claimNow(app, paymentId);
  if (claim) await lookUpPayment(app, claim).catch((err) => app.log.warn({ err }, 'could not record a look-up'));
}

async function lookUpRefund(app: App, claim: Claim): Promise<void> {
  const account = (await app.accounts.byId(claim.accountId)) as Account;
  const refund = await app.db.refund.findUniqueOrThrow({ where: { id: claim.id }, include: { payment: true } });
  const askedAt = Date.now();
  const report = await account.provider.refund?.lookUp?.(
    account.merchant,
    refundAttemptOf(app.settings, refund.payment, refund),
  );
  if (!report) return;
  const neverCame =
    report.state === 'notFound' && notFoundIsCertain(refund.answerBy?.toISOString() ?? null, askedAt, app.settings);
  const command = hearRefund('lookUpRefund', refund, 'LOOKUP', neverCame ? { ...report, state: 'failed' } : report);
  resultOf(await app.write(await app.sessions.system(claim.storeId), command));
  await reschedule(app, 'Refund', claim, report.code);
}

export function lookUps(app: App): DueWork<Claim>[] {
  const loop = (table: Table, method: string, handle: typeof lookUpPayment): DueWork<Claim> => ({
    name: `${method} ${table.toLowerCase()} look-ups`,
    inFlightMax: LOOKUPS_IN_FLIGHT_MAX,
    claim: (limit) => claimDue(app, table, method, limit),
    handle: (claim) => handle(app, claim),
  });
  return providers.flatMap(({ method, refund }) => [
    loop('Payment', method, lookUpPayment),
    ...(refund?.lookUp ? [loop('Refund', method, lookUpRefund)] : []),
  ]);
}
