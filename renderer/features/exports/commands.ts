import type { Command } from '../../state/commands/command';
import { useLogState } from '../../state/engine';
import { useLog } from '../log/store';
import { copyAsCurl, openExport } from './store';

export const exportCommand: Command = {
  id: 'export.open',
  title: 'Export the Log…',
  menu: 'File',
  shortcut: 'Mod+Shift+X',
  enabled: () => useLogState.getState().total > 0,
  run: () => openExport(),
};

export const exportCommands: Command[] = [
  exportCommand,
  {
    id: 'export.curl',
    title: 'Copy the Selected Rows as curl',
    menu: 'File',
    enabled: () => useLog.getState().selection.length > 0,
    run: copyAsCurl,
  },
];
