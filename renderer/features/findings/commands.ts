import type { Command } from '../../state/commands/command';
import { togglePanel } from './store';

export const FINDINGS_SHORTCUT = 'Mod+Shift+U';

export const findingsCommands: Command[] = [
  {
    id: 'findings.toggle',
    title: 'Show or Hide Findings',
    menu: 'View',
    shortcut: FINDINGS_SHORTCUT,
    run: togglePanel,
  },
];
