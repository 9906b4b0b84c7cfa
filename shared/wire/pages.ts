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
  readonly #seen = new Set<string>();

  constructor(readonly kind: ListKind) {}

  /** Takes a page's result, and tells whether another page follows. */
  advance(result: unknown): boolean {
    const { member } = LISTS[this.kind];
    const entries = dig(result, member);
    const cursor = dig(result, 'nextCursor');
    this.cursor = undefined;
    if (!Array.isArray(entries)) return this.#stop(`The result has no "${member}" array.`);
    this.count += entries.length;
    if (cursor === undefined || cursor === null) return false;
    if (typeof cursor !== 'string') return this.#stop('The listing stopped: "nextCursor" is not a string.');
    if (this.#seen.has(cursor)) return this.#stop('The listing stopped: the server repeated a cursor.');
    if (this.#seen.add(cursor).size >= limits.listPages) {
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
