import type { EntryChange } from '#shared/api/servers';
import { engine, useWorkspace } from '../../state/engine';
import { useEngineQuery } from '../../state/queries';
import { entryId } from '../../state/window-state';

export type Changes = Map<string, EntryChange & { serverId: string }>;

/** How the servers' lists differ from those of an earlier connection, by `entryId`. */
export function useChanges(): Changes {
  const servers = useWorkspace((workspace) => workspace.servers);
  const settled = servers.map(({ config, lists }) => [
    config.id,
    Object.values(lists).flatMap(({ version, problem, growing }) => (growing ? [] : [version, problem])),
  ]);
  const { data } = useEngineQuery(['changes', settled], async () => {
    const changesOf = async (serverId: string) =>
      (await engine.changes(serverId)).map((change) => ({ ...change, serverId }));
    const all = await Promise.all(servers.map(({ config }) => changesOf(config.id)));
    return new Map(all.flat().map((change) => [entryId(change), change]));
  });
  return data ?? new Map();
}

export const changesTo = (serverId: string | undefined, changes: Changes) =>
  [...changes].filter(([, change]) => change.serverId === serverId);
