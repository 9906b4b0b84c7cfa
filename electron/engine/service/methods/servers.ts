import type { ServersApi } from '#shared/api/servers';
import { definitionText } from '../../model/views/catalog';
import { changesOf } from '../../model/views/changes';
import type { Workspace } from '../session/session';

export const serversApi = (workspace: Workspace, onLibraryChange: () => void): ServersApi => ({
  connect: (config) => workspace.connect(config),
  editServer: (edit) => workspace.edit(edit).finally(onLibraryChange),
  retype: (serverId) => workspace.server(serverId).retype(),
  proceed: (serverId, answers) => workspace.server(serverId).proceed(answers),
  resume: (serverId, sessionId) => workspace.server(serverId).connect({ resume: true, sessionId }),
  disconnect: (serverId) => workspace.server(serverId).disconnect(),
  endSession: (serverId) => workspace.server(serverId).endSession(),
  removeServer: (serverId) => workspace.remove(serverId),
  changes: (serverId) => changesOf(workspace.recording, serverId, workspace.servers.get(serverId)?.marksSince),
  dismissChanges(serverId) {
    workspace.server(serverId).marksSince = workspace.recording.index.conversations.at(-1)?.number;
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
