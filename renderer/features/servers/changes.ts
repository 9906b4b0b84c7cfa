// How each server's lists differ from those of an earlier connection.
import { create } from 'zustand';
import type { EntryChange, ServerState } from '#shared/api/servers';
import { entryId } from '../../state/desk/store';
import { engine, useWorkspace } from '../../state/engine';
import { resetWithSession } from '../sessions/lifetime';
import { toastError } from '../../ui';

interface Changes {
  /** The lists that were last asked about. */
  asked?: string;
  /** By `entryId`. */
  entries?: Map<string, EntryChange>;
}

const useAllChanges = create<Record<string, Changes | undefined>>(() => ({}));
resetWithSession(useAllChanges);

const update = (serverId: string, change: Changes) =>
  useAllChanges.setState((all) => ({ [serverId]: { ...all[serverId], ...change } }));

export function dismissChanges(serverId: string): void {
  engine.dismissChanges(serverId).then(() => update(serverId, { entries: undefined }), toastError);
}

export const useChanges = (serverId: string): Changes['entries'] =>
  useAllChanges(({ [serverId]: changes }) => (changes?.entries?.size ? changes.entries : undefined));

function follow({ servers }: { servers: ServerState[] }) {
  for (const {
    config: { id: serverId },
    lists,
  } of servers) {
    const known = useAllChanges.getState()[serverId];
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
