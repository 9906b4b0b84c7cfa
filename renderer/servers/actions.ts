import { create } from 'zustand';
import type { ServerState, ServerStatus } from '#shared/api/servers';
import type { ServerConfig } from '#shared/servers/config';
import { select, useDesk } from '../desk/store';
import { engine, useWorkspace } from '../engine';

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
export async function connect(config: ServerConfig): Promise<void> {
  if (useDesk.getState().selection?.serverId !== config.id) select({ serverId: config.id });
  await engine.connect(config);
}

export const isLive = ({ status }: ServerState): boolean =>
  status.state === 'connected' || status.state === 'connecting';

export const isWaiting = (status: ServerStatus): boolean => status.state === 'failed' && status.retrying === true;
