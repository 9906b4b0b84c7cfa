// Ways into an entry from elsewhere in the window.
import { ENTRY_METHODS, fillingOf } from '#shared/entries/form';
import { matchTemplate } from '#shared/entries/uri-template';
import { asString, dig, tryParse } from '#shared/json/value';
import type { Row } from '#shared/log/rows';
import { LIST_KINDS } from '#shared/wire/lists';
import { select, setDraft, type EntryRef } from '../desk/store';
import { engine, useWorkspace } from '../engine';
import { listId, useEntries } from '../servers/entries';
import { noteExpansion, showRun, startRun } from './runs';

/** Selects a resource and reads it, whether or not the server lists it. */
export function readResource(serverId: string, uri: string): void {
  const at: EntryRef = { serverId, kind: 'resources', key: uri };
  select(at);
  void startRun(at, () => JSON.stringify({ uri }));
}

export async function refill(at: EntryRef, rowId: number): Promise<void> {
  const filling = fillingOf((await engine.callParams(rowId)) ?? '{}', at.kind === 'templates' ? at.key : undefined);
  if (!filling) throw new Error('The variables cannot be worked out from this URI. Its row in the log can resend it.');
  setDraft(at, filling);
}

/** A URI that is not listed belongs to the first template that gives it, and otherwise stands alone. */
function entryOfUri(serverId: string, uri: string): EntryRef {
  const lists = useEntries.getState();
  const template = lists[listId(serverId, 'resources')]?.some(({ key }) => key === uri)
    ? undefined
    : lists[listId(serverId, 'templates')]?.find(({ key }) => matchTemplate(key, uri) !== undefined);
  return template ? { serverId, kind: 'templates', key: template.key } : { serverId, kind: 'resources', key: uri };
}

/** Selects the entry that a logged request called, fills its draft from the row, and shows the row's result. */
export async function openInForm({ id, parent, serverId, method }: Row): Promise<void> {
  if (!useWorkspace.getState().servers.some(({ config }) => config.id === serverId))
    throw new Error('The server of this row is not on the list. Add it, and try again.');
  const kind = LIST_KINDS.find((each) => ENTRY_METHODS[each] === method);
  const key = asString(dig(tryParse((await engine.callParams(id)) ?? ''), kind === 'resources' ? 'uri' : 'name'));
  if (!kind || key === undefined) throw new Error('This row names no tool, resource or prompt.');
  const at = kind === 'resources' ? entryOfUri(serverId, key) : { serverId, kind, key };
  if (at.kind === 'templates') noteExpansion(at, key);
  await Promise.all([refill(at, id), showRun(at, parent ?? id)]);
  select(at);
}
