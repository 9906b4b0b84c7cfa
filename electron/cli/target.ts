// TARGET and the options that go with it, for every command that takes one.
import { homedir } from 'node:os';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { REVISIONS } from '#shared/wire/revisions';
import type { TypedChoices } from '../engine/service/command-line';
import { withAuthOptions, type AuthOptions } from './auth-options';

export interface TargetOptions extends AuthOptions, TypedChoices {
  /** What stands after `--`. */
  command?: string[];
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

export const withMaskOptions = (command: Command): Command =>
  command
    .option('--mask <which>', 'mask a doubtful value everywhere, by its listed name or by itself (repeatable)', collect)
    .option('--unmask <which>', 'mark a masked value as no secret, by its name or by itself (repeatable)', collect);

/** A misspelt name would leave the value in the clear. */
function checkSecretNames({ secret = [], env = [], header = [], server, inheritEnv }: TargetOptions): void {
  const given = [...env, ...header].map((setting) => setting.split(/[=:]/, 1)[0]?.trim().toLowerCase());
  const isKnown = (which: string) =>
    /^\d+$/.test(which) || given.includes(which.toLowerCase()) || (inheritEnv && which in process.env);
  if (server === undefined && !secret.every(isKnown))
    throw new Error("--secret takes the name of an --env or a --header, or an argument's position (1 is the first).");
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
  withAuthOptions(withNetworkOptions(withMaskOptions(withServerOptions(command))), port).optionsGroup('Options:');

/** What stands after `--`. Commander would mix it with the other arguments, so it is taken off first. */
export function splitArgv(argv: string[]): { own: string[]; command: string[] | undefined } {
  const dashes = argv.indexOf('--');
  // No shell expands the `~` of `--ca=~/ca.pem`, and PowerShell may expand none.
  const own = argv
    .slice(0, dashes < 0 ? undefined : dashes)
    .map((word) => word.replace(/(?<=^(?:--[\w-]+=)?)~(?=[/\\])/, homedir));
  return { own, command: dashes < 0 ? undefined : argv.slice(dashes + 1) };
}

export const namesTarget = ({ command, server, module }: TargetOptions): boolean =>
  (command ?? server ?? module) !== undefined;

/** Adds a command's name, options, help and action. Each file in `commands/` exports one. */
export type Declare = (program: Command) => void;
