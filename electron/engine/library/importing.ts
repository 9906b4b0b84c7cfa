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
import { freeName } from '#shared/servers/describe';
import { digest } from '../files';
import { splitSecrets, type Secrets } from '../secrets/config';
import { serverShelf, writeServer, type StoredServer } from './saved-servers';
import { loadSecrets } from './secret-store';
import { readTextFile } from './text-file';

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

type Step = StoredServer & Pick<ImportItem, 'action'> & { secrets: Secrets };

async function stepFor(server: ImportedServer, path: string | undefined, namesakes: StoredServer[]): Promise<Step> {
  const { name, project, enabled } = server;
  const { config, secrets } = splitSecrets(configOf(server, project ?? (path && projectOf(path))));
  const imported = { name, project, path, digest: digestOf(config) };
  const step: Step = { config, enabled, imported, secrets, action: 'add' };
  const isUnedited = (saved: StoredServer) => digestOf(saved.config) === saved.imported?.digest;
  const isThisEntry = (saved: StoredServer) => saved.imported?.path === path && saved.imported?.project === project;
  for (const saved of namesakes) {
    const same = digestOf(saved.config) === imported.digest;
    const editedSince = !same && saved.imported?.digest === imported.digest;
    const unchanged = same && isDeepStrictEqual(await loadSecrets(saved.config.id), secrets);
    const switched = path !== undefined && isThisEntry(saved) && saved.enabled !== enabled;
    if (editedSince || (unchanged && !switched)) return { ...step, ...saved, action: 'known' };
  }
  const earlier = path && namesakes.find((saved) => isThisEntry(saved) && isUnedited(saved));
  if (!earlier) return step;
  const { id, name: savedName, options } = earlier.config;
  return { ...step, config: { ...config, id, name: savedName, options }, action: 'update' };
}

/** What importing would do. With `saves`, it is done for the items whose positions that accepts. */
export async function importServers(
  source: ImportSource,
  saves?: (position: number) => boolean,
  { servers, skipped } = readSource(source),
): Promise<ImportPlan> {
  const path = 'path' in source ? resolve(source.path) : undefined;
  const saved = serverShelf.list().items;
  const names = new Set(saved.map(({ config }) => config.name));
  const items: ImportItem[] = [];
  for (const [position, server] of servers.entries()) {
    const namesakes = saved.filter(({ imported, config }) => (imported ?? config).name === server.name);
    const { action, secrets, ...stored } = await stepFor(server, path, namesakes);
    if (action === 'add') {
      const qualified = server.project && names.has(server.name) && `${server.name} (${basename(server.project)})`;
      stored.config.name = freeName(qualified || server.name, names);
      names.add(stored.config.name);
    }
    if (saves && !saves(position)) continue;
    if (saves && action !== 'known') await writeServer(stored, secrets);
    items.push({ config: stored.config, enabled: stored.enabled, action });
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
