import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { serverConfigSchema, type ServerConfig } from '#shared/servers/config';
import { describeTarget, freeName } from '#shared/servers/describe';
import { splitSecrets, type Secrets } from '../../recording/masking/config';
import { copyChoices } from './choices';
import { Collection } from './collection';
import { connectsAlike, isSame } from './edits';
import { approve, reviewOf } from './prepare';
import { loadSecrets, storeSecrets } from './secret-store';

const storedServer = z.object({
  config: serverConfigSchema,
  enabled: z.boolean(),
  /** The entry that it was imported from, to know it again after it is renamed or edited. */
  imported: z.optional(
    z.object({
      name: z.string(),
      project: z.optional(z.string()),
      path: z.optional(z.string()),
      /** The name of a file whose path is not known. */
      file: z.optional(z.string()),
      digest: z.string(),
    }),
  ),
  /** Changes with its secrets, so that a session notices without asking the keychain. */
  secretsVersion: z.optional(z.string()),
  /** Its secrets may be those of settings that are not written yet. */
  changing: z.optional(z.boolean()),
});

export type StoredServer = z.output<typeof storedServer>;

export const savedServers = new Collection('servers', storedServer);

export function checkWhole(stored: StoredServer | undefined): void {
  if (!stored?.changing) return;
  throw new Error(
    `A change to ${stored.config.name} is not finished, so its secrets may not fit its settings. Try again, or import or save it again.`,
  );
}

export function findSavedServer(name: string): ServerConfig | undefined {
  const { items, problems } = savedServers.list();
  const found = items.filter(({ config }) => config.name === name || config.id === name);
  if (found.length > 1) {
    const choices = found.map(({ config: { id, target } }) => `  ${id}  ${describeTarget(target)}`).join('\n');
    throw new Error(`${found.length} saved servers are called "${name}". Rename one, or give its id:\n${choices}`);
  }
  if (found.length === 0 && problems.length > 0) {
    throw new Error(`No saved server that can be read is called "${name}". ${problems.join(' ')}`);
  }
  checkWhole(found[0]);
  return found[0]?.config;
}

/** `stored.config` is masked. The secrets are written first, so that a saved server never lacks them. */
export async function writeServer(stored: StoredServer, secrets: Secrets): Promise<ServerConfig> {
  const { id } = stored.config;
  const held = await loadSecrets(id);
  const before = savedServers.read(id);
  const replaces = before && !isDeepStrictEqual(splitSecrets(before.config, held).secrets, { ...secrets });
  if (replaces) savedServers.write(id, { ...before, changing: true });
  try {
    await storeSecrets(id, secrets);
  } catch (error) {
    if (replaces) savedServers.write(id, before);
    throw error;
  }
  const secretsVersion = replaces || before?.changing ? crypto.randomUUID() : before?.secretsVersion;
  savedServers.write(id, { ...stored, secretsVersion, changing: undefined });
  return stored.config;
}

const isAlike = (config: ServerConfig, saved: StoredServer) => connectsAlike(config, splitSecrets(saved.config).config);

/** Whether a listed server is the saved one with its id. One from a recording must be alike, and escape no review by it. */
export const standsFor = (config: ServerConfig, saved: StoredServer): boolean =>
  !config.fromRecording || (isAlike(config, saved) && (saved.config.fromFile === true || !reviewOf(config, {})));

const savedNames = () => new Set(savedServers.list().items.map(({ config }) => config.name));

/** The same server under an id of its own, with what the person has settled about it. */
function copyOf(config: ServerConfig, name = config.name): ServerConfig {
  const copy = { ...config, id: crypto.randomUUID(), name };
  if (config.fromFile && !reviewOf(config, {})) approve(copy);
  copyChoices(config.id, copy.id);
  return copy;
}

/** `live` are the secrets of the listed server that has this id. */
export async function saveServer(typed: ServerConfig, live: Secrets = {}): Promise<ServerConfig> {
  const { fromRecording, ...wanted } = serverConfigSchema.parse(typed);
  if (fromRecording && savedServers.read(wanted.id))
    return saveServer(copyOf(wanted, freeName(wanted.name, savedNames())), live);
  const held = await loadSecrets(wanted.id);
  const before = savedServers.read(wanted.id);
  // What a session holds of a saved server may be out of date.
  const { config, secrets } = splitSecrets(
    wanted,
    before ? { ...splitSecrets(before.config).secrets, ...held } : { ...held, ...live },
  );
  return writeServer({ enabled: true, ...before, config }, secrets);
}

/** A saved server that options on the command line have altered is another server, with the secrets that it has now. */
export async function asLaunched(config: ServerConfig): Promise<{ config: ServerConfig; secrets?: Secrets }> {
  const saved = savedServers.read(config.id);
  if (!saved || isSame(saved.config, config)) return { config };
  return splitSecrets(copyOf(config), await loadSecrets(config.id));
}

export function savedServer(id: string): StoredServer {
  const stored = savedServers.read(id);
  if (!stored) throw new Error('That server is no longer saved.');
  return stored;
}

export async function duplicateServer(id: string): Promise<ServerConfig> {
  const stored = savedServer(id);
  checkWhole(stored);
  const { config } = stored;
  const copy = copyOf(config, freeName(`${config.name} copy`, savedNames()));
  return writeServer({ config: copy, enabled: true }, await loadSecrets(id));
}

export async function deleteServer(id: string): Promise<void> {
  savedServers.write(id, undefined);
  await storeSecrets(id, {});
}
