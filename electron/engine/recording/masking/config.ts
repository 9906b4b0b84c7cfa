import { hasMask, maskName, maskNamesIn, maskOf } from '#shared/secrets/masks';
import { isSecretName } from '#shared/secrets/names';
import { hideInSetting, hideInTarget } from '#shared/secrets/settings';
import { isDistinctive, isOpaque } from '#shared/secrets/values';
import type { ServerConfig } from '#shared/servers/config';
import type { Vault } from './vault';

/** One server's secrets, by the names of the masks in its settings. */
export type Secrets = Record<string, string>;

/** Takes the secrets out of a server's settings. Masks that are there already keep their `known` values. */
export function splitSecrets(config: ServerConfig, known: Secrets = {}): { config: ServerConfig; secrets: Secrets } {
  const names = maskNamesIn(JSON.stringify(config));
  const secrets = new Map(names.map((name) => [name, Object.hasOwn(known, name) ? known[name] : undefined]));
  const target = hideInTarget(config.target, (wanted, value, how) => {
    if (value === '' || hasMask(value)) return value;
    const same = isDistinctive(value) ? [...secrets].find(([, other]) => other === value) : undefined;
    let name = same?.[0] ?? maskName(wanted);
    for (let count = 2; secrets.has(name) && secrets.get(name) !== value; count++)
      name = `${maskName(wanted)}-${count}`;
    secrets.set(name, value);
    return maskOf(name, how?.encoding);
  });
  // One that lies inside another has no mask of its own.
  const used = new Set(maskNamesIn(JSON.stringify({ ...config, target })));
  const values = [...secrets].flatMap(([name, value]) =>
    value !== undefined && used.has(name) ? [[name, value] as const] : [],
  );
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

/** What a process inherits is none of its settings, and may be as ordinary as the short id of a container. */
export function keepInherited(vault: Vault, environment: NodeJS.ProcessEnv): void {
  for (const [name, value = ''] of Object.entries(environment)) {
    const named = isSecretName(name) || /[=:]/.test(value);
    hideInSetting({ name, value }, (place, found, how) =>
      named || isOpaque(found) ? vault.keep(place, found, how) : found,
    );
  }
}
