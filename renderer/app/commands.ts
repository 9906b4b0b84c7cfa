import { createRef } from 'react';
import type { Command } from '../commands/command';
import type { SplitHandle } from '../ui/Split';

export const sidebarSplit = createRef<SplitHandle>();
export const stageSplit = createRef<SplitHandle>();

const THEMES = { system: 'System Theme', light: 'Light Theme', dark: 'Dark Theme' };

document.documentElement.dataset.theme = localStorage.getItem('theme') ?? 'system';

export const themeCommands: Command[] = Object.entries(THEMES).map(([theme, title]) => ({
  id: `theme.${theme}`,
  title,
  menu: 'View',
  run: () => localStorage.setItem('theme', (document.documentElement.dataset.theme = theme)),
}));

export const appCommands: Command[] = [
  {
    id: 'view.sidebar',
    title: 'Show or Hide the Servers',
    menu: 'View',
    shortcut: 'Mod+B',
    run: () => sidebarSplit.current?.toggle(),
  },
  ...themeCommands,
];
