import type { Command } from '../../state/commands/command';
import { selectedServer } from '../servers/actions';
import { saveContract, useContract } from './store';

const hasTools = () => selectedServer()?.lists.tools !== undefined;

export const contractCommands: Command[] = [
  {
    id: 'contract.compare',
    title: 'Compare Tools…',
    menu: 'Server',
    shortcut: 'Mod+Shift+D',
    enabled: hasTools,
    run: () => useContract.setState({ serverId: selectedServer()?.config.id }),
  },
  {
    id: 'contract.save',
    title: 'Save Tools as a Contract…',
    menu: 'Server',
    enabled: hasTools,
    run() {
      const server = selectedServer();
      return server && saveContract(server.config);
    },
  },
];
