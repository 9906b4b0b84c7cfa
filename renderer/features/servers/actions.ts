import { create } from 'zustand';
import type { ServerEdit, ServerState, ServerStatus } from '#shared/api/servers';
import type { ServerConfig } from '#shared/servers/config';
import { select, useDesk } from '../../state/desk/store';
import { engine, useWorkspace } from '../../state/engine';

export const useAddServer = create(() => ({ open: false }));

const chosenOf = (servers: ServerState[], id: string | undefined) =>
  servers.find(({ config }) => config.id === id) ?? servers[0];

export const selectedServer = (): ServerState | undefined =>
  chosenOf(useWorkspace.getState().servers, useDesk.getState().selection?.serverId);

export function useSelectedServer(): ServerState | undefined {
  const id = useDesk(({ selection }) => selection?.serverId);
  return useWorkspace(({ servers }) => chosenOf(servers, id));
}

/** Keeps the open entry when it is this server's own. */
function show(serverId: string): void {
  if (useDesk.getState().selection?.serverId !== serverId) select({ serverId });
}

export async function connect(config: ServerConfig): Promise<void> {
  show(config.id);
  await engine.connect(config);
}

export async function editServer(edit: ServerEdit): Promise<void> {
  await engine.editServer(edit);
  if (edit.connect) show(edit.after.id);
}

/** Connects on other settings. `connect` would not do, because it takes a saved server as it is saved. */
export const connectAs = (before: ServerConfig, after: ServerConfig): Promise<void> =>
  before.id === after.id ? editServer({ before, after, connect: true }) : connect(after);

export async function retype({ id }: ServerConfig): Promise<void> {
  select({ serverId: id });
  await engine.retype(id);
}

export const isLive = ({ status }: ServerState): boolean =>
  status.state === 'connected' || status.state === 'connecting';

export const isWaiting = (status: ServerStatus): boolean => status.state === 'failed' && status.retrying === true;
