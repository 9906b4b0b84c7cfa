import type { EngineApi } from '#shared/api/index';
import type { Service, Viewer } from '../service';
import type { LogView } from '../session/log-view';
import { removeWithTokens } from '../window/sign-out';
import { authApi } from './auth';
import { commonMethods } from './common';
import { diagramApi } from './diagram';
import { findingsApi } from './findings';
import { libraryApi } from './library';
import { mockApi } from './mock';
import { protocolApi } from './protocol';
import { secretsApi } from './secrets';
import { serversApi } from './servers';
import { sessionsApi } from './sessions';

/** The whole table, for the session that a window shows. */
export function windowMethods(service: Service, viewer: Viewer, view: LogView): EngineApi {
  const { session } = viewer;
  const onLibraryChange = () => service.onLibraryChange();
  const servers = serversApi(session, onLibraryChange);
  const library = libraryApi({ onLibraryChange, secretsOf: (serverId) => session.servers.get(serverId) });
  const withTokens = (remove: (id: string) => Promise<void>) => (id: string) =>
    removeWithTokens(session, id, remove, () => service.servers());
  return {
    ...commonMethods(view),
    ...servers,
    ...library,
    ...protocolApi(session),
    ...sessionsApi(service, viewer),
    ...authApi(service, session),
    ...findingsApi(session, view),
    ...diagramApi(view),
    ...mockApi(session),
    ...secretsApi(session),
    removeServer: withTokens((id) => servers.removeServer(id)),
    deleteServer: withTokens((id) => library.deleteServer(id)),
    tapRuns: async (known) => (await import('../../features/tap/runs')).awaitRuns(known),
    tapSnippet: async (server, hostName) => (await import('../../features/tap/snippet')).tapSnippet(server, hostName),
  };
}
