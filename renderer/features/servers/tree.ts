import { listId, type Entry, type EntryLists, type ServerState } from '#shared/api/servers';
import { LIST_KINDS, type ListKind } from '#shared/wire/lists';
import { entryId, type Selection } from '../../state/window-state';

export type TreeNode = { id: string; server: ServerState; parentId?: string } & (
  | { level: 1; open: boolean }
  | { level: 2; open: boolean; kind: ListKind; count: number; problem?: string }
  | { level: 3; open?: undefined; kind: ListKind; entry: Entry }
);

export const nodeIdOf = (selection: Selection): string => (selection.kind ? entryId(selection) : selection.serverId);

export function selectionOf(node: TreeNode): Selection | undefined {
  const serverId = node.server.config.id;
  if (node.level === 2) return undefined;
  return node.level === 1 ? { serverId } : { serverId, kind: node.kind, key: node.entry.key };
}

function matching(entries: Entry[], words: string[]): Entry[] {
  if (words.length === 0) return entries;
  return entries.filter(({ key, title = '', summary = '' }) => {
    const text = `${key} ${title} ${summary}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** The tree's open rows, from the top. A search opens every branch that has a match. */
export function flattenTree(
  servers: ServerState[],
  lists: EntryLists,
  collapsed: string[],
  search: string,
): TreeNode[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const isOpen = (id: string) => words.length > 0 || !collapsed.includes(id);
  const nodes: TreeNode[] = [];
  for (const server of servers) {
    const serverId = server.config.id;
    nodes.push({ level: 1, id: serverId, server, open: isOpen(serverId) });
    if (!isOpen(serverId)) continue;
    for (const kind of LIST_KINDS) {
      const id = listId(serverId, kind);
      const list = server.lists[kind];
      const entries = matching(lists[id] ?? [], words);
      if (!list || (entries.length === 0 && !list.problem)) continue;
      nodes.push({
        level: 2,
        id,
        parentId: serverId,
        server,
        kind,
        open: isOpen(id),
        count: list.growing && words.length === 0 ? list.count : entries.length,
        problem: list.problem,
      });
      if (!isOpen(id)) continue;
      for (const entry of entries) {
        nodes.push({ level: 3, id: entryId({ serverId, kind, key: entry.key }), parentId: id, server, kind, entry });
      }
    }
  }
  return nodes;
}
