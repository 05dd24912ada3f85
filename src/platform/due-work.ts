import type { Log } from './log.ts';

/** Work whose time is a column on its own row, so that any instance can do it and a restart forgets nothing. */
export interface DueWork<Row = unknown> {
  name: string;
  inFlightMax: number;
  pollMs?: number;
  /** At most `limit` rows that are due. `running` are those that this instance is still working on. */
  claim(limit: number, running: Row[]): Promise<Row[]>;
  handle(row: Row): Promise<unknown>;
}

const POLL_MS = 400;

/** Runs the work until the returned function is called, which waits for what is in flight. */
export function startDueWork(work: DueWork, log: Log): () => Promise<void> {
  const running = new Map<unknown, Promise<unknown>>();
  let claiming: Promise<void> | undefined;
  let claimed = 0;
  let stopped = false;

  const begin = (row: unknown): void => {
    const handled = work.handle(row).then(
      () => true,
      (err) => log.warn({ err, work: work.name }, 'due work failed, and will be tried again'),
    );
    running.set(
      row,
      handled.then((succeeded) => {
        running.delete(row);
        // A backlog is worked off without waiting for the timer, in claims of a worthwhile size.
        if (succeeded && claimed > 0 && running.size <= claimed / 2) poll();
      }),
    );
  };
  const poll = (): void => {
    const room = work.inFlightMax - running.size;
    if (stopped || claiming || room === 0) return;
    claiming = work
      .claim(room, [...running.keys()])
      .then((rows) => {
        claimed = rows.length;
        rows.forEach(begin);
      })
      .catch((err) => log.warn({ err, work: work.name }, 'cannot look for due work'))
      .finally(() => {
        claiming = undefined;
      });
  };

  const timer = setInterval(poll, work.pollMs ?? POLL_MS);
  return async () => {
    stopped = true;
    clearInterval(timer);
    await claiming;
    await Promise.all(running.values());
  };
}
