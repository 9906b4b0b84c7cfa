import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { FoundConfig, ImportItem, ImportPlan, ImportSource } from '#shared/api/library';
import { errorMessage, plural } from '#shared/format';
import { HOSTS, usualFolders } from '#shared/import/hosts';
import { configOf, type Imported, type ImportedServer } from '#shared/import/imported';
import { NoServersError, readConfig } from '#shared/import/read';
import type { ServerConfig } from '#shared/servers/config';
import { describeTarget, freeName } from '#shared/servers/describe';
import { splitSecrets, type Secrets } from '../../recording/masking/config';
import { digest } from '../../system/files';
import { readTextFile } from '../../system/text-file';
import { savedServers, writeServer, type StoredServer } from './saved-servers';
import { loadSecrets } from './secret-store';

export function readSource(source: ImportSource): Imported {
  return 'path' in source
    ? readConfig(readTextFile(source.path), resolve(source.path))
    : readConfig(source.text, source.name);
}

/** The project that a file such as `.vscode/mcp.json` belongs to. The same names in the home folder are for every project. */
function projectOf(path: string): string | undefined {
  const slashed = path.replaceAll('\\', '/');
  const file = HOSTS.find(({ projectFile }) => projectFile && slashed.endsWith(`/${projectFile}`))?.projectFile;
  const folder = file?.split('/').reduce((inner) => dirname(inner), path);
  return folder === homedir() ? undefined : folder;
}

const digestOf = ({ target, variables, workspaceFolder }: ServerConfig): string =>
  digest(JSON.stringify([target, variables, workspaceFolder]));

type PlannedImport = StoredServer & Pick<ImportItem, 'action' | 'replaces'> & { secrets: Secrets };

/** A pasted text has neither, and a browser tells only the name of a file. */
interface SourceFile {
  path?: string;
  file?: string;
}

const fileOf = ({ path, file }: SourceFile) => (path === undefined ? file : basename(path));

/** The saved servers that came from this entry of this source, as far as that can be told. */
function earlierImports({ project }: ImportedServer, origin: SourceFile, namesakes: StoredServer[]): StoredServer[] {
  const from = (fits: (earlier: SourceFile) => boolean) =>
    namesakes.filter(({ imported }) => imported && imported.project === project && fits(imported));
  const same = from(({ path, file }) => path === origin.path && file === origin.file);
  if (same.length > 0) return same;
  const name = fileOf(origin);
  const likely = from((earlier) =>
    origin.path === undefined ? name === undefined || (fileOf(earlier) ?? name) === name : earlier.file === name,
  );
  return likely.length === 1 ? likely : [];
}

async function stepFor(
  server: ImportedServer,
  origin: SourceFile,
  namesakes: StoredServer[],
  beside: boolean,
): Promise<PlannedImport> {
  const { name, project, enabled } = server;
  const { path } = origin;
  const earlier = beside ? [] : earlierImports(server, origin, namesakes);
  const stepIn = (folder: string | undefined, from: SourceFile): PlannedImport & { imported: { digest: string } } => {
    const { config, secrets } = splitSecrets(configOf(server, folder));
    const imported = { name, project, path: from.path, file: from.file, digest: digestOf(config) };
    return { config, enabled, imported, secrets, action: 'add' };
  };
  const added = stepIn(project ?? (path && projectOf(path)), origin);
  // A source with no path says nothing of the project, so an earlier import keeps its own.
  const plannedOver = (saved: StoredServer) =>
    path === undefined && earlier.includes(saved)
      ? stepIn(saved.config.workspaceFolder, saved.imported ?? origin)
      : added;
  for (const saved of namesakes.filter(({ changing }) => !changing)) {
    const planned = plannedOver(saved);
    const same = digestOf(saved.config) === planned.imported.digest;
    const editedSince = !same && saved.imported?.digest === planned.imported.digest;
    const unchanged = same && isDeepStrictEqual(await loadSecrets(saved.config.id), planned.secrets);
    const switched = earlier.includes(saved) && saved.enabled !== enabled;
    if (editedSince || (unchanged && !switched)) return { ...planned, ...saved, action: 'known' };
  }
  const unedited = earlier.filter((saved) => digestOf(saved.config) === saved.imported?.digest);
  const saved = unedited.find(({ config }) => config.name === name) ?? unedited[0];
  if (!saved) return added;
  const planned = plannedOver(saved);
  const { id, name: savedName, options } = saved.config;
  const isCertain = path !== undefined && saved.imported?.path === path;
  const replaces = isCertain ? undefined : describeTarget(splitSecrets(saved.config).config.target);
  return { ...planned, config: { ...planned.config, id, name: savedName, options }, action: 'update', replaces };
}

/** What importing would do. With `saves`, it is done for the items whose positions that accepts. Those in `beside` replace nothing. */
export async function importServers(
  source: ImportSource,
  saves?: (position: number) => boolean,
  { servers, skipped } = readSource(source),
  beside: number[] = [],
): Promise<ImportPlan> {
  const origin = 'path' in source ? { path: resolve(source.path) } : { file: source.name };
  const saved = savedServers.list().items;
  const names = new Set(saved.map(({ config }) => config.name));
  const items: ImportItem[] = [];
  for (const [position, server] of servers.entries()) {
    const namesakes = saved.filter(({ imported, config }) => (imported ?? config).name === server.name);
    const step = await stepFor(server, origin, namesakes, beside.includes(position));
    const { action, replaces, secrets, ...stored } = step;
    if (action === 'add') {
      const qualified = server.project && names.has(server.name) && `${server.name} (${basename(server.project)})`;
      stored.config.name = freeName(qualified || server.name, names);
      names.add(stored.config.name);
    }
    if (saves && !saves(position)) continue;
    if (saves && action !== 'known') await writeServer(stored, secrets);
    items.push({ config: stored.config, enabled: stored.enabled, action, replaces });
  }
  return { items, skipped };
}

function summaryOf(path: string): string | undefined {
  try {
    return plural(readSource({ path }).servers.length, 'server');
  } catch (error) {
    return error instanceof NoServersError ? undefined : errorMessage(error);
  }
}

export function findConfigs(): FoundConfig[] {
  const folders = usualFolders(process.platform, homedir(), process.env);
  return HOSTS.flatMap(({ name, userFiles, projectFile }) => {
    const paths = [...userFiles(folders), ...(projectFile ? [projectFile] : [])].map((path) => resolve(path));
    return [...new Set(paths)].flatMap((path) => {
      const summary = existsSync(path) && summaryOf(path);
      return summary ? [{ host: name, path, summary }] : [];
    });
  });
}
