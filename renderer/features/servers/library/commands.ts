import { newServer } from '#shared/servers/target';
import { serverCommand, type Command } from '../../../state/command';
import { engine } from '../../../state/engine';
import { openSettings } from '../settings/open';
import { toast } from '../../../ui';
import { useLibrary } from '../../../state/library';
import { openImport, openServerExport, openTapDialog } from './dialogs';

export const newServerCommand: Command = {
  id: 'library.new',
  title: 'New Saved Server…',
  menu: 'Server',
  run: () => openSettings(newServer({ kind: 'stdio', command: '' }, {}, '')),
};

export const saveServerCommand = serverCommand({
  id: 'library.save',
  title: 'Save the Server',
  enabled: ({ config }) =>
    !!config.fromRecording || !useLibrary.getState().servers.some((saved) => saved.config.id === config.id),
  run: async ({ config }) => toast(`Saved ${(await engine.saveServer(config)).name}.`, 'success'),
});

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
  run: () => openServerExport(useLibrary.getState().servers.map(({ config }) => config.id)),
};

const tapCommand: Command = {
  id: 'library.tap',
  title: 'Tap a Saved Server in a Host…',
  menu: 'File',
  enabled: exportCommand.enabled,
  run() {
    const [first] = useLibrary.getState().servers;
    if (first) openTapDialog(first.config);
  },
};

export const libraryCommands: Command[] = [
  newServerCommand,
  saveServerCommand,
  importCommand,
  exportCommand,
  tapCommand,
];
