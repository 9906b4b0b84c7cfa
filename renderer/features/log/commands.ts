import { viewCommand, type Command } from '../../state/command';
import { engine, useLogState } from '../../state/engine';
import { closeTab, openTab } from '../../state/tabs';
import { tabId, useWindowState } from '../../state/window-state';
import { copyAsCurl, openExport } from './exports/scope';
import { findingsCommand } from './findings/commands';
import { editNote, NOTE_SHORTCUT } from './notes';
import { followTail, useLog } from '../../state/log/view';

export const filterCommand = viewCommand({
  id: 'log.filter',
  title: 'Filter the Log',
  menu: 'View',
  shortcut: 'Mod+Shift+F',
});

const hasRows = () => useLogState.getState().total > 0;

export const exportCommand: Command = {
  id: 'export.open',
  title: 'Export the Log…',
  menu: 'File',
  shortcut: 'Mod+Shift+X',
  enabled: hasRows,
  run: () => openExport(),
};

export const statsCommand: Command = {
  id: 'stats.toggle',
  title: 'Statistics',
  menu: 'View',
  run: () => useLog.setState(({ showsStats }) => ({ showsStats: !showsStats })),
};

const DIAGRAM = { kind: 'diagram' };

export const diagramCommand: Command = {
  id: 'diagram.toggle',
  title: 'Show or Hide the Sequence Diagram',
  menu: 'View',
  shortcut: 'Mod+Shift+G',
  enabled: hasRows,
  run: () => (useWindowState.getState().activeTab === tabId(DIAGRAM) ? closeTab(tabId(DIAGRAM)) : openTab(DIAGRAM)),
};

export const logCommands: Command[] = [
  exportCommand,
  {
    id: 'export.curl',
    title: 'Copy the Selected Rows as curl',
    menu: 'File',
    enabled: () => useLog.getState().selection.length > 0,
    run: copyAsCurl,
  },
  filterCommand,
  {
    id: 'log.note',
    title: 'Note on the Selected Row…',
    menu: 'View',
    shortcut: NOTE_SHORTCUT,
    enabled: () => useLog.getState().activeId !== undefined,
    async run() {
      const { activeId } = useLog.getState();
      if (activeId !== undefined) await editNote((await engine.detail(activeId)).row);
    },
  },
  { id: 'log.follow', title: 'Go to the Latest Row', menu: 'View', run: followTail },
  statsCommand,
  findingsCommand,
  diagramCommand,
];
