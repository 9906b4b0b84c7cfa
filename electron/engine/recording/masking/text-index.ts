/** A shorter text cannot be looked for. */
const SHORTEST = 6;

const HASHES = 1 << 24;
const PLACES_TRIED = 64;
/** A text that only repeats itself is compared at every step of its like, so it must be short and have few rivals. */
const REPEATING = { length: 64, others: 4 };

/** The hash of the `SHORTEST` characters from `at`. Each is shifted out by that many more, so it rolls along a text. */
export function hashAt(text: string, at: number): number {
  let hash = 0;
  for (let index = at; index < at + SHORTEST; index++) hash = ((hash << 4) ^ text.charCodeAt(index)) & 0xffffff;
  return hash;
}

/** The first place from `from` on whose hash has its bit in `used`, or -1. Every character of traffic passes here. */
function nextUsed(text: string, from: number, used: Uint8Array): number {
  const { length } = text;
  for (let at = from, hash = 0; at < length; at++) {
    hash = ((hash << 4) ^ text.charCodeAt(at)) & 0xffffff;
    if ((used[hash >> 3] ?? 0) & (1 << (hash & 7)) && at - from >= SHORTEST - 1) return at + 1 - SHORTEST;
  }
  return -1;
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
    const used = (this.#used ??= new Uint8Array(HASHES / 8));
    used[hash >> 3] = (used[hash >> 3] ?? 0) | (1 << (hash & 7));
    const bucket = this.#buckets.get(hash) ?? [];
    bucket.push({ item, offset });
    this.#buckets.set(hash, bucket);
  }

  /** Tells of each place where an item's text may begin. */
  search(text: string, onCandidate: (item: Item, start: number) => void): void {
    const used = this.#used;
    if (!used) return;
    for (let at = nextUsed(text, 0, used); at >= 0; at = nextUsed(text, at + 1, used)) {
      for (const { item, offset } of this.#buckets.get(hashAt(text, at)) ?? [])
        if (at >= offset) onCandidate(item, at - offset);
    }
  }
}
