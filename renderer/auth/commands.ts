import type { AuthState } from '#shared/api/auth';
import type { Command } from '../commands/command';
import { engine } from '../engine';
import { selectedServer } from '../servers/actions';

const command = (
  id: string,
  title: string,
  enabled: (auth: AuthState) => unknown,
  run: (serverId: string) => Promise<void>,
): Command => ({
  id: `auth.${id}`,
  title,
  menu: 'Server',
  enabled() {
    const auth = selectedServer()?.auth;
    return Boolean(auth && enabled(auth));
  },
  run() {
    const server = selectedServer();
    return server && run(server.config.id);
  },
});

export const refreshCommand = command(
  'refresh',
  'Refresh the Access Token',
  ({ grant }) => grant?.refreshable,
  (serverId) => engine.refreshAuth(serverId),
);

export const forgetCommand = command(
  'forget',
  'Sign Out and Forget the Tokens',
  ({ grant }) => grant,
  (serverId) => engine.signOut(serverId),
);

export const authCommands = [refreshCommand, forgetCommand];
