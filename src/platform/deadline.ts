import { setTimeout as sleep } from 'node:timers/promises';

const PROBE_MS = 2000;

/** For a health check or a gauge: a frozen database neither answers nor fails. */
export function promptly<T>(answer: T | Promise<T>): Promise<T> {
  const late = sleep(PROBE_MS, undefined, { ref: false }).then(() => {
    throw new Error(`No answer in ${PROBE_MS} ms`);
  });
  return Promise.race([answer, late]);
}
