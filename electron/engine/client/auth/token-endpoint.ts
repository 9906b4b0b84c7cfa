import { createPrivateKey, type JsonWebKey } from 'node:crypto';
import {
  ClientCredentialsProvider,
  createPrivateKeyJwtAuth,
  fetchToken,
  parseErrorResponse,
  selectClientAuthMethod,
  type AddClientAuthentication,
  type AuthorizationServerMetadata,
  type OAuthTokens,
} from '@modelcontextprotocol/client';
import { errorMessage } from '#shared/format';
import type { AuthSettings } from '#shared/servers/config';
import { failed } from '../../system/failure';
import { readTextFile } from '../../system/text-file';
import { dpopSession } from './dpop';
import type { Client } from './grant';
import type { AuthNetwork } from './network';

const CURVE_ALGORITHMS: Partial<Record<string, string>> = {
  prime256v1: 'ES256',
  secp384r1: 'ES384',
  secp521r1: 'ES512',
};

type Signing = Pick<AuthSettings, 'privateKey' | 'signingAlgorithm'>;

function readKey(setting: string) {
  try {
    return createPrivateKey(setting.includes('-----BEGIN') ? setting : readTextFile(setting));
  } catch (error) {
    // A key in the wrong format would be quoted as a path.
    const why = errorMessage(error).replaceAll(setting, 'the file');
    throw failed(
      `The private key cannot be used: ${why}`,
      'Give an unencrypted RSA or EC key in PEM, or the path of one.',
    );
  }
}

function authentication(
  client: Client,
  metadata: AuthorizationServerMetadata,
  { privateKey, signingAlgorithm }: Signing,
): AddClientAuthentication {
  const { client_id: id, client_secret: secret = '' } = client;
  if (privateKey) {
    const key = readKey(privateKey);
    const alg = signingAlgorithm || (CURVE_ALGORITHMS[key.asymmetricKeyDetails?.namedCurve ?? ''] ?? 'RS256');
    return createPrivateKeyJwtAuth({
      issuer: id,
      subject: id,
      alg,
      privateKey: key.export({ type: 'pkcs8', format: 'pem' }).toString(),
    });
  }
  const method = selectClientAuthMethod(client, metadata.token_endpoint_auth_methods_supported ?? []);
  return (headers, parameters) => {
    // RFC 6749 has both parts form-encoded first.
    if (method === 'client_secret_basic')
      return headers.set('Authorization', `Basic ${btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`)}`);
    if (id) parameters.set('client_id', id);
    if (method === 'client_secret_post' && secret) parameters.set('client_secret', secret);
  };
}

/** One client's dealings with one authorization server. */
export class TokenEndpoint {
  constructor(
    private readonly network: AuthNetwork,
    private readonly metadata: AuthorizationServerMetadata,
    private readonly client: Client,
    private readonly signing: Signing = {},
  ) {}

  async request(parameters: URLSearchParams, resource?: string, dpopKey?: JsonWebKey): Promise<OAuthTokens> {
    const { metadata, client } = this;
    const dpop = dpopKey && (await dpopSession(dpopKey));
    // The SDK takes any grant from a provider, and this one has no state of its own.
    const provider = Object.assign(
      new ClientCredentialsProvider({ clientId: client.client_id, clientSecret: '', expectedIssuer: metadata.issuer }),
      {
        prepareTokenRequest: () => parameters,
        addClientAuthentication: authentication(client, metadata, this.signing),
        dpop: () => dpop,
      },
    );
    return fetchToken(provider, metadata.issuer, { metadata, resource, fetchFn: this.network.fetch });
  }

  async revoke(endpoint: string, token: string, kind: string): Promise<void> {
    const headers = new Headers({ 'Content-Type': 'application/x-www-form-urlencoded' });
    const body = new URLSearchParams({ token, token_type_hint: kind });
    await authentication(this.client, this.metadata, this.signing)(headers, body, endpoint, this.metadata);
    const response = await this.network.fetch(endpoint, { method: 'POST', headers, body });
    if (!response.ok) throw await parseErrorResponse(response);
  }
}
