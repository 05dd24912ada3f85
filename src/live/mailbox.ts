import type { Versioned } from './bus.ts';

export interface Delivery<Item> {
  /** These are all the items: forget any others. */
  reset: boolean;
  items: Item[];
}

/** Past this many changed items, a stalled subscriber keeps none and starts afresh when it reads again. */
const WAITING_MAX = 2000;

/** What one subscriber has not yet read: at most the latest version of each item. Its next pull is the back-pressure. */
export class Mailbox<Item extends Versioned> implements AsyncIterableIterator<Delivery<Item>> {
  readonly #waiting = new Map<string, Item>();
  readonly #current: () => Promise<Item[]>;
  readonly #onClose: () => void;
  /** Versions in the snapshot. Changes that were on their way while it was read can be older. */
  #shown = new Map<string, number>();
  #needsSnapshot = true;
  #closed = false;
  #wake: (() => void) | undefined;

  constructor(current: () => Promise<Item[]>, onClose: () => void) {
    this.#current = current;
    this.#onClose = onClose;
  }

  put(item: Item): void {
    this.#waiting.set(item.id, item);
    if (this.#waiting.size > WAITING_MAX) {
      this.#waiting.clear();
      this.#needsSnapshot = true;
    }
    this.#wake?.();
  }

  async next(): Promise<IteratorResult<Delivery<Item>>> {
    while (!this.#closed) {
      if (this.#needsSnapshot) {
        this.#needsSnapshot = false;
        const items = await this.#current().catch((error) => {
          void this.return();
          throw error;
        });
        this.#shown = new Map(items.map(({ id, version }) => [id, version]));
        return { value: { reset: true, items } };
      }
      const items = [...this.#waiting.values()].filter(({ id, version }) => version > (this.#shown.get(id) ?? -1));
      this.#waiting.clear();
      if (items.length > 0) return { value: { reset: false, items } };
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    return { done: true, value: undefined };
  }

  async return(): Promise<IteratorResult<Delivery<Item>>> {
    if (!this.#closed) this.#onClose();
    this.#closed = true;
    this.#wake?.();
    return { done: true, value: undefined };
  }

  [Symbol.asyncIterator](): this {
    return this;
  }
}
