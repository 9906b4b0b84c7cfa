// The server that TARGET and its options describe.
import { resolve } from 'node:path';
import { namesHome } from '#shared/servers/command-line';
import type { NetworkSettings, ServerConfig, Setting, TargetInput } from '#shared/servers/config';
import { commandOf, newServer, parseAssignment, urlIn } from '#shared/servers/target';
import { headerValue, parseHeaderLine } from '#shared/wire/http-head';
import { serverNamed } from '../engine/service/command-line';
import { authFrom, typedAuth } from './auth-options';
import { warn } from './output';
import type { TargetOptions } from './target';

function markSecrets({ target }: ServerConfig, marked: string[]): void {
  const names = new Set(marked.map((name) => name.toLowerCase()));
  if (target.kind === 'stdio') {
    target.secretArgs.push(...marked.filter((which) => /^\d+$/.test(which)).map((position) => Number(position) - 1));
    if (target.inheritEnv) target.env.unshift(...marked.filter((name) => name in process.env).map(variable));
  }
  for (const setting of target.kind === 'url' ? target.headers : 'env' in target ? target.env : [])
    if (names.has(setting.name.toLowerCase())) setting.secret = true;
}

function baseServer(word: string | undefined, options: TargetOptions): ServerConfig {
  const given = [word, options.command, options.server, options.module].filter((part) => part !== undefined);
  if (given.length !== 1) {
    throw new Error(
      `${given.length ? 'Name one server, not several' : 'Name a server'}: a URL, demo, --server NAME, --module FILE or -- COMMAND ARGS…`,
    );
  }
  return options.server === undefined ? newServer(typedTarget(word, options)) : serverNamed(options.server);
}

function typedTarget(word: string | undefined, { command, module }: TargetOptions): TargetInput {
  if (command) {
    // The shell has filled in every `~` that the person wanted it to.
    const [program, ...args] = command.map((text) => ({ text, quoted: namesHome(text) }));
    if (!program?.text) throw new Error('Put the command that starts the server after "--".');
    return commandOf(program, args);
  }
  if (module !== undefined) return { kind: 'module', file: resolve(module) };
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

export function serverFrom(word: string | undefined, typed: TargetOptions): ServerConfig {
  const { header = [], env = [], inheritEnv, cwd, timeout, transport, protocol } = typed;
  const server = baseServer(word, typed);
  const { target, options } = server;
  const network = networkFrom(typed);
  const misfit = (option: string, given: unknown, needs: string) => {
    if (given) throw new Error(`${option} applies only to ${needs}.`);
  };
  if (target.kind === 'url') {
    const given = header.map(parseHeaderLine);
    const kept = target.headers.filter(({ name }) => headerValue(given, name) === undefined);
    target.headers = [...kept, ...given.map(([name, value]) => ({ name, value }))];
    target.transport = transport ?? target.transport;
    Object.assign(target.network, network);
    target.auth = authFrom(target.auth, typed);
    if (target.network.insecure) warn("The server's TLS certificate is not verified.");
  } else {
    misfit('--header or --transport', header.length || (transport && transport !== 'auto'), 'a URL');
    misfit('A sign-in option', Object.keys(typedAuth(typed)).length, 'a URL');
    misfit('A TLS or proxy option', Object.keys(network).length, 'a URL');
  }
  if ('env' in target) target.env.push(...env.map(variable));
  if (target.kind === 'stdio') {
    target.cwd = cwd === undefined ? target.cwd : resolve(cwd);
    target.inheritEnv ||= inheritEnv ?? false;
  } else misfit('--cwd or --inherit-env', cwd ?? inheritEnv, 'a command');
  markSecrets(server, typed.secret ?? []);
  options.protocol = protocol ?? options.protocol;
  if (timeout !== undefined) options.timeoutMs = timeout * 1000;
  return server;
}
