import type { JsonWebKey } from 'node:crypto';
import type { AuthGrant } from '#shared/api/auth';
import { asNumber, dig, isObject, tryParse } from '#shared/json/value';
import type { AuthSettings } from '#shared/servers/config';
import { loadSecrets, storeSecrets } from '../library/secret-store';
import type { Vault } from '../secrets/vault';
import type { Challenge } from './challenge';

export interface Client {
  client_id: string;
  client_secret?: string;
  token_endpoint_auth_method?: string;
}

/** What a sign-in leaves behind. */
export interface Grant {
  issuer: string;
  resource: string;
  client: Client;
  accessToken: string;
  refreshToken?: string;
  /** From a sign-in at the identity provider. */
  idToken?: string;
  /** The private key that the access token is bound to. */
  dpopKey?: JsonWebKey;
  scopes: string[];
  issuedAt: number;
  expiresAt?: number;
  callbackPort?: number;
  /** What began it, which a refresh starts from again. */
  challenge: Challenge;
  /** The private origins that the person allowed. */
  allowed: string[];
}

/** The payload of a JWT as JSON text. The signature is not checked. */
function claimsOf(token: string): string | undefined {
  const parts = token.split('.');
  const text = Buffer.from(parts[1] ?? '', 'base64url').toString();
  return parts.length === 3 && isObject(tryParse(text)) ? text : undefined;
}

export const claim = (token: string, name: string): unknown => dig(tryParse(claimsOf(token) ?? ''), name);

export function expiryOf(token: string): number | undefined {
  const seconds = asNumber(claim(token, 'exp'));
  return seconds === undefined ? undefined : seconds * 1000;
}

export const hasPassed = (time: number | undefined): boolean => time !== undefined && time <= Date.now();

export function isRefreshable(grant: Grant, { method = 'oauth', idToken, idTokenCommand }: AuthSettings): boolean {
  if (method === 'oauth') return !!grant.refreshToken;
  if (method !== 'enterprise' || idToken || idTokenCommand) return true;
  return !!grant.idToken && !hasPassed(expiryOf(grant.idToken));
}

export function describeGrant(grant: Grant, settings: AuthSettings): AuthGrant {
  const { issuer, resource, scopes, expiresAt } = grant;
  return {
    issuer,
    resource,
    scopes,
    expiresAt,
    clientId: grant.client.client_id,
    tokenType: grant.dpopKey ? 'DPoP' : 'Bearer',
    refreshable: isRefreshable(grant, settings),
    claims: claimsOf(grant.accessToken),
  };
}

/** Masks these everywhere, and never lets them be filled into a message to the MCP server. */
export function withhold(vault: Vault, secrets: Record<string, string | undefined>): void {
  for (const [name, value] of Object.entries(secrets)) {
    if (!value) continue;
    vault.forServer(undefined).keep(name, value);
    vault.withhold(value);
  }
}

export function maskGrant(vault: Vault, { accessToken, refreshToken, idToken, client }: Grant): void {
  vault.keep('access_token', accessToken);
  withhold(vault, { refresh_token: refreshToken, id_token: idToken, client_secret: client.client_secret });
}

type Binding = Pick<Grant, 'issuer' | 'resource'>;

/** Lists what is stored for a URL under any settings. */
const indexKeyOf = ({ origin, pathname, search }: URL): string => `oauth-index:${origin}${pathname}${search}`;

/** Forgets every token of a URL, whatever settings got it, and returns how many there were. */
export async function forgetAllGrants(url: URL): Promise<number> {
  let forgotten = 0;
  for (const key of Object.keys(await loadSecrets(indexKeyOf(url)))) {
    if ((await loadSecrets(key)).grant) forgotten++;
    await storeSecrets(key, {});
  }
  await storeSecrets(indexKeyOf(url), {});
  return forgotten;
}

/**
 * Grants by issuer and resource. The server's origin and the settings are part of the key, so that neither another
 * server nor another identity is handed a token by naming the same two.
 */
export class GrantStore {
  readonly #owner: unknown[];
  /** Leads from the server's URL to its issuer and resource. */
  readonly serverKey: string;
  readonly #indexKey: string;

  constructor(url: URL, { callbackPort: _port, method = 'oauth', ...others }: AuthSettings) {
    const settings = Object.entries(others).filter(([, value]) => value !== undefined && value !== '');
    this.#indexKey = indexKeyOf(url);
    this.#owner = [url.origin, method, settings.sort(([a], [b]) => (a < b ? -1 : 1))];
    this.serverKey = `oauth-server:${JSON.stringify([url.pathname, url.search, ...this.#owner])}`;
  }

  #keyOf({ issuer, resource }: Binding): string {
    return `oauth:${JSON.stringify([issuer, resource, ...this.#owner])}`;
  }

  /** Where this server's last token came from. */
  async binding(): Promise<Binding | undefined> {
    const { issuer, resource } = await loadSecrets(this.serverKey);
    return issuer && resource ? { issuer, resource } : undefined;
  }

  async load(binding?: Binding): Promise<Grant | undefined> {
    const wanted = binding ?? (await this.binding());
    const text = wanted && (await loadSecrets(this.#keyOf(wanted))).grant;
    return text ? (JSON.parse(text) as Grant) : undefined;
  }

  async save(grant: Grant): Promise<void> {
    await storeSecrets(this.#keyOf(grant), { grant: JSON.stringify(grant) });
    await storeSecrets(this.serverKey, { issuer: grant.issuer, resource: grant.resource });
    const keys = { [this.#keyOf(grant)]: 'grant', [this.serverKey]: 'binding' };
    await storeSecrets(this.#indexKey, { ...(await loadSecrets(this.#indexKey)), ...keys });
  }

  drop(binding: Binding): Promise<void> {
    return storeSecrets(this.#keyOf(binding), {});
  }

  async forget(): Promise<void> {
    const binding = await this.binding();
    if (binding) await this.drop(binding);
    await storeSecrets(this.serverKey, {});
  }
}
