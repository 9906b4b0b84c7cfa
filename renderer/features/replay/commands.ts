import type { Command } from '../../state/commands/command';
import { useReplay } from './store';

export const replayCommands: Command[] = [
  {
    id: 'replay.open',
    title: 'Replay a Fixture…',
    menu: 'File',
    shortcut: 'Mod+Shift+H',
    run: () => useReplay.setState({ open: true }),
  },
];
