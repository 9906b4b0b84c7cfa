// A copy of every server's lists, asked for again whenever the engine says that one has changed.
import { create } from 'zustand';
import type { WorkspaceState } from '#shared/api/index';
import type { Entry } from '#shared/api/servers';
import { LIST_KINDS, type ListKind } from '#shared/wire/lists';
import { engine, useWorkspace } from '../engine';
import { resetWithSession } from '../sessions/lifetime';
import { toastError } from '../ui';

export type EntryLists = Record<string, Entry[] | undefined>;

export const LIST_TITLES: Record<ListKind, string> = {
  tools: 'Tools',
  resources: 'Resources',
  templates: 'Templates',
  prompts: 'Prompts',
};

export const listId = (serverId: string, kind: ListKind): string => `${serverId}/${kind}`;

export const useEntries = create<EntryLists>(() => ({}));
resetWithSession(useEntries);

const askedVersions = new Map<string, number | undefined>();

function follow({ servers, session }: WorkspaceState, before?: WorkspaceState) {
  if (session?.id !== before?.session?.id) askedVersions.clear();
  for (const { config, lists } of servers) {
    for (const kind of LIST_KINDS) {
      const id = listId(config.id, kind);
      const version = lists[kind]?.version;
      if (askedVersions.get(id) === version) continue;
      askedVersions.set(id, version);
      if (version === undefined) continue;
      engine.entries(config.id, kind).then((entries) => useEntries.setState({ [id]: entries }), toastError);
    }
  }
}

follow(useWorkspace.getState());
useWorkspace.subscribe(follow);
