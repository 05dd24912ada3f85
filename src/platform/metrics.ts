import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { promptly } from './deadline.ts';

export class Metrics {
  readonly registry = new Registry();

  histogram(name: string, help: string, buckets: number[]): Histogram {
    return new Histogram({ name, help, buckets, registers: [this.registry] });
  }

  counter(name: string, help: string): Counter {
    return new Counter({ name, help, registers: [this.registry] });
  }

  /** Read at each scrape. A value that cannot be read shows as NaN, and leaves the others readable. */
  gauge(name: string, help: string, read: () => number | Promise<number>): void {
    const gauge: Gauge = new Gauge({
      name,
      help,
      registers: [this.registry],
      collect: async () => gauge.set(await promptly(read()).catch(() => Number.NaN)),
    });
  }
}
