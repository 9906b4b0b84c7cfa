import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, isAbsolute, join, resolve, sep } from 'node:path';
import type { TapSnippet } from '#shared/api/tap';
import { writeConfig } from '#shared/import/write';
import { hasMask, replaceMasks } from '#shared/secrets/masks';
import { isSecretName } from '#shared/secrets/names';
import { joinCommandLine } from '#shared/servers/command-line';
import type { NetworkSettings, ServerConfig, Target, TargetOf, Variable } from '#shared/servers/config';
import { serverAtHome } from '#shared/servers/home';
import { newServer } from '#shared/servers/target';
import { variablesIn } from '#shared/servers/variables';
import { childEnvironment } from '../../net/transports/environment';
import { splitSecrets } from '../../recording/masking/config';
import { dataFolder, digest } from '../../system/files';
import { findProgram } from '../../system/programs';
import { ownCommand } from './own-command';

interface Tapped {
  target: Target;
  command?: string;
}

/** A port that stays the same for a server, below the ranges that systems hand out. */
const portFor = (origin: string): number => 20_000 + (Number.parseInt(digest(origin).slice(0, 6), 16) % 10_000);

function tapCommand(...words: string[]): ReturnType<typeof ownCommand> {
  const { APPIMAGE, APPDIR } = process.env;
  // The terminal of an editor that is an AppImage hands both variables down.
  if (APPIMAGE && APPDIR && ownCommand().args[0]?.startsWith(join(APPDIR, sep)))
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

/** PowerShell takes typographic quotes for plain ones. */
const quoteForPowerShell = (word: string): string => `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;

function terminalLine({ command, args, env }: ReturnType<typeof ownCommand>): string {
  if (process.platform !== 'win32')
    return (
      env.map(({ name, value }) => `${name}=${joinCommandLine([value])} `).join('') +
      joinCommandLine([command, ...args])
    );
  const assignments = env.map(({ name, value }) => `$env:${name} = ${quoteForPowerShell(value)}; `).join('');
  const line = `${assignments}& ${[command, ...args].map(quoteForPowerShell).join(' ')}`;
  // PowerShell waits for a windowed program only in a pipeline. Left set, the variable would break each Electron app.
  return process.versions.electron ? `try { ${line} | Out-Host } finally { $env:ELECTRON_RUN_AS_NODE = $null }` : line;
}

function tappedUrl(target: TargetOf<'url'>, options: string[]): Tapped {
  const [, scheme = '', user = '', host = '', path = '', query = ''] =
    /^(\w+:\/\/)([^/?#]*@)?([^/?#]*)([^?#]*)(.*)$/s.exec(target.url) ?? [];
  if (!URL.canParse(scheme + host) || host.includes('$'))
    throw new Error("The server's host or port is a variable. Write it out in the server's settings first.");
  const port = portFor(scheme + host);
  const tap = tapCommand(
    ...options,
    '--listen',
    String(port),
    scheme + host + (hasMask(path) || path.includes('$') ? '' : path),
  );
  return {
    // TLS and the proxy are the tap's business now.
    target: { ...target, url: `http://${user}127.0.0.1:${port}${path}${query}`, network: {} },
    command: terminalLine(tap),
  };
}

/** Where Wirelens finds the command, since a host that was started from a dock may not. */
async function located({ command, env }: TargetOf<'stdio'>): Promise<string> {
  if (basename(command) !== command || process.platform === 'win32') return command;
  return findProgram(command, '.', (await childEnvironment(env)).PATH) ?? command;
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
    shell: process.platform === 'win32' ? 'PowerShell' : undefined,
    hasSecrets: hasMask(JSON.stringify(target)),
  };
}
