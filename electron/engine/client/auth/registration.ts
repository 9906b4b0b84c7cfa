import { registerClient, RegistrationRejectedError, validateClientMetadataUrl } from '@modelcontextprotocol/client';
import type { AuthSettings } from '#shared/servers/config';
import { failed } from '../../system/failure';
import { VERSION } from '../../system/version';
import type { Attempt } from './attempt';
import { scopesIn } from './challenge';
import type { Authority } from './discovery';
import { withhold, type Client } from './grant';
import type { AuthNetwork } from './network';

export const presetClient = ({ clientId = '', clientSecret }: AuthSettings): Client => ({
  client_id: clientId,
  client_secret: clientSecret || undefined,
});

/**
 * Each sign-in registers anew. An earlier client may be held to its first scopes or be forgotten, and the person would
 * be stranded on an error page.
 */
export async function identifyClient(
  attempt: Attempt,
  network: AuthNetwork,
  { metadata }: Authority,
  redirectUrl: string,
  scope: string | undefined,
): Promise<Client> {
  const { settings, recorder } = attempt.host;
  const hint = `Register a client with ${metadata.issuer}, and set its client ID and a callback port. Its redirect URL is http://127.0.0.1:PORT/callback.`;
  const choose = async (): Promise<[Client, how: string]> => {
    if (settings.clientId) return [presetClient(settings), 'is pre-registered'];
    if (settings.clientMetadataUrl && metadata.client_id_metadata_document_supported) {
      validateClientMetadataUrl(settings.clientMetadataUrl);
      return [{ client_id: settings.clientMetadataUrl }, 'is a client ID metadata document'];
    }
    if (!metadata.registration_endpoint)
      throw failed('The authorization server does not register clients on request.', hint);
    const methods = metadata.token_endpoint_auth_methods_supported;
    const clientMetadata = {
      client_name: 'Wirelens',
      software_version: VERSION,
      application_type: 'native',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: ['none', 'client_secret_basic', 'client_secret_post'].find(
        (method) => methods?.includes(method) ?? true,
      ),
    };
    const register = (scopes: string[]) =>
      registerClient(metadata.issuer, {
        metadata,
        clientMetadata,
        scope: scopes.join(' ') || undefined,
        fetchFn: network.fetch,
      });
    const wanted = scopesIn(scope);
    const listed = wanted.filter((name) => metadata.scopes_supported?.includes(name) ?? true);
    const { client_id, client_secret, token_endpoint_auth_method } = await register(wanted)
      // Some register only the scopes that they list, and grant a resource's own scopes all the same.
      .catch((error: unknown) => {
        if (error instanceof RegistrationRejectedError && listed.length < wanted.length) return register(listed);
        throw error;
      })
      .catch((error: unknown) => {
        throw error instanceof RegistrationRejectedError ? failed(error.message, hint) : error;
      });
    withhold(recorder.vault, { client_secret });
    return [{ client_id, client_secret, token_endpoint_auth_method }, 'was registered dynamically'];
  };
  const [client] = await attempt.step('Identify the client', choose, ([{ client_id }, how]) => `${client_id} ${how}.`);
  return client;
}
