import * as z from 'zod/mini';
import { serverConfigSchema, type ServerConfig } from '#shared/servers/config';
import { describeTarget, freeName } from '#shared/servers/describe';
import { copyChoices } from '../secrets/choices';
import { splitSecrets, type Secrets } from '../secrets/config';
import { approve, reviewOf } from './prepare';
import { loadSecrets, storeSecrets } from './secret-store';
import { Shelf } from './shelf';

const storedServer = z.object({
  config: serverConfigSchema,
  enabled: z.boolean(),
  /** The entry that it was imported from, to know it again after it is renamed or edited. */
  imported: z.optional(
    z.object({ name: z.string(), project: z.optional(z.string()), path: z.optional(z.string()), digest: z.string() }),
  ),
});

export type StoredServer = z.output<typeof storedServer>;

export const serverShelf = new Shelf('servers', storedServer);

export function findSavedServer(name: string): ServerConfig | undefined {
  const { items, problems } = serverShelf.list();
  const found = items.map(({ config }) => config).filter((config) => config.name === name || config.id === name);
  if (found.length > 1) {
    const choices = found.map(({ id, target }) => `  ${id}  ${describeTarget(target)}`).join('\n');
    throw new Error(`${found.length} saved servers are called "${name}". Rename one, or give its id:\n${choices}`);
  }
  if (found.length === 0 && problems.length > 0) {
    throw new Error(`No saved server that can be read is called "${name}". ${problems.join(' ')}`);
  }
  return found[0];
}

/** `stored.config` is masked. The secrets are written first, so that a saved server never lacks them. */
export async function writeServer(stored: StoredServer, secrets: Secrets): Promise<ServerConfig> {
  await storeSecrets(stored.config.id, secrets);
  serverShelf.write(stored.config.id, stored);
  return stored.config;
}

export async function saveServer(typed: ServerConfig, live: Secrets = {}): Promise<ServerConfig> {
  const before = serverShelf.read(typed.id);
  const known = { ...(await loadSecrets(typed.id)), ...live };
  const { config, secrets } = splitSecrets(serverConfigSchema.parse(typed), known);
  return writeServer({ enabled: true, ...before, config }, secrets);
}

export function savedServer(id: string): StoredServer {
  const stored = serverShelf.read(id);
  if (!stored) throw new Error('That server is no longer saved.');
  return stored;
}

export async function duplicateServer(id: string): Promise<ServerConfig> {
  const { config } = savedServer(id);
  const names = new Set(serverShelf.list().items.map((other) => other.config.name));
  const copy = { ...config, id: crypto.randomUUID(), name: freeName(`${config.name} copy`, names) };
  if (config.fromFile && !reviewOf(config, {})) approve(copy);
  copyChoices(id, copy.id);
  return writeServer({ config: copy, enabled: true }, await loadSecrets(id));
}

export async function deleteServer(id: string): Promise<void> {
  serverShelf.write(id, undefined);
  await storeSecrets(id, {});
}
