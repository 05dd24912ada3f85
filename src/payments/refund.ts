import { isOpen } from '../model/payment.ts';
import type { Actor } from '../model/store.ts';
import { hasPassed } from '../model/time.ts';
import type { Account } from '../providers/accounts.ts';
import type { App } from '../write/app.ts';
import type { Command, Outcome } from '../write/command.ts';
import { lookUpNow } from './look-up.ts';
import { lookUpSoon } from './lookup-schedule.ts';
import { followUp, NEVER_SENT } from './sending.ts';
import { hearRefund, refundAttemptOf } from './settle-refund.ts';

/**
 * A refund goes by the provider's number for the payment, which a manager's word or a statement does not give. It is
 * asked for and never typed, since one from the wrong row of a portal would repay another customer.
 */
export async function askForNumbers(app: App, { store }: Actor, orderId: string): Promise<void> {
  const payments = await app.db.payment.findMany({ where: { orderId } });
  const unnumbered = payments.filter(
    ({ storeId, accountId, transactionId, received }) =>
      storeId === store.id && accountId && !transactionId && received > 0,
  );
  await Promise.all(unnumbered.map(({ id }) => lookUpNow(app, id)));
}

/** Runs a command that may open refunds, and sends those that go through a provider. A replay sends nothing. */
export async function withRefundsSent(
  app: App,
  actor: Actor,
  command: (accounts: Account[]) => Command,
): Promise<Outcome> {
  const accounts = await app.accounts.ofStore(actor.store.id);
  const opened = await app.write(actor, command(accounts));
  if (opened.refusal || opened.replayed) return opened;

  const payments = [...opened.orders.values()].flatMap((order) => order.payments);
  const sending = payments.flatMap((payment) =>
    payment.refunds
      .filter((refund) => isOpen(refund) && opened.result.refundIds?.includes(refund.id))
      .map(async (refund) => {
        const { provider, merchant } = accounts.find(({ id }) => id === payment.accountId) as Account;
        const late = hasPassed(refund.sendBy, Date.now());
        const report =
          (!late && (await provider.refund?.send(merchant, refundAttemptOf(app.settings, payment, refund)))) ||
          NEVER_SENT;
        await followUp(app, actor, opened, hearRefund('providerAnswer', refund, 'ANSWER', report));
        if (refund.lookupAt && report.state !== 'refunded') await lookUpSoon(app, 'Refund', refund.id);
      }),
  );
  if (sending.length === 0) return opened;
  await Promise.all(sending);
  return { ...opened, orders: new Map() };
}
