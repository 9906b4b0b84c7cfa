import type { Command } from '../../state/commands/command';
import { selectedServer } from '../servers/actions';
import { startCheck } from './store';

export const checkCommands: Command[] = [
  {
    id: 'check.run',
    title: 'Check the Server',
    menu: 'Server',
    enabled: () => selectedServer() !== undefined,
    run() {
      const server = selectedServer();
      return server && startCheck(server.config.id);
    },
  },
];
