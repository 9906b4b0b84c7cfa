import type { TapSnippet } from '#shared/api/tap';
import { writeConfig } from '#shared/import/write';
import { hasMask } from '#shared/secrets/masks';
import { joinCommandLine } from '#shared/servers/command-line';
import type { ServerConfig, Target, TargetOf } from '#shared/servers/config';
import { newServer } from '#shared/servers/target';
import { dataFolder, digest } from '../files';
import { splitSecrets } from '../secrets/config';
import { ownCommand } from './own-command';

interface Tapped {
  target: Target;
  command?: string;
}

/** A port that stays the same for a server, below the ranges that systems hand out. */
const portFor = (origin: string): number => 20_000 + (Number.parseInt(digest(origin).slice(0, 6), 16) % 10_000);

function tapCommand(...words: string[]): ReturnType<typeof ownCommand> {
  const { command, args, env } = ownCommand('tap', ...words);
  // The host does not share this app's environment, and the app has to find the recording.
  return {
    command,
    args,
    env: process.env.WIRELENS_HOME ? [...env, { name: 'WIRELENS_HOME', value: dataFolder() }] : env,
  };
}

function tappedUrl(target: TargetOf<'url'>): Tapped {
  const [, scheme = '', user = '', host = '', path = '', query = ''] =
    /^(\w+:\/\/)([^/?#]*@)?([^/?#]*)([^?#]*)(.*)$/s.exec(target.url) ?? [];
  if (!URL.canParse(scheme + host) || host.includes('$'))
    throw new Error("The server's host or port is a variable. Write it out in the server's settings first.");
  const port = portFor(scheme + host);
  const { command, args, env } = tapCommand(
    '--listen',
    String(port),
    scheme + host + (hasMask(path) || path.includes('$') ? '' : path),
  );
  const assignments = env.map(({ name, value }) =>
    process.platform === 'win32' ? `set "${name}=${value}" && ` : `${name}=${joinCommandLine([value])} `,
  );
  return {
    target: { ...target, url: `http://${user}127.0.0.1:${port}${path}${query}` },
    command: assignments.join('') + joinCommandLine([command, ...args]),
  };
}

function tapped({ target, name }: ServerConfig): Tapped {
  if (target.kind === 'url') return tappedUrl(target);
  if (target.kind === 'module')
    throw new Error('A module runs inside Wirelens, so no other host can start it. Tap the command that serves it.');
  if (target.kind === 'demo') return { target: newServer({ kind: 'stdio', ...tapCommand('demo') }).target };
  // Several hosts have no setting for the working folder.
  const folder = target.cwd ? ['--cwd', target.cwd] : [];
  const { command, args, env } = tapCommand('--name', name, ...folder, '--', target.command, ...target.args);
  return { target: { ...target, command, args, cwd: undefined, env: [...target.env, ...env] } };
}

export function tapSnippet(server: ServerConfig, hostName: string): TapSnippet {
  const { config } = splitSecrets(server);
  const { target, command } = tapped(config);
  return {
    config: writeConfig([{ ...config, target }], hostName).text,
    command,
    hasSecrets: hasMask(JSON.stringify(target)),
  };
}
