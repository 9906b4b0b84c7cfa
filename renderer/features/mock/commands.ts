import type { Command } from '../../state/commands/command';
import { showMocks } from './store';

export const mockCommands: Command[] = [{ id: 'mock.show', title: 'Running Mocks…', menu: 'Server', run: showMocks }];
