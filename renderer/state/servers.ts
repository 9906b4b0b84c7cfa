import type { ServerEdit, ServerState, ServerStatus } from '#shared/api/servers';
import type { ServerConfig } from '#shared/servers/config';
import { select, tabId, useWindowState, type WindowState } from './window-state';
import { engine, useWorkspace } from './engine';

export const useServer = (id: string | undefined): ServerState | undefined =>
  useWorkspace(({ servers }) => servers.find(({ config }) => config.id === id));

export const chosenOf = (servers: ServerState[], id: string | undefined): ServerState | undefined =>
  servers.find(({ config }) => config.id === id) ?? servers[0];

const tabServerId = ({ tabs, activeTab }: WindowState) => tabs.find((tab) => tabId(tab) === activeTab)?.serverId;

const selectedOf = (servers: ServerState[], ofTab?: string, ofTree?: string) =>
  servers.find(({ config }) => config.id === ofTab) ?? chosenOf(servers, ofTree);

/** The one that the active tab is about, or else the one that is chosen in the tree. */
export function selectedServer(): ServerState | undefined {
  const state = useWindowState.getState();
  return selectedOf(useWorkspace.getState().servers, tabServerId(state), state.selection?.serverId);
}

export function useSelectedServer(): ServerState | undefined {
  const ofTab = useWindowState(tabServerId);
  const ofTree = useWindowState(({ selection }) => selection?.serverId);
  return useWorkspace(({ servers }) => selectedOf(servers, ofTab, ofTree));
}

/** Keeps the open entry or tab when it is this server's own. */
function show(serverId: string): void {
  const state = useWindowState.getState();
  if ((tabServerId(state) ?? state.selection?.serverId) !== serverId) select({ serverId });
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
