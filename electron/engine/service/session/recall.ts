// What earlier runs knew: the stored secrets of a recording's servers, and the person's choices.
import { errorMessage } from '#shared/format';
import { hideInTarget } from '#shared/secrets/settings';
import type { ServerConfig } from '#shared/servers/config';
import { maskGrant } from '../../client/auth/grant';
import { GrantStore } from '../../client/auth/grant-store';
import type { KnownServer } from '../../model/gate/gate';
import { splitSecrets, type Secrets } from '../../recording/masking/config';
import type { Vault } from '../../recording/masking/vault';
import { choicesOf } from '../../storage/library/choices';
import { prepare, reviewOf } from '../../storage/library/prepare';
import { savedServers } from '../../storage/library/saved-servers';
import { loadSecrets } from '../../storage/library/secret-store';

export interface Recalled {
  servers: Map<string, KnownServer>;
  /** Why something could not be read. */
  problem?: string;
}

/** A server from a file is not filled in before the person has reviewed it, because that reads files which it names. */
async function recallFilledIn(vault: Vault, config: ServerConfig, secrets: Secrets): Promise<void> {
  if (reviewOf(config, secrets)) return;
  let prepared;
  try {
    prepared = prepare(config, secrets, {});
  } catch {
    // Its env file is gone, and with it what there was to recall.
    return;
  }
  for (const [name, value] of Object.entries(prepared.hidden)) vault.keep(name, value);
  const target = prepared.ready ? prepared.config.target : undefined;
  if (target) hideInTarget(target, vault.keep);
  const grant =
    target?.kind === 'url' &&
    URL.canParse(target.url) &&
    (await new GrantStore(new URL(target.url), target.auth ?? {}).load());
  if (grant) maskGrant(vault, grant);
}

/** Of the servers that share an id, the last one counts. None of them is thereby allowed to be sent a secret. */
export async function recall(all: Vault, listed: { config: ServerConfig; secrets?: Secrets }[]): Promise<Recalled> {
  const vault = all.forServer(undefined);
  const recalled: Recalled = { servers: new Map() };
  for (const [id, { config, secrets: live }] of new Map(listed.map((one) => [one.config.id, one]))) {
    const server: KnownServer = { configs: [config], secrets: { ...live } };
    recalled.servers.set(id, server);
    try {
      vault.table.adopt(choicesOf(id));
      const saved = savedServers.read(id)?.config;
      if (saved) server.configs.push(saved);
      const stored = await loadSecrets(id);
      server.secrets = { ...stored, ...live };
      for (const [name, value] of [...Object.entries(server.secrets), ...Object.entries(stored)])
        vault.keep(name, value);
      for (const one of server.configs) {
        const split = splitSecrets(one, server.secrets);
        await recallFilledIn(vault, split.config, split.secrets);
      }
    } catch (error) {
      recalled.problem = `The stored secrets of ${config.name} were not looked for. ${errorMessage(error)}`;
    }
  }
  return recalled;
}
