import type { z } from 'zod';
import { isOpen } from '../model/payment.ts';
import { found } from '../model/refusal.ts';
import type { Actor } from '../model/store.ts';
import type { Account } from '../providers/accounts.ts';
import type { App } from '../write/app.ts';
import type { Outcome } from '../write/command.ts';
import { attemptOf } from './attempt.ts';
import { lookUpNow } from './look-up.ts';
import { hear, onPayment, paymentInput } from './payment-command.ts';
import { followUp } from './sending.ts';

export const cancelPaymentInput = paymentInput;

/** The payment stays open unless the provider gives a certain answer. */
export async function cancelPayment(
  app: App,
  actor: Actor,
  input: z.output<typeof cancelPaymentInput>,
): Promise<Outcome> {
  const payment = found(
    await app.db.payment.findFirst({ where: { id: input.paymentId, storeId: actor.store.id } }),
    'paymentId',
  );
  const onRecord = onPayment('cancelPayment', payment, {
    decide: (_, order, stored) => (isOpen(stored) ? { ...order } : order),
  });
  const asked = await app.write(actor, { ...onRecord, input });
  if (asked.refusal || asked.replayed || !asked.result.news) return asked;

  const { provider, merchant } = (await app.accounts.byId(payment.accountId as string)) as Account;
  // A link that is still being made might come into being after the cancel.
  const report = payment.payUrl ? await provider.cancel?.(merchant, attemptOf(app.settings, payment)) : undefined;
  if (report?.state === 'failed') {
    return followUp(
      app,
      actor,
      asked,
      hear('providerAnswer', payment, () => ({ source: 'LOOKUP', report })),
    );
  }
  await lookUpNow(app, payment.id);
  return { ...asked, orders: new Map() };
}
