import type { EntryChange } from '#shared/api/servers';
import { dig } from '#shared/json/value';
import { LIST_KINDS, LISTS, type ListKind } from '#shared/wire/lists';
import type { Conversation } from '../index/conversation';
import type { Log } from '../log';
import { responseOf } from '../payloads';
import { definitionsIn, listedIn, listerOf, pagesOf } from './catalog';

function definitions(log: Log, { lists }: Conversation, kind: ListKind): Map<string, string | undefined> {
  const pages = pagesOf(log, lists[kind]);
  const texts = definitionsIn(kind, pages);
  return new Map(Array.from(listedIn(kind, pages, false).keys(), (key, index) => [key, texts[index]]));
}

/** A host may ask for no list, or for its first page only, which says nothing of what the server had. */
function isKnown(log: Log, { lists, openingRow }: Conversation, kind: ListKind): boolean {
  const listing = lists[kind];
  if (listing) return !listing.more && !listing.problem;
  const opening = openingRow ? responseOf(log, openingRow) : undefined;
  return opening !== undefined && dig(opening.value, 'result', 'capabilities', LISTS[kind].capability) === undefined;
}

/** How the server's newest lists differ from those that it had at the connection `since`, or else at the one before. */
export function changesOf(log: Log, serverId: string, since?: number): EntryChange[] {
  const listers = log.index.connectionsTo(serverId).filter(({ lists }) => Object.keys(lists).length > 0);
  const latest = listers.at(-1);
  const previous =
    since === undefined ? listers.at(-2) : (listers.findLast(({ number }) => number <= since) ?? listers[0]);
  if (!previous || !latest || previous === latest) return [];
  return LIST_KINDS.flatMap((kind): EntryChange[] => {
    if (listerOf(log, serverId, kind) !== latest) return [];
    if (![previous, latest].every((each) => isKnown(log, each, kind))) return [];
    const before = definitions(log, previous, kind);
    const after = definitions(log, latest, kind);
    return [...new Set([...after.keys(), ...before.keys()])]
      .filter((key) => before.get(key) !== after.get(key))
      .map((key) => ({ kind, key, change: !before.has(key) ? 'added' : after.has(key) ? 'changed' : 'removed' }));
  });
}
