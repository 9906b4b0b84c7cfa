import type { JsonWebKey } from 'node:crypto';
import type { AuthGrant } from '#shared/api/auth';
import type { Failure } from '#shared/api/servers';
import { asNumber, dig, isObject, tryParse } from '#shared/json/value';
import type { AuthSettings } from '#shared/servers/config';
import type { Vault } from '../../recording/masking/vault';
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

export const SIGNED_OUT: Failure = {
  message: 'You have signed out of this server.',
  hint: 'Connect to sign in again.',
  cause: 'signed-out',
};
