import type { Actor } from '../model/store.ts';
import type { App } from '../write/app.ts';
import { type Command, type Outcome, resultOf } from '../write/command.ts';

/** Certain, since the provider never got the request or the customer never got the link. */
export const NEVER_SENT = { state: 'failed', code: 'never-sent' } as const;

/**
 * Records a provider's answer to something already committed. If that fails, the request still succeeded: it must not
 * be told "nothing was done". The workers find out what the answer was.
 */
export async function followUp(app: App, actor: Actor, committed: Outcome, answer: Command<unknown>): Promise<Outcome> {
  try {
    const recorded = await app.write({ ...actor, by: null }, answer);
    resultOf(recorded);
    return { ...committed, orders: recorded.orders };
  } catch (err) {
    app.log.warn({ err }, "could not record a provider's answer");
    return committed;
  }
}
