/** A shorter text cannot be looked for. */
const SHORTEST = 6;

const HASH_BITS = 24;
const MASK = (1 << HASH_BITS) - 1;
const SHIFT = HASH_BITS / SHORTEST;
const PLACES_TRIED = 64;
/** A text that only repeats itself is compared at every step of its like, so it must be short and have few rivals. */
const REPEATING = { length: 64, others: 4 };

/** Each character is shifted out after `SHORTEST` more, so the hash rolls along a text by itself. */
const rolled = (hash: number, code: number): number => ((hash << SHIFT) ^ code) & MASK;

/** The hash of the `SHORTEST` characters from `at`. */
export function hashAt(text: string, at: number): number {
  let hash = 0;
  for (let index = at; index < at + SHORTEST; index++) hash = rolled(hash, text.charCodeAt(index));
  return hash;
}

/** Finds any number of texts in one pass, in time that does not grow with their number. */
export class TextIndex<Item> {
  #used: Uint8Array | undefined;
  readonly #buckets = new Map<number, { item: Item; offset: number }[]>();

  get isEmpty(): boolean {
    return this.#buckets.size === 0;
  }

  /**
   * Tokens share prefixes and suffixes, so each is filed under a part of it that few others have. A part that repeats
   * in it, such as padding, would be met at every step of a text that holds it.
   */
  add(text: string, item: Item): void {
    let best = { hash: 0, offset: 0, others: Infinity, repeats: true };
    for (let [offset, tries] = [text.length - SHORTEST, 0]; offset >= 0 && tries < PLACES_TRIED; offset--, tries++) {
      const part = text.slice(offset, offset + SHORTEST);
      const first = text.indexOf(part);
      const repeats = first < offset || text.includes(part, offset + 1);
      const hash = hashAt(text, offset);
      const others = this.#buckets.get(hash)?.length ?? 0;
      if (repeats === best.repeats ? others < best.others : !repeats) best = { hash, offset, others, repeats };
      if (!repeats && others === 0) break;
      offset = first;
    }
    if (!best.repeats || (best.others < REPEATING.others && text.length <= REPEATING.length))
      this.addHashed(best.hash, item, best.offset);
  }

  /** For a text of which only the hash at `offset` is known. */
  addHashed(hash: number, item: Item, offset = 0): void {
    const used = (this.#used ??= new Uint8Array((MASK + 1) / 8));
    used[hash >> 3] = (used[hash >> 3] ?? 0) | (1 << (hash & 7));
    const bucket = this.#buckets.get(hash) ?? [];
    bucket.push({ item, offset });
    this.#buckets.set(hash, bucket);
  }

  /** Tells of each place where an item's text may begin. */
  search(text: string, onCandidate: (item: Item, start: number) => void): void {
    const used = this.#used;
    if (!used) return;
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = rolled(hash, text.charCodeAt(at));
      if (((used[hash >> 3] ?? 0) & (1 << (hash & 7))) === 0) continue;
      for (const { item, offset } of this.#buckets.get(hash) ?? []) {
        const start = at + 1 - SHORTEST - offset;
        if (start >= 0) onCandidate(item, start);
      }
    }
  }
}
