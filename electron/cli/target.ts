// TARGET and the options that go with it, for every command that takes one.
import { resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { NetworkSettings, ServerConfig, Setting, TargetInput } from '#shared/servers/config';
import { newServer, parseAssignment, urlIn } from '#shared/servers/target';
import { headerValue, parseHeaderLine } from '#shared/wire/http-head';
import { REVISIONS } from '#shared/wire/revisions';
import { findSavedServer } from '../engine/library/saved-servers';
import { authFrom, typedAuth, withAuthOptions, type AuthOptions } from './auth-options';
import { warn } from './output';

export interface TargetOptions extends AuthOptions {
  server?: string;
  module?: string;
  header?: string[];
  env?: string[];
  secret?: string[];
  inheritEnv?: boolean;
  cwd?: string;
  timeout?: number;
  transport?: 'auto' | 'http' | 'sse';
  protocol?: string;
  record?: string;
  resume?: string;
  ca?: string;
  cert?: string;
  key?: string;
  insecure?: boolean;
  proxy?: string;
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function seconds(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text))))
    throw new InvalidArgumentError('Give a number of seconds above 0.');
  return Number(text);
}

export function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a port from 0 to 65535.');
  return Number(text);
}

export const withNetworkOptions = (command: Command): Command =>
  command
    .option('--ca <file>', 'also trust this certificate authority (PEM)')
    .option('--cert <file>', 'a client certificate (PEM)')
    .option('--key <file>', "the client certificate's key, with any passphrase in WIRELENS_KEY_PASSPHRASE")
    .option('--insecure', "do not verify the server's TLS certificate")
    .option('--proxy <url>', 'a proxy, or "none" (default: HTTPS_PROXY, HTTP_PROXY and NO_PROXY)');

export const secretOption = (): Option =>
  new Option(
    '--secret <which>',
    "a variable, a header or an argument's position to mask, whatever its name (repeatable)",
  ).argParser<string[] | undefined>(collect);

/** A misspelt name would leave the value in the clear. */
function checkSecretNames({ secret = [], env = [], header = [], server, inheritEnv }: TargetOptions): void {
  const given = [...env, ...header].map((setting) => setting.split(/[=:]/, 1)[0]?.trim().toLowerCase());
  const isKnown = (which: string) =>
    /^\d+$/.test(which) || given.includes(which.toLowerCase()) || (inheritEnv && which in process.env);
  if (server === undefined && !secret.every(isKnown))
    throw new Error("--secret takes the name of an --env or a --header, or an argument's position (1 is the first).");
}

function markSecrets({ target }: ServerConfig, marked: string[]): void {
  const names = new Set(marked.map((name) => name.toLowerCase()));
  if (target.kind === 'stdio') {
    target.secretArgs.push(...marked.filter((which) => /^\d+$/.test(which)).map((position) => Number(position) - 1));
    if (target.inheritEnv) target.env.unshift(...marked.filter((name) => name in process.env).map(variable));
  }
  for (const setting of target.kind === 'url' ? target.headers : 'env' in target ? target.env : [])
    if (names.has(setting.name.toLowerCase())) setting.secret = true;
}

const withServerOptions = (command: Command): Command =>
  command
    .optionsGroup('TARGET is a URL, demo, -- COMMAND ARGS…, or one of the first two:')
    .option('--server <name>', 'a saved server')
    .option('--module <file>', 'a JavaScript module that exports a server or a factory')
    .option('--header <line>', "'Name: value', sent with every HTTP request (repeatable)", collect)
    .option('--env <assignment>', 'NAME=value for the server, or NAME to pass yours on (repeatable)', collect)
    .addOption(secretOption())
    .hook('preAction', () => checkSecretNames(command.opts()))
    .option('--inherit-env', 'give the server your whole environment')
    .option('--cwd <folder>', "the server's working folder")
    .option('--timeout <seconds>', 'how long to wait for an answer or progress (default: 60)', seconds)
    .addOption(new Option('--transport <kind>', 'the HTTP transport').choices(['auto', 'http', 'sse']))
    .addOption(new Option('--protocol <revision>', 'the revision to speak').choices(['auto', ...REVISIONS]))
    .option('--record <file>', 'write the traffic to a new .wirelens file')
    .addOption(
      new Option('--resume <file>', 'continue the session in a file from --record, and append to it').conflicts(
        'record',
      ),
    );

