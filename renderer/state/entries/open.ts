// Ways into an entry from elsewhere in the window.
import { ENTRY_METHODS, fillingOf } from '#shared/entries/form';
import { matchTemplate } from '#shared/entries/uri-template';
import { asString, dig, tryParse } from '#shared/json/value';
import type { Row } from '#shared/log/rows';
import { LIST_KINDS } from '#shared/wire/lists';
import { showTabArea } from '../tabs';
import { replaceDraft, select, type EntryRef } from '../window-state';
import { engine, useWorkspace } from '../engine';
import { noteExpansion, showRun, startRun } from './runs';

/** Selects a resource and reads it, whether or not the server lists it. */
export function readResource(serverId: string, uri: string): void {
  const at: EntryRef = { serverId, kind: 'resources', key: uri };
  select(at);
  void startRun(at, () => JSON.stringify({ uri }));
}

export const refill = async (at: EntryRef, rowId: number): Promise<void> =>
  fill(at, (await engine.callParams(rowId)) ?? '{}');

function fill(at: EntryRef, params: string): void {
  const filling = fillingOf(params, at.kind === 'templates' ? at.key : undefined);
  if (!filling) throw new Error('The variables cannot be worked out from this URI. Its row in the log can resend it.');
  replaceDraft(at, filling);
}

/** A URI that is not listed belongs to the first template that gives it, and otherwise stands alone. */
async function entryOfUri(serverId: string, uri: string): Promise<EntryRef> {
  const listed = await engine.definition(serverId, 'resources', uri);
  const templates = listed ? [] : await engine.entries(serverId, 'templates');
  const template = templates.find(({ key }) => matchTemplate(key, uri) !== undefined);
  return template ? { serverId, kind: 'templates', key: template.key } : { serverId, kind: 'resources', key: uri };
}

/** Selects the entry that a logged request called, fills its draft from the row, and shows the row's result. */
export async function openInForm({ id, parent, serverId, method }: Row): Promise<void> {
  if (!useWorkspace.getState().servers.some(({ config }) => config.id === serverId))
    throw new Error('The server of this row is not on the list. Add it, and try again.');
  await showRun(await openCall(serverId, method, (await engine.callParams(id)) ?? ''), parent ?? id);
}

/** Selects the entry that a request calls, and fills its draft from the params. */
export async function openCall(serverId: string, method: string | undefined, params: string): Promise<EntryRef> {
  const kind = LIST_KINDS.find((each) => ENTRY_METHODS[each] === method);
  const key = asString(dig(tryParse(params), kind === 'resources' ? 'uri' : 'name'));
  if (!kind || key === undefined) throw new Error('This request names no tool, resource or prompt.');
  const at = kind === 'resources' ? await entryOfUri(serverId, key) : { serverId, kind, key };
  if (at.kind === 'templates') noteExpansion(at, key);
  fill(at, params);
  select(at);
  showTabArea();
  return at;
}
