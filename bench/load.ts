// A closed-loop HTTP client, the same for Chốt and for the peer.
import http from 'node:http';

const agent = new http.Agent({ keepAlive: true });

export function send(url, { method = 'POST', path, headers, body }) {
  const { hostname, port } = url;
  return new Promise((resolve, reject) => {
    const request = http.request({ agent, hostname, port, method, path, headers }, (response) => {
      const chunks = [];
      response.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
      response.on('end', () => resolve({ headers: response.headers, text: Buffer.concat(chunks).toString() }));
    });
    request.on('error', reject).end(body);
  });
}

export async function graphql(url, token, query, variables?) {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const reply = await send(url, { path: url.pathname, headers, body: JSON.stringify({ query, variables }) });
  const { data, errors } = JSON.parse(reply.text);
  if (errors) throw new Error(errors[0].message);
  return { result: Object.values(data)[0], headers: reply.headers };
}

export function range(count, make = (index) => index) {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function pick(list) {
  return list[Math.floor(Math.random() * list.length)];
}

export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/**
 * Each client repeats its step until the time is up, or until it has no more. A client's `prepare` uses up the run's
 * time but is not an operation. Any failure ends the benchmark, so every figure is of successes.
 */
export async function measure(clients, seconds) {
  const start = performance.now();
  const times = [];
  await Promise.all(
    clients.map(async ({ prepare, step, exhausted }) => {
      while (performance.now() - start < seconds * 1000 && !exhausted?.()) {
        await prepare?.();
        times.push(await timed(step));
      }
    }),
  );
  const perSecond = (times.length * 1000) / (performance.now() - start);
  return { count: times.length, perSecond, p50: quantile(times, 0.5), p99: quantile(times, 0.99) };
}

/** Runs the workloads in turn, round after round, so that a drifting machine treats them alike. Gives each one's median run. */
export async function inRounds(workloads, { rounds, seconds }) {
  const runs = Object.fromEntries(Object.keys(workloads).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, run] of Object.entries(workloads)) {
      const result = await run(seconds);
      console.error(
        `${round === 0 ? 'warm-up' : `round ${round}`}: ${name}, ${result.perSecond.toFixed(0)} a second, p50 ${result.p50.toFixed(2)} ms, p99 ${result.p99.toFixed(1)} ms`,
      );
      if (round > 0) runs[name].push(result);
    }
  }
  const median = (results) => results.toSorted((a, b) => a.perSecond - b.perSecond)[Math.floor(results.length / 2)];
  return Object.fromEntries(Object.entries(runs).map(([name, results]) => [name, median(results)]));
}

export function closeConnections() {
  agent.destroy();
}
