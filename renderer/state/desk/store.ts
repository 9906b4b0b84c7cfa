import { create } from 'zustand';
import type { Filling } from '#shared/entries/form';
import type { ListKind } from '#shared/wire/lists';
import { resetWithSession } from '../../features/sessions/lifetime';
import { offerUndo } from '../../ui/toast';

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

/** What the person has chosen and typed, as plain JSON. */
export interface Desk {
  selection?: Selection;
  /** By `entryId`. */
  drafts: Record<string, Draft | undefined>;
  /** The ids of the closed branches of the servers tree. */
  collapsed: string[];
  editorView: 'form' | 'json' | 'schema';
}

export const useDesk = create<Desk>(() => ({ drafts: {}, collapsed: [], editorView: 'form' }));
resetWithSession(useDesk);

export const entryId = ({ serverId, kind, key }: EntryRef): string => `${serverId}/${kind}/${key}`;

export const select = (selection: Selection | undefined): void => useDesk.setState({ selection });

export const setDraft = (entry: EntryRef, change: Draft): void =>
  useDesk.setState(({ drafts }) => ({
    drafts: { ...drafts, [entryId(entry)]: { ...drafts[entryId(entry)], ...change } },
  }));

/** For a change that overwrites a whole draft, so that what was typed can be brought back. */
export function replacingDraft(id: string, replace: () => void): void {
  const before = useDesk.getState().drafts[id];
  replace();
  const after = useDesk.getState().drafts[id];
  if (!before?.values || (before.values === after?.values && (before.meta ?? '') === (after.meta ?? ''))) return;
  offerUndo('The draft was replaced.', () =>
    useDesk.setState(({ drafts }) => ({ drafts: { ...drafts, [id]: before } })),
  );
}

export const replaceDraft = (entry: EntryRef, change: Draft): void =>
  replacingDraft(entryId(entry), () => setDraft(entry, change));

export const setCollapsed = (id: string, closed: boolean): void =>
  useDesk.setState(({ collapsed }) => ({
    collapsed: [...collapsed.filter((other) => other !== id), ...(closed ? [id] : [])],
  }));
