import { LRUCache } from 'lru-cache';

/**
 * Remembers reads that nearly every request repeats. Changes clear it through the bus; the short life covers a notice
 * that was lost. What was not found, or failed, is not remembered.
 */
export class Recent<Value> {
  readonly #values = new LRUCache<string, Promise<Value>>({ max: 50_000, ttl: 2000 });
  readonly #read: (key: string) => Promise<Value>;

  constructor(read: (key: string) => Promise<Value>) {
    this.#read = read;
  }

  get(key: string): Promise<Value> {
    const known = this.#values.get(key);
    if (known) return known;
    const reading = this.#read(key);
    this.#values.set(key, reading);
    const forget = (): boolean => this.#values.delete(key);
    reading.then((value) => value ?? forget(), forget);
    return reading;
  }

  clear(): void {
    this.#values.clear();
  }
}
