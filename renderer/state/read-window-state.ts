import { asArray, asNumber, asObject, asString, asStrings, tryParse } from '#shared/json/value';
import { LIST_KINDS } from '#shared/wire/lists';
import type { Place } from './log/place';
import { tabId, type Selection, type Tab, type WindowState } from './window-state';

function readSelection(value: unknown): Selection | undefined {
  const { serverId, kind: storedKind, key } = asObject(value);
  if (typeof serverId !== 'string') return undefined;
  const kind = LIST_KINDS.find((each) => each === storedKind);
  return kind && typeof key === 'string' ? { serverId, kind, key } : { serverId };
}

function readTab(value: unknown): Tab | [] {
  const { kind, serverId, entry, rows } = asObject(value);
  const at = readSelection(entry);
  const [first, second] = asArray(rows).map(asNumber);
  if (typeof kind !== 'string') return [];
  return {
    kind,
    serverId: asString(serverId),
    entry: at?.kind && at,
    rows: first && second ? [first, second] : undefined,
  };
}

function readTabs({ tabs, activeTab, selection }: Record<string, unknown>): Pick<WindowState, 'tabs' | 'activeTab'> {
  // Version 0.1 had no tabs, and marked the selection while the composer was open.
  const { serverId, composer } = asObject(selection);
  const former = composer === true ? [readTab({ kind: 'composer', serverId })].flat() : [];
  const byId = new Map([...asArray(tabs).flatMap(readTab), ...former].map((tab) => [tabId(tab), tab]));
  return { tabs: [...byId.values()], activeTab: former[0] ? tabId(former[0]) : asString(activeTab) };
}

function readDraft(value: unknown): WindowState['drafts'][string] {
  const { values, meta, asTask, uris } = asObject(value);
  return { values: asString(values), meta: asString(meta), asTask: asTask === true, uris: asStrings(uris) };
}

/** The text may come from a stranger's file. What has the wrong shape is left out, and the rest is kept. */
export function readWindowState(text = ''): { state: WindowState; log: Place } {
  const stored = asObject(tryParse(text));
  const { selection, drafts, collapsed, editorView, log } = stored;
  const { query, activeId, following } = asObject(log);
  const row = asNumber(activeId) ?? 0;
  return {
    state: {
      ...readTabs(stored),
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
