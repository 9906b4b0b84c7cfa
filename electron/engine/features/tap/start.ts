import { resolve } from 'node:path';
import type { ServerConfig, TargetOf } from '#shared/servers/config';
import { newServer } from '#shared/servers/target';
import type { Report } from '../../model/gate/report';
import type { TypedChoices } from '../../recording/masking/table';
import { Feed } from './feed';
import { ownCommand } from './own-command';

export interface TapOptions extends TypedChoices {
  listen?: number;
  name?: string;
  record?: string;
  /** The headers or inherited variables to mask, whatever their names. */
  secret?: string[];
}

/** A command has been tapped to its end. A URL is tapped until `close`. */
export type RunningTap =
  | { kind: 'ended'; code: number | null; signal: NodeJS.Signals | null; report: Report | undefined }
  | { kind: 'listening'; url: string; close(): Promise<Report | undefined> };

interface Tapped {
  config: ServerConfig;
  shown?: ServerConfig;
  secrets: Record<string, string>;
}

/** Only the recording is told of the marks, so the traffic stays as it is. */
function feedFor({ config, shown, secrets }: Tapped, options: TapOptions, warn: (text: string) => void): Feed {
  const { name, record, secret: marked = [], mask, unmask } = options;
  const { target } = config;
  const marks = marked.map((header) => ({ name: header, value: '', secret: true }));
  const inherited = marked.flatMap((variable): [string, string][] =>
    target.kind !== 'url' && process.env[variable] ? [[variable, process.env[variable]]] : [],
  );
  shown ??= target.kind === 'stdio' ? { ...config, target: { ...target, cwd: target.cwd ?? process.cwd() } } : config;
  const start = {
    server:
      target.kind === 'url' ? { ...config, target: { ...target, headers: [...target.headers, ...marks] } } : config,
    shown: { ...shown, name: name || shown.name },
    secrets: [...Object.entries(secrets), ...inherited],
    choices: { mask, unmask },
    file: record && resolve(record),
  };
  return new Feed(start, warn);
}

async function tapUrl(settings: TargetOf<'url'>, port: number, feed: Feed): Promise<RunningTap> {
  const [{ createHttpTap }, { openUpstream }, { listenOnLoopback }] = await Promise.all([
    import('./http'),
    import('./upstream'),
    import('../../system/loopback'),
  ]);
  const target = new URL(settings.url);
  const server = createHttpTap(await openUpstream(settings), feed);
  const origin = await listenOnLoopback(server, port);
  if (/^(?:localhost|127\.0\.0\.1)$/.test(target.hostname) && new URL(origin).port === target.port) {
    server.close();
    throw new Error(`Port ${target.port} is the server's own. Give --listen another one.`);
  }
  const close = () => {
    server.close();
    return feed.close();
  };
  return { kind: 'listening', url: origin + target.pathname + target.search, close };
}

export async function startTap(tapped: Tapped, options: TapOptions, warn: (text: string) => void): Promise<RunningTap> {
  const { listen } = options;
  const feed = feedFor(tapped, options, warn);
  const { target } =
    tapped.config.target.kind === 'demo' ? newServer({ kind: 'stdio', ...ownCommand('demo') }) : tapped.config;
  if (target.kind === 'url') {
    if (listen === undefined) throw new Error('To tap a URL, give a port for the host to connect to: --listen PORT');
    return tapUrl(target, listen, feed);
  }
  if (listen !== undefined) throw new Error('--listen applies only to a URL. A command is tapped on stdio.');
  if (target.kind !== 'stdio')
    throw new Error('A module runs inside Wirelens and cannot be tapped. Tap the command that serves it.');
  const { code, signal, problem } = await (await import('./stdio')).tapStdio(target, feed);
  if (problem) warn(problem);
  return { kind: 'ended', code, signal, report: await feed.close() };
}
