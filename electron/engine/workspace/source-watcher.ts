import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, parse, resolve } from 'node:path';
import type { ServerConfig } from '#shared/servers/config';

/** Editors and compilers write several files for one change. */
const SETTLE_MS = 150;
const MAX_DEPTH = 8;
/** Data files are left out, or a server that writes its own state would restart without end. */
const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|php|cs|fs|java|kt|swift|dll|jar|exe|sh)$/i;
const NOT_SOURCE_FOLDER = /^(?:\..+|node_modules|__pycache__|venv|site-packages)$/;

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The folders of the source files that the command names, or else its working folder. */
function defaultPaths({ target }: ServerConfig): string[] {
  if (target.kind !== 'stdio' && target.kind !== 'module') return [];
  const cwd = target.kind === 'stdio' ? (target.cwd ?? '') : '';
  const words = target.kind === 'stdio' ? [...target.args, target.command] : [target.file];
  const files = words.map((word) => resolve(cwd, word)).filter(isFile);
  const sources = files.filter((file) => SOURCE.test(file) && !/\.exe$/i.test(file));
  const tooWide = (folder: string) => folder === homedir() || folder === parse(folder).root;
  if (sources.length > 0) return sources.map((file) => (tooWide(dirname(file)) ? file : dirname(file)));
  return [...files.slice(-1), ...(tooWide(resolve(cwd)) ? [] : [resolve(cwd)])];
}

/** Tells of changes to a server's files until `signal` aborts. Resolves, once it is watching, to what it watches. */
export async function watchSources(
  config: ServerConfig,
  signal: AbortSignal,
  onChange: (path: string) => void,
): Promise<string[]> {
  const { watchPaths } = config.options;
  const cwd = config.target.kind === 'stdio' ? (config.target.cwd ?? '') : '';
  const paths = watchPaths.length > 0 ? watchPaths.map((path) => resolve(cwd, path)) : defaultPaths(config);
  const { watch } = await import('chokidar');
  if (signal.aborted || paths.length === 0) return [];
  const watcher = watch(paths, {
    ignoreInitial: true,
    depth: MAX_DEPTH,
    ignored: (path, stats) =>
      !paths.includes(resolve(path)) &&
      (NOT_SOURCE_FOLDER.test(basename(path)) || (!!stats?.isFile() && !SOURCE.test(path))),
  });
  let timer: NodeJS.Timeout | undefined;
  watcher
    .on('error', () => {})
    .on('all', (event, path) => {
      if (event.endsWith('Dir')) return;
      clearTimeout(timer);
      timer = setTimeout(onChange, SETTLE_MS, path);
    });
  await new Promise<void>((ready) => {
    watcher.once('ready', ready);
    signal.addEventListener('abort', () => {
      clearTimeout(timer);
      void watcher.close();
      ready();
    });
  });
  return paths;
}
