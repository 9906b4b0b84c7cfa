import type { Command } from '../commands/command';
import { MOCKS_SHORTCUT, showMocks } from './store';

export const mockCommands: Command[] = [
  { id: 'mock.show', title: 'Running Mocks…', menu: 'Server', shortcut: MOCKS_SHORTCUT, run: showMocks },
];
