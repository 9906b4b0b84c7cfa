import type { ServersApi } from '#shared/api/servers';
import { definitionText } from '../../model/views/catalog';
import { changesOf } from '../../model/views/changes';
import type { WindowSession } from '../window/session';

export const serversApi = (session: WindowSession, onLibraryChange: () => void): ServersApi => ({
  connect: (config) => session.connect(config),
  editServer: (edit) => session.edit(edit).finally(onLibraryChange),
  retype: (serverId) => session.server(serverId).retype(),
  proceed: (serverId, answers) => session.server(serverId).proceed(answers),
  resume: (serverId, sessionId) => session.server(serverId).connect({ resume: true, sessionId }),
  disconnect: (serverId) => session.server(serverId).disconnect(),
  endSession: (serverId) => session.server(serverId).endSession(),
  removeServer: (serverId) => session.remove(serverId),
  changes: (serverId) => changesOf(session.log, serverId, session.servers.get(serverId)?.marksSince),
  dismissChanges(serverId) {
    session.server(serverId).marksSince = session.log.lastConnection;
  },
  refresh: (serverId) => session.server(serverId).live.refresh(),
  entries: (serverId, kind) => Array.from(session.catalog.of(serverId, kind).values(), ({ entry }) => entry),
  definition(serverId, kind, key) {
    const listed = session.catalog.of(serverId, kind).get(key);
    return listed && definitionText(kind, listed);
  },
  reveal: (name, serverId) =>
    (serverId ? session.servers.get(serverId)?.secrets[name] : undefined) ?? session.vault.reveal(name),
});
