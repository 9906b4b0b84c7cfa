import {
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  IssuerMismatchError,
  type AuthorizationServerMetadata,
  type OAuthProtectedResourceMetadata,
} from '@modelcontextprotocol/client';
import type { AuthSettings } from '#shared/servers/config';
import { failed, FailureError } from '../../system/failure';
import type { Attempt } from './attempt';
import type { Challenge } from './challenge';
import type { AuthNetwork } from './network';

export interface Authority {
  metadata: AuthorizationServerMetadata;
  /** Whether it published the metadata. Otherwise the endpoints are the person's, or the defaults of 2025-03-26. */
  published: boolean;
}

export interface Discovery extends Authority {
  resource: string;
  resourceMetadata?: OAuthProtectedResourceMetadata;
}

async function findResource(
  settings: AuthSettings,
  network: AuthNetwork,
  server: string,
  resourceMetadataUrl?: string,
) {
  const found = await discoverOAuthProtectedResourceMetadata(server, { resourceMetadataUrl }, network.fetch).catch(
    (error: unknown) => {
      const expected = error instanceof FailureError || resourceMetadataUrl !== undefined;
      if (expected && !settings.issuer && !settings.tokenEndpoint) throw error;
      return undefined;
    },
  );
  if (!found || settings.resource) return found;
  if (!checkResourceAllowed({ requestedResource: server, configuredResource: found.resource })) {
    throw failed(
      `The metadata is for ${found.resource}, not for ${server}.`,
      'A token for that resource is not given to this server. Connect by that name, or override the resource.',
    );
  }
  return found;
}

type Endpoints = Partial<Record<'authorization_endpoint' | 'token_endpoint' | 'registration_endpoint', string>>;

/** If it is not `expected` to publish metadata, the lack of any is no failure. */
export async function findAuthority(
  network: AuthNetwork,
  issuer: string,
  overrides: Endpoints,
  expected: boolean,
): Promise<Authority> {
  const optional = !expected || !!overrides.token_endpoint;
  const published = await discoverAuthorizationServerMetadata(issuer, { fetchFn: network.fetch }).catch(
    (error: unknown) => {
      if (!optional || error instanceof IssuerMismatchError) throw error;
      return undefined;
    },
  );
  if (!published && !optional) {
    throw failed(`${issuer} publishes no OAuth or OpenID metadata.`, 'Check the issuer, or override its endpoints.');
  }
  const at = (path: string) => new URL(path, issuer).href;
  const defaults = {
    issuer,
    authorization_endpoint: at('/authorize'),
    token_endpoint: at('/token'),
    registration_endpoint: at('/register'),
    response_types_supported: ['code'],
  };
  const given = Object.fromEntries(Object.entries(overrides).filter(([, url]) => url));
  return { metadata: { ...(published ?? defaults), ...given }, published: !!published };
}

export async function discover(attempt: Attempt, network: AuthNetwork, challenge: Challenge): Promise<Discovery> {
  const { settings, target } = attempt.host;
  const { origin, pathname } = new URL(target.url);
  const server = pathname === '/' ? origin : origin + pathname;
  const resourceMetadata = await attempt.step(
    'Read the resource metadata',
    () => findResource(settings, network, server, challenge.resourceMetadataUrl),
    (found) => (found ? `The resource is ${found.resource}.` : 'The server publishes none.'),
  );
  const named = settings.issuer || resourceMetadata?.authorization_servers?.[0];
  const overrides = {
    authorization_endpoint: settings.authorizationEndpoint,
    token_endpoint: settings.tokenEndpoint,
    registration_endpoint: settings.registrationEndpoint,
  };
  const authority = await attempt.step(
    'Find the authorization server',
    () => findAuthority(network, named ?? origin, overrides, !!named),
    ({ metadata, published }) =>
      published ? `The issuer is ${metadata.issuer}.` : `There is no metadata, so ${metadata.token_endpoint} is tried.`,
  );
  return { ...authority, resourceMetadata, resource: settings.resource || (resourceMetadata?.resource ?? server) };
}
