import { statSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, parse, resolve } from 'node:path';
import type { ServerConfig } from '#shared/servers/config';

/** Editors and compilers write several files for one change. */
const SETTLE_MS = 150;
const ROOT_CHECK_MS = 250;
const MAX_DEPTH = 8;
/** Data files are left out, or a server that writes its own state would restart without end. */
const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|php|cs|fs|java|kt|swift|dll|jar|exe|sh)$/i;
const NOT_SOURCE_FOLDER = /^(?:\..+|node_modules|__pycache__|venv|site-packages)$/;

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** The folders of the source files that the command names, or else its working folder. */
function defaultPaths({ target }: ServerConfig): string[] {
  if (target.kind !== 'stdio' && target.kind !== 'module') return [];
  const cwd = target.kind === 'stdio' ? (target.cwd ?? '') : '';
  const words = target.kind === 'stdio' ? [...target.args, target.command] : [target.file];
  const paths = words.map((word) => resolve(cwd, word));
  const isSource = (path: string) => SOURCE.test(path) && !/\.exe$/i.test(path);
  const tooWide = (folder: string) => folder === homedir() || folder === parse(folder).root;
  const around = (file: string) => (isSource(file) && !tooWide(dirname(file)) ? dirname(file) : file);
  const files = paths.filter((path) => statOf(path)?.isFile());
  // A build may be about to write them.
  const isProgram = (position: number) => position === words.length - 1 && /[\\/]/.test(words[position] ?? '');
  const awaited = paths.filter((path, position) => (isSource(path) || isProgram(position)) && !statOf(path));
  const sources = files.filter(isSource);
  const present =
    sources.length > 0 ? sources.map(around) : [...files.slice(-1), ...(tooWide(resolve(cwd)) ? [] : [resolve(cwd)])];
  return [...present, ...awaited.map(around)];
}

/** What is to be watched for a prepared server. */
export function sourcePaths(config: ServerConfig): string[] {
  const { watch, watchPaths } = config.options;
  if (!watch) return [];
  const cwd = config.target.kind === 'stdio' ? (config.target.cwd ?? '') : '';
  return watchPaths.length > 0 ? watchPaths.map((path) => resolve(cwd, path)) : defaultPaths(config);
}

/** An inode's number may be given out again at once. A system that keeps no birth times gives the last change for one. */
const isReplaced = (before: Stats | undefined, now: Stats | undefined): boolean =>
  before?.ino !== now?.ino || (before?.birthtimeMs !== now?.birthtimeMs && now?.birthtimeMs !== now?.ctimeMs);

/**
 * Tells of a change under `paths`, which need not exist, until `signal` aborts. Resolves once it is watching.
 * After a change it has to be started again, because the system's watch ends with the folder that it is on.
 */
export async function watchSources(
  paths: string[],
  signal: AbortSignal,
  onChange: (path: string) => void,
): Promise<void> {
  const { watch } = await import('chokidar');
  if (signal.aborted) return;
  const roots = new Map(paths.map((path) => [path, statOf(path)]));
  const watcher = watch(
    paths.filter((path) => roots.get(path)),
    {
      ignoreInitial: true,
      depth: MAX_DEPTH,
      ignored: (path, stats) =>
        !paths.includes(resolve(path)) &&
        (NOT_SOURCE_FOLDER.test(basename(path)) || (!!stats?.isFile() && !SOURCE.test(path))),
    },
  );
  let timer: NodeJS.Timeout | undefined;
  const changed = (path: string) => {
    clearTimeout(timer);
    timer = setTimeout(onChange, SETTLE_MS, path);
  };
  watcher.on('error', () => {}).on('all', (event, path) => event.endsWith('Dir') || changed(path));
  const check = setInterval(() => {
    for (const [path, before] of roots) {
      const now = statOf(path);
      if (!isReplaced(before, now)) continue;
      roots.set(path, now);
      changed(path);
    }
  }, ROOT_CHECK_MS).unref();
  await new Promise<void>((ready) => {
    watcher.once('ready', ready);
    if (![...roots.values()].some(Boolean)) ready();
    signal.addEventListener('abort', () => {
      clearTimeout(timer);
      clearInterval(check);
      void watcher.close();
      ready();
    });
  });
}
