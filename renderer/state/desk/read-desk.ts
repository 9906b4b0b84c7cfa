import { asNumber, asObject, asString, asStrings, tryParse } from '#shared/json/value';
import { LIST_KINDS } from '#shared/wire/lists';
import type { Place } from '../../features/log/place';
import type { Desk, Selection } from './store';

function readSelection(value: unknown): Selection | undefined {
  const { serverId, kind: storedKind, key, composer } = asObject(value);
  if (typeof serverId !== 'string') return undefined;
  const kind = LIST_KINDS.find((each) => each === storedKind);
  if (kind && typeof key === 'string') return { serverId, kind, key };
  return { serverId, ...(composer === true && { composer }) };
}

function readDraft(value: unknown): Desk['drafts'][string] {
  const { values, meta, asTask, uris } = asObject(value);
  return { values: asString(values), meta: asString(meta), asTask: asTask === true, uris: asStrings(uris) };
}

/** The text may come from a stranger's file. What has the wrong shape is left out, and the rest is kept. */
export function readDesk(text = ''): { desk: Desk; log: Place } {
  const { selection, drafts, collapsed, editorView, log } = asObject(tryParse(text));
  const { query, activeId, following } = asObject(log);
  const row = asNumber(activeId) ?? 0;
  return {
    desk: {
      selection: readSelection(selection),
      drafts: Object.fromEntries(Object.entries(asObject(drafts)).map(([id, draft]) => [id, readDraft(draft)])),
      collapsed: asStrings(collapsed),
      editorView: editorView === 'json' || editorView === 'schema' ? editorView : 'form',
    },
    log: {
      query: asString(query),
      activeId: Number.isInteger(row) && row > 0 ? row : undefined,
      following: following === true,
    },
  };
}
