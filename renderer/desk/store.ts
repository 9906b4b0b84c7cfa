import { create } from 'zustand';
import type { ListKind } from '#shared/wire/lists';
import { loadDesk, saveDesk } from './persistence';

export interface EntryRef {
  serverId: string;
  kind: ListKind;
  key: string;
}

export type Selection = EntryRef | { serverId: string; kind?: undefined };

/** What the person has chosen and typed, as plain JSON. */
export interface Desk {
  selection?: Selection;
  /** JSON text by `entryId`. It may be invalid. */
  drafts: Record<string, string>;
  /** The ids of the closed branches of the servers tree. */
  collapsed: string[];
  editorView: 'form' | 'json' | 'schema';
}

export const useDesk = create<Desk>(() => ({ drafts: {}, collapsed: [], editorView: 'form', ...loadDesk<Desk>() }));
useDesk.subscribe(saveDesk);

export const entryId = ({ serverId, kind, key }: EntryRef): string => `${serverId}/${kind}/${key}`;

export const select = (selection: Selection | undefined): void => useDesk.setState({ selection });

export const setDraft = (entry: EntryRef, text: string): void =>
  useDesk.setState(({ drafts }) => ({ drafts: { ...drafts, [entryId(entry)]: text } }));

export const setCollapsed = (id: string, closed: boolean): void =>
  useDesk.setState(({ collapsed }) => ({
    collapsed: [...collapsed.filter((other) => other !== id), ...(closed ? [id] : [])],
  }));
