import type { Command } from '../../state/command';
import { usePresenting } from '../../state/presenting';

export const presentCommand: Command = {
  id: 'present.toggle',
  title: 'Start or End Presentation Mode',
  menu: 'View',
  shortcut: 'F8',
  run: () => usePresenting.setState((presenting) => !presenting, true),
};
