// For each scenario, the settings that a person would fill in and what they would do once connected.
import { exampleValue } from '#shared/forms/example';
import { objectText, quote } from '#shared/json/edit';
import type { AuthSettings } from '#shared/servers/config';
import type { Person } from './person';

/** What the suite hands to the client. Each scenario gives only what it needs. */
export interface Context {
  toolCalls?: { name: string; arguments: unknown }[];
  client_id?: string;
  client_secret?: string;
  private_key_pem?: string;
  signing_algorithm?: string;
  idp_client_id?: string;
  idp_id_token?: string;
  idp_issuer?: string;
  idp_token_endpoint?: string;
  valid_jwt?: string;
}

const SETTINGS: Record<string, AuthSettings> = {
  // The mock compares this URL as text. Nothing fetches it.
  'auth/basic-cimd': { clientMetadataUrl: 'https://conformance-test.local/client-metadata.json' },
  'auth/client-credentials-basic': { method: 'client-credentials' },
  'auth/client-credentials-jwt': { method: 'client-credentials' },
  'auth/enterprise-managed-authorization': { method: 'enterprise' },
  'auth/wif-jwt-bearer': { method: 'jwt-bearer' },
  'auth/dpop': { dpop: true },
  'auth/dpop-nonce': { dpop: true },
};

export const settingsFor = (scenario: string, context: Context): AuthSettings => ({
  ...SETTINGS[scenario],
  clientId: context.client_id,
  clientSecret: context.client_secret,
  privateKey: context.private_key_pem,
  signingAlgorithm: context.signing_algorithm,
  idpClientId: context.idp_client_id,
  idpIssuer: context.idp_issuer,
  idpTokenEndpoint: context.idp_token_endpoint,
  idToken: context.idp_id_token ?? context.valid_jwt,
});

type Steps = (person: Person, context: Context) => Promise<void>;

const tryEverything: Steps = async (person) => {
  for (const tool of person.offered('tools')) await person.callTool(tool, exampleValue(person.inputSchema(tool)));
  for (const uri of person.offered('resources')) await person.send('resources/read', { uri: quote(uri) });
  for (const name of person.offered('prompts')) await person.send('prompts/get', { name: quote(name) });
};

const STEPS: Record<string, Steps> = {
  async 'http-custom-headers'(person, { toolCalls = [] }) {
    for (const call of toolCalls) await person.callTool(call.name, JSON.stringify(call.arguments));
  },
  // Its server has no `tools/call`, so the arguments are checked against the schema, as the form does, and not sent.
  async 'json-schema-ref-no-deref'(person) {
    await person.fillIn('lookup_user', '{"id":"a","profile":{}}');
  },
  'json-schema-2020-12-preservation': (person) =>
    person.callTool('json_schema_echo', objectText({ schema: person.inputSchema('json_schema_2020_12_tool') })),
};

export const stepsFor = (scenario: string): Steps => STEPS[scenario] ?? tryEverything;
