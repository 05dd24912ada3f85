import { createHash } from 'node:crypto';

/** Choices that depend only on the seed and a label, so that one stream's draws never shift another's. */
export class Random {
  #label;
  #block;
  #drawn = 0;

  constructor(...label) {
    this.#label = label.join('/');
  }

  fork(...label) {
    return new Random(this.#label, ...label);
  }

  /** From 0 up to, but not including, `limit`. */
  below(limit) {
    const word = this.#drawn++ % 16;
    if (word === 0) this.#block = createHash('sha512').update(`${this.#label}#${this.#drawn}`).digest();
    return Math.floor((this.#block.readUInt32BE(word * 4) / 2 ** 32) * limit);
  }

  percent(chance) {
    return this.below(10_000) < chance * 100;
  }

  pick(list) {
    return list[this.below(list.length)];
  }

  /** A key of `weights`, as often as its value says. */
  weighted(weights) {
    return this.pick(Object.entries(weights).flatMap(([key, weight]) => Array(weight).fill(key)));
  }

  shuffled(list) {
    const keyed = list.map((item) => ({ item, key: this.below(2 ** 32) }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }
}
