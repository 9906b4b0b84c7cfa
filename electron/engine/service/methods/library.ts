import type { LibraryApi } from '#shared/api/library';
import { writeConfig } from '#shared/import/write';
import { splitSecrets } from '../../recording/masking/config';
import { savedCalls, deleteCall, paramsOfCall, saveCall, type LiveSecrets } from '../../storage/library/saved-calls';
import {
  deleteServer,
  duplicateServer,
  savedServer,
  saveServer,
  savedServers,
} from '../../storage/library/saved-servers';
import { loadSecrets, secretStorage } from '../../storage/library/secret-store';
import { writeProjectFile } from '../../system/project-file';

const exportServers = (ids: string[], hostName: string) =>
  writeConfig(
    // An earlier release may have left a value in it that counts as a secret now.
    ids.map((id) => splitSecrets(savedServer(id).config).config),
    hostName,
  );

/** With its parsers, it is too large to load at every launch. */
const importing = () => import('../../storage/library/importing');

export function libraryApi(host: {
  onLibraryChange(): void;
  secretsOf(serverId: string): LiveSecrets | undefined;
}): LibraryApi {
  const changing = <Result>(write: Promise<Result>) => write.finally(() => host.onLibraryChange());
  return {
    library() {
      const servers = savedServers.list();
      const calls = savedCalls.list();
      return {
        servers: servers.items
          .map(({ config, enabled }) => ({ config, enabled }))
          .sort((a, b) => a.config.name.localeCompare(b.config.name, 'en', { numeric: true })),
        calls: calls.items.sort((a, b) => a.created - b.created),
        problems: [...servers.problems, ...calls.problems],
      };
    },
    secretStorage,
    saveServer: (config) => changing(saveServer(config, host.secretsOf(config.id)?.secrets)),
    revealSaved: async (name, serverId) => new Map(Object.entries(await loadSecrets(serverId))).get(name),
    duplicateServer: (id) => changing(duplicateServer(id)),
    deleteServer: (id) => changing(deleteServer(id)),
    exportServers,
    saveExport: async (ids, hostName, path) => writeProjectFile(path, exportServers(ids, hostName).text),
    saveCall: (call, revealed) => changing(saveCall(call, host.secretsOf(call.serverId), revealed)),
    deleteCall: (id) => changing(deleteCall(id)),
    paramsOfCall: (id, serverId = '') => paramsOfCall(id, serverId, host.secretsOf(serverId)),
    findConfigs: async (...args) => (await importing()).findConfigs(...args),
    planImport: async (source) => (await importing()).importServers(source),
    importServers: async (source, leftOut, beside) =>
      changing((await importing()).importServers(source, (position) => !leftOut.includes(position), undefined, beside)),
  };
}
