import type { ListState } from '#shared/api/servers';
import type { ListKind } from '#shared/wire/lists';
import type { Log } from '../../model/log';
import { listerOf } from '../../model/views/catalog';

/** A new version makes the window take the whole list again, at about a tenth of this cost. */
const REST_MS_PER_ENTRY = 0.05;

/** What the window is told of the lists. One that is still arriving gets new versions more rarely as it grows. */
export class ListStates {
  /** By connection and kind, the version that the window has of a growing list. */
  readonly #told = new Map<string, number>();
  readonly #resting = new Set<string>();

  constructor(
    private readonly recording: Log,
    private readonly onChange: () => void,
  ) {}

  /** `failure` says why the live listing got no answer. */
  of(serverId: string, kind: ListKind, failure: string | undefined): ListState | undefined {
    const lister = listerOf(this.recording, serverId, kind);
    const listing = lister?.lists[kind];
    const problem = failure ?? listing?.problem;
    if (!listing) return problem ? { version: 0, count: 0, problem } : undefined;
    const { count } = listing;
    const version = listing.pages.at(-1) ?? 0;
    if (!listing.more || lister.closed || problem) return { version, count, problem };
    const key = `${lister.number} ${kind}`;
    if (!this.#resting.has(key) && this.#told.get(key) !== version) {
      this.#told.set(key, version);
      this.#resting.add(key);
      setTimeout(() => {
        this.#resting.delete(key);
        this.onChange();
      }, count * REST_MS_PER_ENTRY).unref();
    }
    return { version: this.#told.get(key) ?? version, count, growing: true };
  }
}
