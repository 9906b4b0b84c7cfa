// A protected MCP server, two authorization servers and an identity provider, each on a loopback port of its own.
// It prints the MCP URL first; the same origin serves HTTP+SSE at /sse. The tools are `whoami`, and `write`, which
// needs the scope `write`. The client `preset` and the provider's client `idp-client` have the secret `preset-secret-1`.
//
// Arguments are switches, which `POST /control/set?NAME` and `/control/unset?NAME` change later:
//   consent-page   /authorize shows Allow and Deny links in place of redirecting at once
//   deny  wrong-iss  no-pkce  no-registration  no-refresh  insecure-authorize  cimd  dpop  migrated
//   confidential   registered clients get a secret
//   short-lived    tokens say that they have expired already
//   stingy         the scope `write` is never granted
//   refuse-tokens  the MCP server accepts no token
//   echo           `whoami` repeats the token
//   outage         the token endpoint answers 503
//   stream         a GET opens a stream
//   no-revocation  the authorization server offers none
//   hold           the token endpoint does its work, and answers only after `/control/release`
// `POST /control/fail` takes `{ path, status, error }` for the authorization server to answer with, or nothing to stop.
// `POST /control/expire` ends the access tokens, and `/control/revoke` the refresh tokens too. `/control/id-token`
// issues an ID token, and `/control/key` takes the public key of `preset`. Each answers with what has been seen.
import { createHash, createPublicKey, randomBytes, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const SECRET = 'preset-secret-1';
const on = new Set(process.argv.slice(2));
const seen = {
  registrations: 0,
  authorizations: [],
  grants: [],
  revoked: 0,
  secrets: [],
  foreignHeaders: [],
  idToken: '',
  streams: 0,
};
const accessTokens = new Map();
const refreshTokens = new Map();
const assertions = new Map();
let presetKey;
let fault;
const held = [];

const secret = (value = randomBytes(18).toString('base64url')) => (seen.secrets.push(value), value);
const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const decode = (part) => JSON.parse(Buffer.from(part, 'base64url').toString());
const sha256 = (value) => createHash('sha256').update(value).digest('base64url');
const json = (body, status = 200, headers = {}) => [
  status,
  { 'Content-Type': 'application/json', ...headers },
  JSON.stringify(body),
];
const refuse = (error, status = 400) => json({ error }, status);

function issue(into, claims) {
  const all = { sub: 'user-1', exp: Math.floor(Date.now() / 1000) + 3600, ...claims };
  const token = secret(`${encode({ alg: 'HS256' })}.${encode(all)}.${randomBytes(16).toString('base64url')}`);
  into.set(token, all);
  return token;
}

function verified(jwt, keyOf) {
  const [header, payload, signature] = jwt.split('.');
  const key = { key: keyOf(decode(header)), dsaEncoding: 'ieee-p1363' };
  return verify('sha256', Buffer.from(`${header}.${payload}`), key, Buffer.from(signature, 'base64url'))
    ? decode(payload)
    : undefined;
}

const proofOf = ({ dpop }) =>
  dpop && {
    ...verified(dpop, ({ jwk }) => createPublicKey({ key: jwk, format: 'jwk' })),
    key: decode(dpop.split('.')[0]).jwk.x,
  };

async function serve(route) {
  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const answer = route({ method, headers, response, url: new URL(request.url, origin), body: await text(request) });
    if (request.url === '/token' && on.has('hold')) await new Promise((resolve) => held.push(resolve));
    if (answer) response.writeHead(answer[0], answer[1]).end(answer[2]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return origin;
}

function authority(presetId) {
  const clients = new Map([[presetId, { client_secret: SECRET }]]);
  const codes = new Map();
  const clientOf = (id) => clients.get(id) ?? (on.has('cimd') && id?.startsWith('https://') ? {} : undefined);

  function authenticate(form, { authorization }, issuer) {
    if (form.client_assertion)
      return verified(secret(form.client_assertion), () => presetKey)?.aud === issuer && presetId;
    const [id, password] = authorization
      ? atob(secret(authorization.slice(6)))
          .split(':')
          .map(decodeURIComponent)
      : [form.client_id, form.client_secret];
    return clientOf(id) && clientOf(id).client_secret === password && id;
  }

  function authorize(url) {
    const query = Object.fromEntries(url.searchParams);
    const client = clientOf(query.client_id);
    if (!client || client.redirect_uris?.includes(query.redirect_uri) === false) return refuse('invalid_client');
    seen.authorizations.push(query);
    const code = secret();
    codes.set(code, query);
    const iss = on.has('wrong-iss') ? `${url.origin}/other` : url.origin;
    const back = (answer) =>
      `${query.redirect_uri}?${new URLSearchParams({ ...answer, state: query.state, iss }).toString()}`;
    const denied = back({ error: 'access_denied', error_description: 'The person said <b>no</b>.' });
    if (!on.has('consent-page')) return [302, { Location: on.has('deny') ? denied : back({ code }) }];
    return [
      200,
      { 'Content-Type': 'text/html' },
      `<title>Sign in</title><a href="${back({ code })}">Allow</a> <a href="${denied}">Deny</a>`,
    ];
  }

  function take(map, key) {
    const value = map.get(key);
    map.delete(key);
    return value;
  }

  /** What the presented grant entitles to, if anything. */
  function entitlement(type, form, issuer, clientId) {
    if (type === 'client_credentials') return form;
    if (type === 'jwt-bearer') return [issuer, 'idp-client'].includes(assertions.get(form.assertion)?.aud) && form;
    const earlier = type === 'refresh_token' ? take(refreshTokens, form.refresh_token) : take(codes, form.code);
    const proven =
      type === 'refresh_token' ||
      (earlier?.code_challenge === sha256(secret(form.code_verifier)) && earlier.redirect_uri === form.redirect_uri);
    return proven && earlier?.client_id === clientId && earlier.resource === form.resource && earlier;
  }

  function token(form, headers, iss, clientId) {
    const type = form.grant_type.split(':').at(-1);
    seen.grants.push(type);
    if (type === 'token-exchange') {
      if (!assertions.has(form.subject_token)) return refuse('invalid_grant');
      return json({
        access_token: issue(assertions, { iss, aud: form.audience }),
        issued_token_type: form.requested_token_type,
        token_type: 'N_A',
      });
    }
    const entitled = entitlement(type, form, iss, clientId);
    if (!entitled) return refuse('invalid_grant');
    const scope = on.has('stingy') ? 'read' : entitled.scope;
    const key = on.has('dpop') ? proofOf(headers)?.key : undefined;
    const refresh = entitled !== form && !on.has('no-refresh') ? secret() : undefined;
    if (refresh) refreshTokens.set(refresh, entitled);
    return json({
      access_token: issue(accessTokens, { iss, aud: form.resource, scope, key }),
      token_type: key ? 'DPoP' : 'Bearer',
      expires_in: on.has('short-lived') ? -1 : 3600,
      refresh_token: refresh,
      id_token: scope === 'openid' ? issue(assertions, { iss, aud: clientId, nonce: entitled.nonce }) : undefined,
      scope,
    });
  }

  return serve(({ url, headers, body }) => {
    const { origin, pathname } = url;
    if (fault && pathname.startsWith(fault.path)) return refuse(fault.error, fault.status);
    if (pathname === '/authorize') return authorize(url);
    if (headers['x-tenant'] || headers.cookie || /^(?:Bearer|DPoP)/.test(headers.authorization))
      seen.foreignHeaders.push(headers);
    if (pathname === '/.well-known/oauth-authorization-server') {
      return json({
        issuer: origin,
        authorization_endpoint: on.has('insecure-authorize') ? 'file:///authorize' : `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        revocation_endpoint: on.has('no-revocation') ? undefined : `${origin}/revoke`,
        registration_endpoint: on.has('no-registration') ? undefined : `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: on.has('no-pkce') ? undefined : ['S256'],
        authorization_response_iss_parameter_supported: true,
        client_id_metadata_document_supported: on.has('cimd'),
      });
    }
    if (pathname === '/register') {
      const credentials = on.has('confidential') && {
        client_secret: secret(),
        registration_access_token: secret(),
        token_endpoint_auth_method: 'client_secret_basic',
      };
      const client = { ...JSON.parse(body), client_id: `client-${++seen.registrations}`, ...credentials };
      clients.set(client.client_id, client);
      return json(client, 201);
    }
    if (pathname !== '/token' && pathname !== '/revoke') return refuse('not_found', 404);
    if (on.has('outage')) return [503, {}, 'Try later'];
    const form = Object.fromEntries(new URLSearchParams(body));
    const clientId = authenticate(form, headers, origin);
    if (!clientId && !assertions.has(form.assertion)) return refuse('invalid_client', 401);
    if (pathname === '/token') return token(form, headers, origin, clientId);
    seen.revoked += accessTokens.delete(form.token) || refreshTokens.delete(form.token);
    return json({});
  });
}

const [issuer, nextIssuer, idp] = await Promise.all([
  authority('preset'),
  authority('preset'),
  authority('idp-client'),
]);
const currentIssuer = () => (on.has('migrated') ? nextIssuer : issuer);

const controls = {
  state() {},
  fail: (_url, body) => (fault = body && JSON.parse(body)),
  release: () => on.delete('hold') && held.splice(0).forEach((answer) => answer()),
  set: (url) => on.add(url.search.slice(1)),
  unset: (url) => on.delete(url.search.slice(1)),
  expire: () => accessTokens.clear(),
  revoke: () => [accessTokens, refreshTokens].forEach((tokens) => tokens.clear()),
  'id-token': () => (seen.idToken = issue(assertions, { iss: idp, aud: 'idp-client' })),
  key: (_url, body) => (presetKey = createPublicKey(body)),
};

function resultOf({ method, params }, claims, token) {
  const say = (words) => ({ content: [{ type: 'text', text: words }] });
  if (method === 'initialize')
    return {
      protocolVersion: params.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'protected', version: '1' },
    };
  if (method === 'tools/list')
    return {
      tools: ['whoami', 'write'].map((name) => ({
        name,
        description: `The ${name} tool.`,
        inputSchema: { type: 'object' },
      })),
    };
  if (method === 'tools/call')
    return say(params.name === 'write' ? 'written' : `${claims.sub} with ${on.has('echo') ? token : claims.scope}`);
  return method === 'ping' ? {} : undefined;
}

let stream;
const origin = await serve(({ method, url, headers, body, response }) => {
  const [, first, action] = url.pathname.split('/');
  if (first === 'control') {
    controls[action](url, body);
    return json({ ...seen, issuer, nextIssuer, idp });
  }
  if (action === 'oauth-protected-resource')
    return json({ resource: url.origin, authorization_servers: [currentIssuer()], scopes_supported: ['read'] });
  const challenge = (status, error, scope) => {
    const parameters = `error="${error}", scope="${scope}", resource_metadata="${url.origin}/.well-known/oauth-protected-resource"`;
    return json({ error }, status, {
      'WWW-Authenticate': `${on.has('dpop') ? 'DPoP' : 'Bearer'} ${parameters}`,
      'Set-Cookie': 'pin=node-1',
    });
  };
  const token = headers.authorization?.split(' ')[1];
  const claims = accessTokens.get(token);
  const proof = proofOf(headers);
  const proven =
    !on.has('dpop') || (proof?.key === claims?.key && proof?.ath === sha256(token ?? '') && proof.htm === method);
  if (claims?.iss !== currentIssuer() || claims.aud !== url.origin || !proven || on.has('refuse-tokens'))
    return challenge(401, 'invalid_token', 'read');
  if (method === 'GET' && (first === 'sse' || on.has('stream'))) {
    seen.streams++;
    response.once('close', () => seen.streams--);
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    if (first === 'sse') stream = response;
    return void response.write(first === 'sse' ? 'event: endpoint\ndata: /messages\n\n' : ': open\n\n');
  }
  if (method !== 'POST' || first === 'sse') return [405, {}];
  const message = JSON.parse(body);
  if (message.id === undefined) return [202, {}];
  if (message.params?.name === 'write' && !claims.scope.split(' ').includes('write'))
    return challenge(403, 'insufficient_scope', 'write');
  const result = resultOf(message, claims, token);
  const reply = {
    jsonrpc: '2.0',
    id: message.id,
    ...(result ? { result } : { error: { code: -32601, message: 'Method not found' } }),
  };
  if (first !== 'messages') return json(reply);
  stream.write(`data: ${JSON.stringify(reply)}\n\n`);
  return [202, {}];
});
console.log(`${origin}/mcp`);
