import { createRef } from 'react';
import { viewCommand, type Command } from '../state/commands/command';
import { preferences } from '../state/host/preferences';
import { focusNextPane } from '../ui/focus';
import type { SplitHandle } from '../ui/Split';
import { UNDO } from '../ui/toast';

export const workbench = createRef<HTMLDivElement>();
export const sidebarSplit = createRef<SplitHandle>();
export const stageSplit = createRef<SplitHandle>();

const THEMES = { system: 'System Theme', light: 'Light Theme', dark: 'Dark Theme' };

document.documentElement.dataset.theme = preferences.getItem('theme') ?? 'system';

export const themeCommands: Command[] = Object.entries(THEMES).map(([theme, title]) => ({
  id: `theme.${theme}`,
  title,
  menu: 'View',
  run: () => preferences.setItem('theme', (document.documentElement.dataset.theme = theme)),
}));

export const sidebarCommand: Command = {
  id: 'view.sidebar',
  title: 'Show or Hide the Servers',
  menu: 'View',
  shortcut: 'Mod+B',
  run: () => sidebarSplit.current?.toggle(),
};

export const appCommands: Command[] = [
  sidebarCommand,
  { id: 'view.next', title: 'Go to the Next Pane', menu: 'View', shortcut: 'F6', run: () => focusNextPane(1) },
  {
    id: 'view.previous',
    title: 'Go to the Previous Pane',
    menu: 'View',
    shortcut: 'Shift+F6',
    run: () => focusNextPane(-1),
  },
  viewCommand({ ...UNDO, title: 'Bring Back a Draft or Note', menu: 'File' }),
  ...themeCommands,
];
