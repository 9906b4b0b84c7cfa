import type { Command } from '../../state/commands/command';
import { toggleStats } from './store';

export const statsCommand: Command = { id: 'stats.toggle', title: 'Statistics', menu: 'View', run: toggleStats };
