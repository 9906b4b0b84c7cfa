import { describeSignOut } from '#shared/api/auth';
import { serverCommand, type Command } from '../../../state/command';
import { engine, useWorkspace } from '../../../state/engine';
import { host } from '../../../state/host';
import { selectedServer } from '../../../state/servers';
import { toast } from '../../../ui/toast';

export const refreshCommand = serverCommand({
  id: 'auth.refresh',
  title: 'Refresh the Access Token',
  enabled: ({ auth }) => auth?.grant?.refreshable === true,
  run: ({ config }) => engine.refreshAuth(config.id),
});

/** Any server at a URL may have a token, from an earlier run or earlier settings. */
export const forgetCommand = serverCommand({
  id: 'auth.forget',
  title: 'Sign Out and Forget the Tokens',
  enabled: ({ config }) => config.target.kind === 'url',
  async run({ config }) {
    const result = await engine.signOut(config.id);
    toast(describeSignOut(result), result.problem ? 'warning' : 'neutral');
  },
});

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
