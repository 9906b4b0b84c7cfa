// How each server's lists differ from those of its connection before.
import { create } from 'zustand';
import type { EntryChange, ServerState } from '#shared/api/servers';
import { entryId } from '../desk/store';
import { engine, useWorkspace } from '../engine';
import { resetWithSession } from '../sessions/lifetime';
import { toastError } from '../ui';

interface Changes {
  /** The lists that were last asked about. */
  asked?: string;
  /** By `entryId`. */
  entries?: Map<string, EntryChange>;
  /** Until the server next connects. */
  dismissed?: boolean;
}

const useAllChanges = create<Record<string, Changes | undefined>>(() => ({}));
resetWithSession(useAllChanges);

const update = (serverId: string, change: Changes) =>
  useAllChanges.setState((all) => ({ [serverId]: { ...all[serverId], ...change } }));

export const dismissChanges = (serverId: string): void => update(serverId, { dismissed: true });

export const useChanges = (serverId: string): Changes['entries'] =>
  useAllChanges(({ [serverId]: changes }) =>
    changes?.dismissed || !changes?.entries?.size ? undefined : changes.entries,
  );

function follow({ servers }: { servers: ServerState[] }) {
  for (const {
    config: { id: serverId },
    lists,
    status,
  } of servers) {
    const known = useAllChanges.getState()[serverId];
    if (known?.dismissed && status.state === 'connecting') update(serverId, { dismissed: false, entries: undefined });
    const asked = JSON.stringify(
      Object.values(lists).flatMap(({ version, problem, growing }) => (growing ? [] : [version, problem])),
    );
    if ((known?.asked ?? '[]') === asked) continue;
    update(serverId, { asked });
    engine
      .changes(serverId)
      .then(
        (changes) =>
          update(serverId, { entries: new Map(changes.map((change) => [entryId({ serverId, ...change }), change])) }),
        toastError,
      );
  }
}

follow(useWorkspace.getState());
useWorkspace.subscribe(follow);