export const withTargetOptions = (command: Command): Command =>
  withAuthOptions(withNetworkOptions(withServerOptions(command)), port).optionsGroup('Options:');

/** What stands after `--`. Commander would mix it with the other arguments, so it is taken off first. */
export function splitArgv(argv: string[]): { own: string[]; command: string[] | undefined } {
  const dashes = argv.indexOf('--');
  return dashes < 0
    ? { own: argv, command: undefined }
    : { own: argv.slice(0, dashes), command: argv.slice(dashes + 1) };
}

export interface TargetArguments {
  word?: string;
  command?: string[];
  options: TargetOptions;
}

export const namesTarget = ({ command, options }: Omit<TargetArguments, 'word'>): boolean =>
  command !== undefined || options.server !== undefined || options.module !== undefined;

function baseServer(args: TargetArguments): ServerConfig {
  const { word, command, options } = args;
  const given = [word, command, options.server, options.module].filter((part) => part !== undefined);
  if (given.length !== 1) {
    throw new Error(
      `${given.length ? 'Name one server, not several' : 'Name a server'}: a URL, demo, --server NAME, --module FILE or -- COMMAND ARGS…`,
    );
  }
  if (options.server === undefined) return newServer(typedTarget(args));
  const saved =
    findSavedServer(options.server) ?? (options.server === 'demo' ? newServer({ kind: 'demo' }) : undefined);
  if (!saved)
    throw new Error(
      `There is no saved server called "${options.server}". Save one in the app, or use "wirelens import".`,
    );
  return saved;
}

function typedTarget({ word, command, options }: TargetArguments): TargetInput {
  if (command) {
    const [program, ...args] = command;
    if (!program) throw new Error('Put the command that starts the server after "--".');
    return { kind: 'stdio', command: program, args };
  }
  if (options.module !== undefined) return { kind: 'module', file: resolve(options.module) };
  if (word === 'demo') return { kind: 'demo' };
  const url = urlIn(word ?? '');
  if (!url) throw new Error(`"${word}" is not a URL. To start a command, put it after "--": -- node server.js`);
  return { kind: 'url', url };
}

function variable(assignment: string): Setting {
  const inherited = process.env[assignment];
  const setting =
    parseAssignment(assignment) ?? (inherited === undefined ? undefined : { name: assignment, value: inherited });
  if (!setting) throw new Error('--env takes NAME=value, or the NAME of a variable that is set.');
  return setting;
}

function networkFrom({ ca, cert, key, insecure, proxy }: TargetOptions): NetworkSettings {
  const [caFile, certFile, keyFile] = [ca, cert, key].map((path) => path && resolve(path));
  const given = { caFile, certFile, keyFile, passphrase: cert && process.env.WIRELENS_KEY_PASSPHRASE, insecure, proxy };
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
}

export function serverFrom(args: TargetArguments): ServerConfig {
  const { header = [], env = [], inheritEnv, cwd, timeout, transport, protocol } = args.options;
  const server = baseServer(args);
  const { target, options } = server;
  const network = networkFrom(args.options);
  const misfit = (option: string, given: unknown, needs: string) => {
    if (given) throw new Error(`${option} applies only to ${needs}.`);
  };
  if (target.kind === 'url') {
    const given = header.map(parseHeaderLine);
    const kept = target.headers.filter(({ name }) => headerValue(given, name) === undefined);
    target.headers = [...kept, ...given.map(([name, value]) => ({ name, value }))];
    target.transport = transport ?? target.transport;
    Object.assign(target.network, network);
    target.auth = authFrom(target.auth, args.options);
    if (target.network.insecure) warn("The server's TLS certificate is not verified.");
  } else {
    misfit('--header or --transport', header.length || (transport && transport !== 'auto'), 'a URL');
    misfit('A sign-in option', Object.keys(typedAuth(args.options)).length, 'a URL');
    misfit('A TLS or proxy option', Object.keys(network).length, 'a URL');
  }
  if ('env' in target) target.env.push(...env.map(variable));
  if (target.kind === 'stdio') {
    target.cwd = cwd === undefined ? target.cwd : resolve(cwd);
    target.inheritEnv ||= inheritEnv ?? false;
  } else misfit('--cwd or --inherit-env', cwd ?? inheritEnv, 'a command');
  markSecrets(server, args.options.secret ?? []);
  options.protocol = protocol ?? options.protocol;
  if (timeout !== undefined) options.timeoutMs = timeout * 1000;
  return server;
}
