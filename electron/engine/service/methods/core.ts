import type { CoreApi } from '#shared/api/index';
import { removeWithTokens } from '../session/sign-out';
import type { App } from '../service';
import { authApi } from './auth';
import { callsApi } from './calls';
import { findingsApi } from './findings';
import { libraryApi } from './library';
import { logApi, type LogView } from './log';
import { protocolApi } from './protocol';
import { serversApi } from './servers';
import { sessionsApi } from './sessions';
import { statsApi } from './stats';
import { tapApi } from './tap';
import { timingApi } from './timing';

/** What every window uses, for the session that `view` shows. */
export function coreApi(app: App, view: LogView): CoreApi {
  const { workspace } = view;
  const onLibraryChange = () => {
    workspace.followSaved();
    app.libraryVersion++;
    app.onChange();
  };
  const servers = serversApi(workspace, onLibraryChange);
  const library = libraryApi({ onLibraryChange, secretsOf: (serverId) => workspace.servers.get(serverId) });
  return {
    ...servers,
    ...logApi(workspace, view),
    ...callsApi(workspace),
    ...protocolApi(workspace),
    ...sessionsApi(app),
    ...statsApi(view),
    ...authApi(view),
    ...timingApi(workspace),
    ...tapApi,
    jobProgress: (kind) => workspace.jobs.progressOf(kind),
    cancelJob: (kind) => workspace.jobs.cancel(kind),
    ...findingsApi(view),
    ...library,
    removeServer: (id) => removeWithTokens(workspace, id, () => servers.removeServer(id)),
    deleteServer: (id) => removeWithTokens(workspace, id, () => library.deleteServer(id)),
  };
}
