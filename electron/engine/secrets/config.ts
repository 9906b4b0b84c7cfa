import { escapeJson, hasMask, maskName, maskNamesIn, maskOf } from '#shared/secrets/masks';
import { hideInTarget } from '#shared/secrets/places';
import type { ServerConfig } from '#shared/servers/config';
import { fillMasks, type Vault } from './vault';

/** One server's secrets, by the names of the masks in its settings. */
export type Secrets = Record<string, string>;

/** Takes the secrets out of a server's settings. Masks that are there already keep their `known` values. */
export function splitSecrets(config: ServerConfig, known: Secrets = {}): { config: ServerConfig; secrets: Secrets } {
  const names = maskNamesIn(JSON.stringify(config));
  const secrets = new Map(names.map((name) => [name, Object.hasOwn(known, name) ? known[name] : undefined]));
  const target = hideInTarget(config.target, (wanted, value, encoding) => {
    if (value === '' || hasMask(value)) return value;
    let name = maskName(wanted);
    for (let count = 2; secrets.has(name) && secrets.get(name) !== value; count++)
      name = `${maskName(wanted)}-${count}`;
    secrets.set(name, value);
    return maskOf(name, encoding);
  });
  const values = [...secrets].flatMap(([name, value]) => (value === undefined ? [] : [[name, value] as const]));
  return { config: { ...config, target }, secrets: Object.fromEntries(values) };
}

/** Hands the vault a prepared server's secrets. Those for an authorization server are never filled into a message. */
export function keepSecrets(vault: Vault, { id, target }: ServerConfig, secrets: Secrets): void {
  const { keep } = vault.forServer(id);
  for (const [name, value] of Object.entries(secrets)) keep(name, value);
  if (target.kind !== 'url' || !target.auth) return;
  // A secret made of several pieces is also known as a whole.
  hideInTarget(target, keep);
  const { clientSecret, idpClientSecret, idToken, privateKey, idTokenCommand } = target.auth;
  for (const text of [clientSecret, idpClientSecret, idToken, privateKey, idTokenCommand])
    if (text) vault.withhold(text);
}

/** Throws a `MissingSecretError` for a mask with no value. */
export function joinSecrets(config: ServerConfig, secrets: Secrets): ServerConfig {
  const valueOf = (name: string) => (Object.hasOwn(secrets, name) ? secrets[name] : undefined);
  return JSON.parse(fillMasks(JSON.stringify(config), valueOf, escapeJson)) as ServerConfig;
}
