import { formatCount } from '../format';
import { dig } from '../json/value';
import { limits } from '../limits';
import { LISTS, type ListKind } from './lists';

/** Follows the cursors of one listing, and makes sure that it ends. */
export class Pager {
  /** The cursor of the page to ask for next. An empty one is legal. */
  cursor: string | undefined;
  /** Why the listing stopped early. */
  problem: string | undefined;
  count = 0;
  /** The last page was an earlier one again, and is no part of the list. */
  repeatedPage = false;
  /** The keys on the page that gave each cursor. */
  readonly #seen = new Map<string, unknown[]>();

  constructor(readonly kind: ListKind) {}

  /** Takes a page's result, and tells whether another page follows. */
  advance(result: unknown): boolean {
    const { member, key } = LISTS[this.kind];
    const entries = dig(result, member);
    const cursor = dig(result, 'nextCursor');
    this.cursor = undefined;
    if (!Array.isArray(entries)) return this.#stop(`The result has no "${member}" array.`);
    const keys = entries.map((entry) => dig(entry, key));
    const earlier = typeof cursor === 'string' ? this.#seen.get(cursor) : undefined;
    this.repeatedPage = earlier?.length === keys.length && earlier.every((name, index) => name === keys[index]);
    if (!this.repeatedPage) this.count += entries.length;
    if (cursor === undefined || cursor === null) return false;
    if (typeof cursor !== 'string') return this.#stop('The listing stopped: "nextCursor" is not a string.');
    if (earlier) return this.#stop('The listing stopped: the server repeated a cursor.');
    if (this.#seen.set(cursor, keys).size >= limits.listPages) {
      return this.#stop(`The listing stopped at the limit of ${formatCount(limits.listPages)} pages.`);
    }
    this.cursor = cursor;
    return true;
  }

  #stop(problem: string): false {
    this.problem = problem;
    return false;
  }
}
