import type { Command } from '../../state/command';
import { deferred, showDialog } from '../../ui';

const Palette = deferred(() => import('./Palette'));
const ShortcutSheet = deferred(() => import('./ShortcutSheet'));

export const preloadPalette = Palette.preload;

export const paletteCommand: Command = {
  id: 'palette.open',
  title: 'Go to Anything…',
  menu: 'View',
  shortcut: 'Mod+K',
  run: () => showDialog(Palette, {}),
};

export const shortcutsCommand: Command = {
  id: 'palette.shortcuts',
  title: 'Keyboard Shortcuts',
  menu: 'Help',
  shortcut: 'Mod+/',
  run: () => showDialog(ShortcutSheet, {}),
};
