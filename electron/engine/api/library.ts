import type { LibraryApi } from '#shared/api/library';
import { writeConfig } from '#shared/import/write';
import { findConfigs, importServers } from '../library/importing';
import { callShelf, deleteCall, paramsOfCall, saveCall } from '../library/saved-calls';
import { deleteServer, duplicateServer, savedServer, saveServer, serverShelf } from '../library/saved-servers';
import { secretStorage } from '../library/secret-store';
import type { Secrets } from '../secrets/config';

const byName = (a: { name: string }, b: { name: string }) => a.name.localeCompare(b.name, 'en', { numeric: true });

export function libraryApi(host: {
  onLibraryChange(): void;
  secretsOf(serverId: string): Secrets | undefined;
}): LibraryApi {
  const changing = <Result>(write: Promise<Result>) => write.finally(() => host.onLibraryChange());
  return {
    library() {
      const servers = serverShelf.list();
      const calls = callShelf.list();
      return {
        servers: servers.items
          .map(({ config, enabled }) => ({ config, enabled }))
          .sort((a, b) => byName(a.config, b.config)),
        calls: calls.items.sort(byName),
        problems: [...servers.problems, ...calls.problems],
      };
    },
    secretStorage,
    saveServer: (config) => changing(saveServer(config, host.secretsOf(config.id))),
    duplicateServer: (id) => changing(duplicateServer(id)),
    deleteServer: (id) => changing(deleteServer(id)),
    exportServers: (ids, hostName) =>
      writeConfig(
        ids.map((id) => savedServer(id).config),
        hostName,
      ),
    saveCall: (call) => changing(saveCall(call, host.secretsOf(call.serverId) ?? {})),
    deleteCall: (id) => changing(deleteCall(id)),
    paramsOfCall,
    findConfigs,
    planImport: (source) => importServers(source),
    importServers: (source, leftOut) => changing(importServers(source, (position) => !leftOut.includes(position))),
  };
}
