import { viewCommand, type Command } from '../../state/commands/command';
import { engine } from '../../state/engine';
import { editNote, NOTE_SHORTCUT } from './notes';
import { followTail, useLog } from './store';

export const filterCommand = viewCommand({
  id: 'log.filter',
  title: 'Filter the Log',
  menu: 'View',
  shortcut: 'Mod+Shift+F',
});

export const logCommands: Command[] = [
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
];
