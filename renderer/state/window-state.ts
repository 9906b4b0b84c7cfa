import type { Filling } from '#shared/entries/form';
import type { ListKind } from '#shared/wire/lists';
import { offerUndo } from '../ui/toast';
import { sessionStore } from './engine';

export interface EntryRef {
  serverId: string;
  kind: ListKind;
  key: string;
}

export type Selection = EntryRef | { serverId: string; kind?: undefined };

interface Draft extends Partial<Filling> {
  /** The URIs that a template was last read as, which is how its runs are found in the log. */
  uris?: string[];
}

/** A tab beside the one that follows the selection. Showing it never calls or connects. */
export interface Tab {
  kind: string;
  serverId?: string;
  entry?: EntryRef;
  rows?: [number, number];
}

/** A server has one tab of each kind. */
export const tabId = ({ kind, serverId = '' }: Tab): string => `${kind}/${serverId}`;

/** What the person has chosen and typed, as plain JSON. */
export interface WindowState {
  selection?: Selection;
  tabs: Tab[];
  /** A `tabId`. Without it, the selection is shown. */
  activeTab?: string;
  /** By `entryId`. */
  drafts: Record<string, Draft | undefined>;
  /** The ids of the closed branches of the servers tree. */
  collapsed: string[];
  editorView: 'form' | 'json' | 'schema';
}

export const useWindowState = sessionStore<WindowState>(() => ({
  tabs: [],
  drafts: {},
  collapsed: [],
  editorView: 'form',
}));

export const entryId = ({ serverId, kind, key }: EntryRef): string => `${serverId}/${kind}/${key}`;

export const select = (selection: Selection | undefined): void =>
  useWindowState.setState({ selection, activeTab: undefined });

export const setDraft = (entry: EntryRef, change: Draft): void =>
  useWindowState.setState(({ drafts }) => ({
    drafts: { ...drafts, [entryId(entry)]: { ...drafts[entryId(entry)], ...change } },
  }));

/** For a change that overwrites a whole draft, so that what was typed can be brought back. */
export function replacingDraft(id: string, replace: () => void): void {
  const before = useWindowState.getState().drafts[id];
  replace();
  const after = useWindowState.getState().drafts[id];
  if (!before?.values || (before.values === after?.values && (before.meta ?? '') === (after.meta ?? ''))) return;
  offerUndo('The draft was replaced.', () =>
    useWindowState.setState(({ drafts }) => ({ drafts: { ...drafts, [id]: before } })),
  );
}

export const replaceDraft = (entry: EntryRef, change: Draft): void =>
  replacingDraft(entryId(entry), () => setDraft(entry, change));

export const setCollapsed = (id: string, closed: boolean): void =>
  useWindowState.setState(({ collapsed }) => ({
    collapsed: [...collapsed.filter((other) => other !== id), ...(closed ? [id] : [])],
  }));
