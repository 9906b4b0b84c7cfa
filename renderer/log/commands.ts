import type { Command } from '../commands/command';
import { FILTER_BOX_ID } from './FilterBox';
import { followTail } from './store';

export const logCommands: Command[] = [
  {
    id: 'log.filter',
    title: 'Filter the Log',
    menu: 'View',
    shortcut: 'Mod+Shift+F',
    run: () => document.getElementById(FILTER_BOX_ID)?.focus(),
  },
  { id: 'log.follow', title: 'Go to the Latest Row', menu: 'View', run: followTail },
];
