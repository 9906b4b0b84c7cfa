import type { ServersApi } from '#shared/api/servers';
import { definitionText } from '../views/catalog';
import type { Workspace } from '../workspace/workspace';

export const serversApi = (workspace: Workspace): ServersApi => ({
  connect: (config) => workspace.connect(config),
  disconnect: (serverId) => workspace.server(serverId).disconnect(),
  removeServer(serverId) {
    const slot = workspace.server(serverId);
    workspace.servers.delete(serverId);
    return slot.disconnect();
  },
  refresh: (serverId) => workspace.server(serverId).live.refresh(),
  entries: (serverId, kind) => Array.from(workspace.catalog.of(serverId, kind).values(), ({ entry }) => entry),
  definition(serverId, kind, key) {
    const listed = workspace.catalog.of(serverId, kind).get(key);
    return listed && definitionText(kind, listed);
  },
  reveal: (name, serverId) =>
    (serverId ? workspace.servers.get(serverId)?.secrets[name] : undefined) ?? workspace.vault.reveal(name),
});
