import type { Command } from '../../state/commands/command';
import { useLogState } from '../../state/engine';
import { useDiagram } from './store';

export const diagramCommands: Command[] = [
  {
    id: 'diagram.toggle',
    title: 'Show or Hide the Sequence Diagram',
    menu: 'View',
    shortcut: 'Mod+Shift+G',
    enabled: () => useLogState.getState().total > 0,
    run: () => useDiagram.setState(({ open }) => ({ open: !open })),
  },
];
