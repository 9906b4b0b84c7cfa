import { newServer } from '#shared/servers/target';
import type { Command } from '../../state/commands/command';
import { engine } from '../../state/engine';
import { selectedServer } from '../servers/actions';
import { openSettings } from '../settings/store';
import { toast } from '../../ui';
import { openExport, openImport, useLibrary } from './store';

export const newServerCommand: Command = {
  id: 'library.new',
  title: 'New Saved Server…',
  menu: 'Server',
  run: () => openSettings(newServer({ kind: 'stdio', command: '' }, {}, '')),
};

export const saveServerCommand: Command = {
  id: 'library.save',
  title: 'Save the Server',
  menu: 'Server',
  enabled() {
    const config = selectedServer()?.config;
    return (
      !!config &&
      (!!config.fromRecording || !useLibrary.getState().servers.some((saved) => saved.config.id === config.id))
    );
  },
  async run() {
    const server = selectedServer();
    if (server) toast(`Saved ${(await engine.saveServer(server.config)).name}.`, 'success');
  },
};

export const importCommand: Command = {
  id: 'library.import',
  title: 'Import Servers…',
  menu: 'File',
  run: () => openImport(),
};

export const exportCommand: Command = {
  id: 'library.export',
  title: 'Export Saved Servers…',
  menu: 'File',
  enabled: () => useLibrary.getState().servers.length > 0,
  run: () => openExport(useLibrary.getState().servers.map(({ config }) => config.id)),
};

/** One for each of the first nine saved calls. */
export const callCommands = Array.from({ length: 9 }, (_, position): Command => ({
  id: `library.call${position + 1}`,
  title: `Run Saved Call ${position + 1}`,
  menu: 'Server',
  shortcut: `Mod+${position + 1}`,
  enabled: () => position < useLibrary.getState().calls.length,
  async run() {
    const call = useLibrary.getState().calls[position];
    if (call) await (await import('./run-call')).runSavedCall(call);
  },
}));

export const libraryCommands: Command[] = [
  newServerCommand,
  saveServerCommand,
  importCommand,
  exportCommand,
  ...callCommands,
];
