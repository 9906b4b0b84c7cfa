// The command line's way into the engine. Each function loads only what its command needs.
import type { ImportPlan } from '#shared/api/library';
import type { Imported } from '#shared/import/imported';
import type { ServerConfig } from '#shared/servers/config';
import { newServer } from '#shared/servers/target';
import type { TapOptions, RunningTap } from '../features/tap/start';
import { startChild } from '../net/transports/child';
import { findSavedServer } from '../storage/library/saved-servers';
import { pace } from '../system/operation';
import { prepareServer, type Terminal } from './command/prepare';
import type { CommandOptions, fileMethods, serverMethods } from './methods/command';

export type { ListedSecret, Report } from '../model/gate/report';
export { typedValue, type TypedChoices } from '../recording/masking/table';
export type { ExactAnswer } from './methods/exact';
export type { CommandOptions, Terminal };
export type ServerCommand = Awaited<ReturnType<typeof serverMethods>>;
export type FileCommand = ReturnType<typeof fileMethods>;

export function serverNamed(name: string): ServerConfig {
  const saved = findSavedServer(name) ?? (name === 'demo' ? newServer({ kind: 'demo' }) : undefined);
  if (saved) return saved;
  throw new Error(`There is no saved server called "${name}". Save one in the app, or use "wirelens import".`);
}

/** With `connects`, a server's process starts at once, and does so while the engine loads. */
export async function openServer(
  named: ServerConfig,
  terminal: Terminal,
  options: CommandOptions & { saved: boolean },
): Promise<ServerCommand> {
  const prepared = await prepareServer(named, terminal, options.saved);
  const { target } = prepared.config;
  // A file may yet be refused, and then nothing must have run.
  const starts = options.connects && target.kind === 'stdio' && (options.record ?? options.resume) === undefined;
  const child = starts ? startChild(target) : undefined;
  // Connecting reports a failure to start.
  await child?.catch(() => {});
  return (await import('./methods/command')).serverMethods(prepared, terminal, options, child);
}

export const openFile = async (path: string, options: CommandOptions): Promise<FileCommand> =>
  (await import('./methods/command')).fileMethods(path, options);

/** Throws, with the reason, unless the file is a recording. */
export const expectRecording = async (path: string): Promise<void> =>
  (await import('../recording/recording')).Recording.open(path).close();

export async function importFile(path: string, dryRun = false): Promise<ImportPlan & { imported: Imported }> {
  const { importServers, readSource } = await import('../storage/library/importing');
  const imported = readSource({ path });
  return { imported, ...(await importServers({ path }, dryRun ? undefined : () => true, imported)) };
}

/** Serves a fixture on stdio, or with `port` over HTTP, and then resolves to the URL. */
export async function serveMock(
  path: string,
  port: number | undefined,
  { warn, showShare }: { warn: Terminal['warn']; showShare: (title: string, share: number) => void },
): Promise<string | undefined> {
  const [{ openFixture }, { Mock }] = await Promise.all([
    import('../storage/fixtures/file'),
    import('../features/mock/mock'),
  ]);
  const { fixture } = await pace(await openFixture(path), { showShare: (share) => showShare('Reading', share) });
  const preparing = Mock.of(fixture, fixture.exchanges.length);
  const mock = await pace(preparing, { showShare: (share) => showShare('Preparing', share) });
  if (port !== undefined) return (await (await import('../features/mock/http')).serveOverHttp(mock, port)).url;
  (await import('../features/mock/stdio')).serveOnStdio(mock, warn);
  return undefined;
}

/** Only a saved server is filled in. A host has filled in the variables of a typed one already. */
export async function tap(
  named: ServerConfig,
  terminal: Terminal,
  options: TapOptions & { saved: boolean },
): Promise<RunningTap> {
  const prepared = options.saved ? await prepareServer(named, terminal, true) : undefined;
  const server = prepared ?? { config: named };
  const secrets = { ...prepared?.secrets, ...prepared?.hidden };
  return (await import('../features/tap/start')).startTap({ ...server, secrets }, options, terminal.warn);
}
