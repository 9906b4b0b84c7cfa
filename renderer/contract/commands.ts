import type { ServerConfig } from '#shared/servers/config';
import type { Command } from '../commands/command';
import { selectedServer } from '../servers/actions';
import { saveContract, useContract } from './store';

const onTools = (id: string, title: string, run: (config: ServerConfig) => unknown): Command => ({
  id,
  title,
  menu: 'Server',
  enabled: () => selectedServer()?.lists.tools !== undefined,
  run() {
    const server = selectedServer();
    return server && run(server.config);
  },
});

export const contractCommands: Command[] = [
  onTools('contract.compare', 'Compare Tools…', ({ id }) => useContract.setState({ serverId: id })),
  onTools('contract.save', 'Save Tools as a Contract…', saveContract),
];
