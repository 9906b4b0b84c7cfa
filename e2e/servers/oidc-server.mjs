// A protected MCP server whose authorization server is oidc-provider. It prints the MCP URL first. The person is signed
// in and consents at once. The tools are `whoami`, and `write`, which needs the scope `write`.
//
// With the argument `unlisted`, the scopes belong to the resource, and the provider's metadata does not list them.
// `POST /control/expire` ends the access tokens. Like `/control/state`, it answers with what has been seen.
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import Provider from 'oidc-provider';

async function listen() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, origin: `http://127.0.0.1:${server.address().port}` };
}

const { server: authority, origin: issuer } = await listen();
const { server, origin } = await listen();
const resource = `${origin}/mcp`;
console.log(resource);

const provider = new Provider(issuer, {
  scopes: ['openid', 'offline_access', ...(process.argv.includes('unlisted') ? [] : ['read', 'write'])],
  jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
  cookies: { keys: [randomUUID()] },
  findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    revocation: { enabled: true },
    resourceIndicators: { getResourceServerInfo: () => ({ scope: 'read write', audience: resource }) },
  },
});

const seen = { grants: [], revoked: 0 };
const accessTokens = new Set();
provider.on('grant.success', ({ oidc, body }) => {
  seen.grants.push(oidc.params.grant_type);
  accessTokens.add(body.access_token);
});
provider.on('refresh_token.destroyed', () => seen.revoked++);

async function consent(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: 'user-1', clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  grant.addResourceScope(
    resource,
    params.scope
      .split(' ')
      .filter((name) => name !== 'offline_access')
      .join(' '),
  );
  const result = { login: { accountId: 'user-1' }, consent: { grantId: await grant.save() } };
  await provider.interactionFinished(request, response, result);
}

const serveProvider = provider.callback();
authority.on('request', (request, response) =>
  (request.url.startsWith('/interaction/') ? consent : serveProvider)(request, response),
);

server.on('request', async (request, response) => {
  const { url, method, headers } = request;
  const send = (body) => response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
  const challenge = (status, error, scope) =>
    response.writeHead(status, { 'WWW-Authenticate': `Bearer error="${error}", scope="${scope}"` }).end();
  if (url === '/control/expire') accessTokens.clear();
  if (url.startsWith('/control/')) return send(seen);
  if (url.startsWith('/.well-known/')) return send({ resource, authorization_servers: [issuer] });
  const value = headers.authorization?.split(' ')[1];
  const token = accessTokens.has(value) && (await provider.AccessToken.find(value));
  if (token?.aud !== resource) return challenge(401, 'invalid_token', 'read');
  if (method !== 'POST') return response.writeHead(405).end();
  const { id, method: name, params } = await json(request);
  if (id === undefined) return response.writeHead(202).end();
  if (params?.name === 'write' && !token.scopes.has('write')) return challenge(403, 'insufficient_scope', 'write');
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'behind-oidc', version: '1' },
    },
    'tools/list': { tools: ['whoami', 'write'].map((tool) => ({ name: tool, inputSchema: { type: 'object' } })) },
    'tools/call': { content: [{ type: 'text', text: `${token.accountId} with ${token.scope}` }] },
  }[name];
  send({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'Method not found' } }) });
});
