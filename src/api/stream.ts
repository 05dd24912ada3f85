import type { Versioned } from '../live/bus.ts';
import type { Delivery, Mailbox } from '../live/mailbox.ts';

/**
 * A mailbox's deliveries as a subscription's events. It is not a generator, because an idle generator cannot be
 * closed. The snapshot is read before this returns, so that a failure is the subscription's own error.
 */
export async function stream<Item extends Versioned, Event>(
  mailbox: Mailbox<Item>,
  eventsOf: (delivery: Delivery<Item>) => Event[],
): Promise<AsyncIterableIterator<Event>> {
  const waiting: Event[] = [];
  const fill = async (): Promise<boolean> => {
    const { done, value } = await mailbox.next();
    if (!done) waiting.push(...eventsOf(value));
    return !done;
  };
  await fill().catch(async (error) => {
    await mailbox.return();
    throw error;
  });
  const events: AsyncIterableIterator<Event> = {
    async next() {
      while (waiting.length === 0) if (!(await fill())) return { done: true, value: undefined };
      return { done: false, value: waiting.shift() as Event };
    },
    async return() {
      await mailbox.return();
      return { done: true, value: undefined };
    },
    [Symbol.asyncIterator]: () => events,
  };
  return events;
}
