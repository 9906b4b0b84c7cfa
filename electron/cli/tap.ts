import { resolve } from 'node:path';
import type { TargetOf } from '#shared/servers/config';
import { newServer } from '#shared/servers/target';
import { Feed } from '../engine/features/tap/feed';
import { ownCommand } from '../engine/features/tap/own-command';
import type { TapStart } from '../engine/features/tap/sightings';
import { exitFor, onStopSignal } from '../launch/signals';
import { print, warn } from './output';
import { serverFrom } from './server-from';
import type { TargetArguments, TargetOptions } from './target';

export interface TapOptions extends TargetOptions {
  listen?: number;
  name?: string;
}

type Tapped = Omit<TapStart, 'choices'>;

async function savedServer(args: TargetArguments): Promise<Tapped> {
  const { config, shown, vault } = await (await import('./ready-server')).readyServer(args);
  return { server: config, shown, secrets: Array.from(vault.table, ({ name, value }) => [name, value]) };
}

/** The host has filled in its variables already, so whatever looks like one is left as it is. */
function typedServer(args: TargetArguments): Tapped {
  const server = serverFrom(args);
  const { target } = server;
  const shown =
    target.kind === 'stdio' ? { ...server, target: { ...target, cwd: target.cwd ?? process.cwd() } } : server;
  return { server, shown, secrets: [] };
}

/** Only the recording is told, so the traffic stays as it is. */
function withMarks({ server, shown, secrets }: Tapped, marked: string[]): Tapped {
  const { target } = server;
  if (target.kind === 'url') {
    const headers = [...target.headers, ...marked.map((name) => ({ name, value: '', secret: true }))];
    return { server: { ...server, target: { ...target, headers } }, shown, secrets };
  }
  const inherited = marked.flatMap((name): TapStart['secrets'] =>
    process.env[name] ? [[name, process.env[name]]] : [],
  );
  return { server, shown, secrets: [...secrets, ...inherited] };
}

function exitAs(code: number | null, signal: NodeJS.Signals | null): never {
  if (signal) {
    // Removing the last listener restores the default action, also of a signal that Node ignores.
    if (signal !== 'SIGKILL') process.on(signal, () => {}).removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  if (signal) exitFor(signal);
  process.exit(code);
}

async function runStdio(target: TargetOf<'stdio'>, feed: Feed): Promise<void> {
  const { tapStdio } = await import('../engine/features/tap/stdio');
  const { code, signal, problem } = await tapStdio(target, feed);
  if (problem) warn(problem);
  await feed.close();
  exitAs(code, signal);
}

async function runHttp(settings: TargetOf<'url'>, port: number, feed: Feed): Promise<void> {
  const [{ createHttpTap }, { openUpstream }, { listenOnLoopback }] = await Promise.all([
    import('../engine/features/tap/http'),
    import('../engine/features/tap/upstream'),
    import('../engine/system/loopback'),
  ]);
  const target = new URL(settings.url);
  const server = createHttpTap(await openUpstream(settings), feed);
  const origin = await listenOnLoopback(server, port);
  if (/^(?:localhost|127\.0\.0\.1)$/.test(target.hostname) && new URL(origin).port === target.port) {
    server.close();
    throw new Error(`Port ${target.port} is the server's own. Give --listen another one.`);
  }
  onStopSignal(() => {
    server.close();
    void feed.close().then(() => process.exit(0));
  });
  await print(origin + target.pathname + target.search);
}

export async function run(
  args: TargetArguments,
  { listen, name, record, secret = [], mask, unmask }: TapOptions,
): Promise<void> {
  const start = args.options.server === undefined ? typedServer(args) : await savedServer(args);
  if (name) start.shown = { ...start.shown, name };
  const feed = new Feed(
    { ...withMarks(start, secret), choices: { mask, unmask }, file: record && resolve(record) },
    warn,
  );
  const { target } =
    start.server.target.kind === 'demo' ? newServer({ kind: 'stdio', ...ownCommand('demo') }) : start.server;
  if (target.kind === 'url') {
    if (listen === undefined) throw new Error('To tap a URL, give a port for the host to connect to: --listen PORT');
    return runHttp(target, listen, feed);
  }
  if (listen !== undefined) throw new Error('--listen applies only to a URL. A command is tapped on stdio.');
  if (target.kind !== 'stdio')
    throw new Error('A module runs inside Wirelens and cannot be tapped. Tap the command that serves it.');
  return runStdio(target, feed);
}
