import type { Command } from '../../state/commands/command';
import { usePalette } from './store';

export const paletteCommand: Command = {
  id: 'palette.open',
  title: 'Go to Anything…',
  menu: 'View',
  shortcut: 'Mod+K',
  run: () => usePalette.setState({ open: 'palette' }),
};

export const shortcutsCommand: Command = {
  id: 'palette.shortcuts',
  title: 'Keyboard Shortcuts',
  menu: 'Help',
  shortcut: 'Mod+/',
  run: () => usePalette.setState({ open: 'shortcuts' }),
};
