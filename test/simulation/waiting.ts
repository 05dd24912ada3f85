import { setTimeout as sleep } from 'node:timers/promises';

/** Far longer than anything takes on a busy machine: it only keeps a broken server from hanging the run. */
export const PATIENCE_MS = 120_000;

/** The test's first truthy result, or undefined once patience has run out. */
export async function eventually(test, { everyMs = 50, patienceMs = () => PATIENCE_MS } = {}) {
  for (const start = Date.now(); Date.now() - start < patienceMs(); await sleep(everyMs)) {
    const result = await test();
    if (result) return result;
  }
}

/** Runs `work(index, worker)` for each index, this many at a time, and returns the results in order. */
export async function inParallel(count, workers, work) {
  const results = [];
  let next = 0;
  await Promise.all(
    Array.from({ length: workers }, async (_, worker) => {
      while (next < count) {
        const index = next++;
        results[index] = await work(index, worker);
      }
    }),
  );
  return results;
}
