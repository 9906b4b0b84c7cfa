import { create } from 'zustand';
import type { Library } from '#shared/api/library';
import { errorMessage } from '#shared/format';
import { engine, useWorkspace } from './engine';

export const useLibrary = create<Library>(() => ({ servers: [], calls: [], problems: [] }));

function refresh() {
  engine.library().then(
    (library) => useLibrary.setState(library),
    (error: unknown) => useLibrary.setState({ problems: [errorMessage(error)] }),
  );
}

let listed = '[]';
useWorkspace.subscribe((now, before) => {
  // A listed server changes with its saved one, whoever wrote that.
  const earlier = listed;
  if (now.servers !== before.servers) listed = JSON.stringify(now.servers.map(({ config }) => config));
  if (now.ready !== before.ready || now.libraryVersion !== before.libraryVersion || listed !== earlier) refresh();
});
// The command line, or another copy of the app, may have saved something meanwhile.
window.addEventListener('focus', () => useWorkspace.getState().ready && refresh());

export const useIsSaved = (serverId: string): boolean =>
  useLibrary(({ servers }) => servers.some(({ config }) => config.id === serverId));
