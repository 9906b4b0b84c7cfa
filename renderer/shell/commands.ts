import { createRef } from 'react';
import { viewCommand, type Command } from '../state/command';
import { preferences } from '../state/preferences';
import { toggleEnlarged } from '../ui/enlarge';
import { focusNextPane } from '../ui/focus';
import type { SplitHandle } from '../ui/Split';
import { UNDO } from '../ui/toast';
import { paletteCommand, shortcutsCommand } from './palette/commands';

export const sidebar = createRef<SplitHandle>();

const THEMES = { system: 'System Theme', light: 'Light Theme', dark: 'Dark Theme' };

document.documentElement.dataset.theme = preferences.getItem('theme') ?? 'system';

export const themeCommands: Command[] = Object.entries(THEMES).map(([theme, title]) => ({
  id: `theme.${theme}`,
  title,
  menu: 'View',
  run: () => preferences.setItem('theme', (document.documentElement.dataset.theme = theme)),
}));

export const enlargeCommand: Command = {
  id: 'view.enlarge',
  title: 'Enlarge or Restore the Pane',
  menu: 'View',
  shortcut: 'F9',
  run: () => toggleEnlarged(),
};

export const nextTabCommand = viewCommand({
  id: 'tab.next',
  title: 'Go to the Next Tab',
  menu: 'View',
  shortcut: 'F7',
});
export const previousTabCommand = viewCommand({
  id: 'tab.previous',
  title: 'Go to the Previous Tab',
  menu: 'View',
  shortcut: 'Shift+F7',
});
export const closeTabCommand = viewCommand({ id: 'tab.close', title: 'Close the Tab', menu: 'View', shortcut: 'F4' });

export const windowCommands: Command[] = [
  paletteCommand,
  nextTabCommand,
  previousTabCommand,
  closeTabCommand,
  enlargeCommand,
  {
    id: 'view.sidebar',
    title: 'Show or Hide the Servers',
    menu: 'View',
    shortcut: 'Mod+B',
    needsAllPanes: true,
    run: () => sidebar.current?.toggle(),
  },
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
  shortcutsCommand,
];
