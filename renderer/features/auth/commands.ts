import { describeSignOut } from '#shared/api/auth';
import type { ServerState } from '#shared/api/servers';
import type { Command } from '../../state/commands/command';
import { engine, useWorkspace } from '../../state/engine';
import { host } from '../../state/host';
import { selectedServer } from '../servers/actions';
import { toast } from '../../ui/toast';

const command = (
  id: string,
  title: string,
  enabled: (server: ServerState) => unknown,
  run: (serverId: string) => Promise<void>,
): Command => ({
  id: `auth.${id}`,
  title,
  menu: 'Server',
  enabled() {
    const server = selectedServer();
    return Boolean(server && enabled(server));
  },
  run() {
    const server = selectedServer();
    return server && run(server.config.id);
  },
});

export const refreshCommand = command(
  'refresh',
  'Refresh the Access Token',
  ({ auth }) => auth?.grant?.refreshable,
  (serverId) => engine.refreshAuth(serverId),
);

/** Any server at a URL may have a token, from an earlier run or earlier settings. */
export const forgetCommand = command(
  'forget',
  'Sign Out and Forget the Tokens',
  ({ config }) => config.target.kind === 'url',
  async (serverId) => {
    const result = await engine.signOut(serverId);
    toast(describeSignOut(result), result.problem ? 'warning' : 'neutral');
  },
);

/** The selected server's, or else the first that waits. */
const signInUrl = () =>
  [selectedServer(), ...useWorkspace.getState().servers].flatMap((server) =>
    server?.auth?.prompt?.kind === 'browser' ? server.auth.prompt.url : [],
  )[0];

const browserCommand: Command = {
  id: 'auth.browser',
  title: 'Sign In with the Browser',
  menu: 'Server',
  enabled: () => signInUrl() !== undefined,
  run() {
    const url = signInUrl();
    return url && host.openUrl(url);
  },
};

export const authCommands = [browserCommand, refreshCommand, forgetCommand];
