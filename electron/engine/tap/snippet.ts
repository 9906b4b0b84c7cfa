import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, isAbsolute, join, resolve } from 'node:path';
import type { TapSnippet } from '#shared/api/tap';
import { writeConfig } from '#shared/import/write';
import { hasMask, replaceMasks } from '#shared/secrets/masks';
import { isSecretName } from '#shared/secrets/names';
import { joinCommandLine } from '#shared/servers/command-line';
import type { NetworkSettings, ServerConfig, Target, TargetOf, Variable } from '#shared/servers/config';
import { serverAtHome } from '#shared/servers/home';
import { newServer } from '#shared/servers/target';
import { variablesIn } from '#shared/servers/variables';
import { dataFolder, digest } from '../files';
import { splitSecrets } from '../secrets/config';
import { childEnvironment } from '../transports/environment';
import { ownCommand } from './own-command';

interface Tapped {
  target: Target;
  command?: string;
}

/** A port that stays the same for a server, below the ranges that systems hand out. */
const portFor = (origin: string): number => 20_000 + (Number.parseInt(digest(origin).slice(0, 6), 16) % 10_000);

function tapCommand(...words: string[]): ReturnType<typeof ownCommand> {
  if (process.env.APPIMAGE)
    throw new Error(
      "An AppImage's files move at each start, so a host cannot find the tap. Use the deb or the npm package.",
    );
  const { command, args, env } = ownCommand('tap', ...words);
  // The host does not share this app's environment, and the app has to find the recording.
  return {
    command,
    args,
    env: process.env.WIRELENS_HOME ? [...env, { name: 'WIRELENS_HOME', value: dataFolder() }] : env,
  };
}

/** The marks that a host's configuration has no place for. */
function secretOptions({ target, variables }: ServerConfig): string[] {
  const isSecret = ({ token, name }: Variable) =>
    isSecretName(name) || variables.some((listed) => listed.token === token && listed.secret);
  const holdsSecret = (text: string) => variablesIn(text).some(isSecret);
  const settings = target.kind === 'url' ? target.headers : 'env' in target ? target.env : [];
  const names = settings
    .filter(({ name, value, secret }) => !isSecretName(name) && (secret || holdsSecret(value)))
    .map(({ name }) => name);
  const positions =
    target.kind === 'stdio'
      ? target.args.flatMap((text, index) =>
          target.secretArgs.includes(index) || holdsSecret(text) ? String(index + 1) : [],
        )
      : [];
  return [...names, ...positions].flatMap((which) => ['--secret', which]);
}

function networkOptions({ caFile, certFile, keyFile, insecure, proxy }: NetworkSettings): string[] {
  const values = {
    '--ca': caFile,
    '--cert': certFile,
    '--key': keyFile,
    '--proxy': proxy && replaceMasks(proxy, () => 'PASSWORD'),
  };
  return [
    ...Object.entries(values).flatMap(([option, value]) => (value ? [option, value] : [])),
    ...(insecure ? ['--insecure'] : []),
  ];
}

function tappedUrl(target: TargetOf<'url'>, options: string[]): Tapped {
  const [, scheme = '', user = '', host = '', path = '', query = ''] =
    /^(\w+:\/\/)([^/?#]*@)?([^/?#]*)([^?#]*)(.*)$/s.exec(target.url) ?? [];
  if (!URL.canParse(scheme + host) || host.includes('$'))
    throw new Error("The server's host or port is a variable. Write it out in the server's settings first.");
  const port = portFor(scheme + host);
  const { command, args, env } = tapCommand(
    ...options,
    '--listen',
    String(port),
    scheme + host + (hasMask(path) || path.includes('$') ? '' : path),
  );
  const assignments = env.map(({ name, value }) =>
    process.platform === 'win32' ? `set "${name}=${value}" && ` : `${name}=${joinCommandLine([value])} `,
  );
  return {
    // TLS and the proxy are the tap's business now.
    target: { ...target, url: `http://${user}127.0.0.1:${port}${path}${query}`, network: {} },
    command:
      assignments.join('') +
      (process.platform === 'win32'
        ? [command, ...args].map((word) => `"${word}"`).join(' ')
        : joinCommandLine([command, ...args])),
  };
}

/** Where Wirelens finds the command, since a host that was started from a dock may not. */
async function located({ command, env }: TargetOf<'stdio'>): Promise<string> {
  if (basename(command) !== command || process.platform === 'win32') return command;
  const { PATH = '' } = await childEnvironment(env);
  const places = PATH.split(delimiter)
    .filter(isAbsolute)
    .map((folder) => join(folder, command));
  return places.find((path) => existsSync(path) && statSync(path).isFile()) ?? command;
}

/** The folder in which Wirelens runs the command, if that matters. */
function folderOf({ command, args, cwd }: TargetOf<'stdio'>, workspaceFolder: string | undefined): string | undefined {
  if (cwd && variablesIn(cwd).length > 0) return cwd;
  const namesRelativePath = [command, ...args].some((word) => !isAbsolute(word) && existsSync(word));
  return cwd || workspaceFolder || namesRelativePath ? resolve(workspaceFolder ?? '', cwd ?? '') : undefined;
}

async function tapped(server: ServerConfig): Promise<Tapped> {
  const { target, name } = server;
  const options = secretOptions(server);
  if (target.kind === 'url') return tappedUrl(target, [...options, ...networkOptions(target.network)]);
  if (target.kind === 'module')
    throw new Error('A module runs inside Wirelens, so no other host can start it. Tap the command that serves it.');
  if (target.kind === 'demo') return { target: newServer({ kind: 'stdio', ...tapCommand('demo') }).target };
  // Several hosts have no setting for the working folder.
  const cwd = folderOf(target, server.workspaceFolder);
  const folder = cwd ? ['--cwd', cwd] : [];
  const { command, args, env } = tapCommand(
    '--name',
    name,
    ...folder,
    ...options,
    '--',
    await located(target),
    ...target.args,
  );
  return { target: { ...target, command, args, cwd: undefined, env: [...target.env, ...env] } };
}

export async function tapSnippet(server: ServerConfig, hostName: string): Promise<TapSnippet> {
  const { config } = splitSecrets(server);
  const { target, command } = await tapped(serverAtHome(config, homedir()));
  const { text, incomplete } = writeConfig([{ ...config, target }], hostName);
  const lacks = incomplete.flatMap((written) => written.lacks);
  if (config.target.kind === 'url' && config.target.network.passphrase)
    lacks.push("the key's passphrase, which the tap reads from WIRELENS_KEY_PASSPHRASE");
  return {
    config: text,
    lacks,
    command,
    hasSecrets: hasMask(JSON.stringify(target)),
  };
}
