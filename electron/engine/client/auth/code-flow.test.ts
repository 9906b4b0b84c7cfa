import { createServer } from 'node:http';
import { describe, expect, test } from 'vitest';
import { begin, expectNoLeak, PRESET, protectedServer, signIn } from '../../../../e2e/support/auth';
import { listen, serveHttp, until } from '../../../../e2e/support/engine';
import { httpRequest } from '../../../../e2e/support/processes';

describe('signing in', () => {
  test.each(['/mcp', '/sse'])('a 401 at %s starts it, and each step has its rows', async (path) => {
    const server = await protectedServer('confidential', 'echo');
    const client = await signIn({
      url: new URL(path, server.url).href,
      headers: [{ name: 'X-Tenant', value: 'blue' }],
    });
    expect(await client.call('whoami')).toMatchObject({ type: 'result' });
    const { steps, grant } = client.state().auth;
    expect(client.steps()).toEqual([
      'Read the resource metadata: done',
      'Find the authorization server: done',
      'Identify the client: done',
      'Sign in with the browser: done',
      'Exchange the code: done',
    ]);
    const rows = new Map(client.rows().map((row) => [row.id, row]));
    expect(steps.at(-1).rows.map((id) => rows.get(id).method)).toEqual(['POST', 'note']);
    expect(grant).toMatchObject({
      scopes: ['read'],
      refreshable: true,
      clientId: 'client-1',
      claims: expect.stringContaining('"sub":"user-1"'),
    });
    expect(client.api.findingGroups().filter(({ rule }) => /auth|id/.test(rule))).toEqual([]);
    expect((await server.control()).foreignHeaders).toEqual([]);
    await expectNoLeak(client, server);
  });

  test.each([
    ['a pre-registered client', PRESET, 'preset'],
    [
      'a metadata document',
      { clientMetadataUrl: 'https://client.invalid/wirelens.json' },
      'https://client.invalid/wirelens.json',
    ],
  ])('with %s', async (_name, auth, clientId) => {
    const server = await protectedServer('cimd');
    const client = await signIn({ url: server.url, auth: { ...auth, scope: 'read write' } });
    await client.api.refreshAuth(client.id);
    expect(await server.control()).toMatchObject({
      registrations: 0,
      authorizations: [{ client_id: clientId, scope: 'read write' }],
    });
    await expectNoLeak(client, server);
  });

  test('with endpoints and a resource that discovery does not give', async () => {
    const server = await protectedServer('insecure-authorize');
    const { issuer } = await server.control();
    const client = begin({
      url: server.url,
      auth: { authorizationEndpoint: `${issuer}/authorize`, resource: 'urn:other' },
    });
    await client.browse();
    await client.connected;
    expect(JSON.parse(client.state().auth.grant.claims).aud).toBe('urn:other');
    expect(client.failure()).toContain('refused a token that was just issued');
  });

  test.each(['/mcp', '/sse'])('no request to %s times out meanwhile', async (path) => {
    const server = await protectedServer();
    const client = begin({ url: new URL(path, server.url).href }, { timeoutMs: 1000 });
    await client.prompt();
    // A request that was sent later, with the same timeout, has run out by then.
    await begin({ url: await serveHttp(() => {}) }, { timeoutMs: 1000 }).connected;
    await client.browse();
    await client.connected;
    expect(client.state().status.state).toBe('connected');
  });

  test('the callback ignores a wrong Host or state, and closes afterwards', async () => {
    const server = await protectedServer();
    const client = begin({ url: server.url });
    const query = new URL((await client.prompt()).url).searchParams;
    const callback = query.get('redirect_uri');
    expect(
      (await httpRequest(`${callback}?code=x&state=${query.get('state')}`, { headers: { Host: 'other.test' } })).status,
    ).toBe(403);
    expect((await httpRequest(`${callback}?code=x&state=wrong`)).status).toBe(400);
    expect(await client.browse()).toContain('You are signed in');
    await client.connected;
    await expect(fetch(callback)).rejects.toThrow('fetch failed');
  });

  test('the page waits for the exchange, and says how that ended', async () => {
    const server = await protectedServer('hold');
    const client = begin({ url: server.url });
    const page = client.browse().then((text) => ({ text, last: client.steps().at(-1) }));
    await until(async () => (await server.control()).grants.length > 0);
    await server.control('release');
    expect(await page).toEqual({ text: expect.stringContaining('You are signed in'), last: 'Exchange the code: done' });

    const refused = begin({ url: server.url, auth: { ...PRESET, clientSecret: 'mistyped-secret-2' } });
    expect(await refused.browse()).toMatch(/The sign-in failed.*invalid_client.*Check the client ID/);
  });

  test('a tab that is closed during the exchange does not stop the sign-in', async () => {
    const server = await protectedServer('hold');
    const client = begin({ url: server.url });
    const tab = new AbortController();
    const loading = fetch((await client.prompt()).url, { signal: tab.signal }).catch(() => {});
    await until(async () => (await server.control()).grants.length > 0);
    tab.abort();
    await loading;
    await server.control('release');
    await client.connected;
    expect(client.state().status.state).toBe('connected');
  });

  test('a callback port that is taken is named', async () => {
    const callbackPort = Number(new URL(await listen(createServer())).port);
    const client = begin({ url: (await protectedServer()).url, auth: { callbackPort } });
    await client.connected;
    expect(client.failure()).toContain(`cannot listen on port ${callbackPort}`);
  });
});

describe('a sign-in that fails says why, and is not repeated', () => {
  test.each([
    ['deny', 'access_denied', 'The person said &#60;b&#62;no', []],
    ['wrong-iss', 'Issuer mismatch', 'The sign-in failed', []],
    ['refuse-tokens', 'refused a token that was just issued', 'You are signed in', ['authorization_code']],
  ])('%s', async (fault, reason, page, grants) => {
    const server = await protectedServer(fault);
    const client = begin({ url: server.url });
    expect(await client.browse()).toContain(page);
    await client.connected;
    expect(client.failure()).toContain(reason);
    expect(client.state().auth.steps.at(-1)).toMatchObject({
      state: 'failed',
      reason: expect.stringContaining(reason),
    });
    expect(await server.control()).toMatchObject({ authorizations: [{}], grants });
    await expectNoLeak(client, server);
  });

  test.each([
    ['insecure-authorize', 'must be https, or http on loopback'],
    ['no-pkce', 'may not enforce PKCE'],
    ['no-registration', 'does not register clients'],
  ])('%s', async (fault, reason) => {
    const client = begin({ url: (await protectedServer(fault)).url });
    await client.connected;
    expect(client.failure()).toContain(reason);
  });

  test('cancelled', async () => {
    const client = begin({ url: (await protectedServer()).url });
    await client.prompt();
    client.api.cancelAuth(client.id);
    await client.connected;
    expect(client.failure()).toContain('cancelled');
    expect(client.state().auth.prompt).toBeUndefined();
  });

  test.each([
    { headers: [{ name: 'authorization', value: 'Bearer mine-12345' }] },
    { auth: { method: 'none' } },
    { auth: { method: 'bearer', token: 'mine-12345' } },
  ])('none starts with %j', async (settings) => {
    const client = begin({ url: (await protectedServer()).url, ...settings });
    await client.connected;
    expect(client.failure()).toContain('401');
    expect(client.state().auth).toBeUndefined();
  });

  test('a server without OAuth keeps its own refusal, and is asked for metadata once', async () => {
    const paths = [];
    const url = await serveHttp(
      (request, response) => (paths.push(request.url), response.writeHead(401).end('Send X-Api-Key')),
    );
    const client = begin({ url });
    await client.connected;
    expect(client.state().status.failure).toMatchObject({
      message: expect.stringContaining('401'),
      output: 'Send X-Api-Key',
    });
    expect(paths.filter((path) => path === '/.well-known/oauth-protected-resource')).toHaveLength(1);
  });
});

describe('once signed in', () => {
  test.each([[[]], [['dpop']]])(
    'parallel calls share one refresh, and a restart needs no sign-in %j',
    async (switches) => {
      const server = await protectedServer(...switches);
      const client = await signIn({ url: server.url });
      await server.control('expire');
      expect(await Promise.all([1, 2, 3, 4].map(() => client.call('whoami')))).toMatchObject(
        Array(4).fill({ type: 'result' }),
      );
      const again = begin({ url: server.url });
      await again.connected;
      expect(again.state()).toMatchObject({
        status: { state: 'connected' },
        auth: { steps: [], grant: { tokenType: switches.length ? 'DPoP' : 'Bearer' } },
      });
      expect((await server.control()).grants).toEqual(['authorization_code', 'refresh_token']);
      await server.control('expire');
      expect(await Promise.all([client.call('whoami'), again.call('whoami')])).toMatchObject([
        { type: 'result' },
        { type: 'result' },
      ]);
      expect((await server.control()).grants).toHaveLength(3);
      await expectNoLeak(client, server);
    },
  );

  test('a token that has expired by the clock is refreshed before it is sent', async () => {
    const server = await protectedServer('short-lived');
    const client = await signIn({ url: server.url });
    await client.call('whoami');
    expect((await server.control()).grants).toContain('refresh_token');
    expect(client.rows().filter(({ httpStatus }) => httpStatus === 401)).toHaveLength(1);
  });

  test('an outage keeps the refresh token, and a revoked one leads to the browser', async () => {
    const server = await protectedServer();
    const client = await signIn({ url: server.url });
    await server.control('set?outage');
    await expect(client.api.refreshAuth(client.id)).rejects.toThrow('503');
    await server.control('unset?outage');
    await client.api.refreshAuth(client.id);
    expect(client.steps().at(-1)).toBe('Refresh the token: done');
    await server.control('revoke');
    const [outcome] = await Promise.all([client.call('whoami'), client.browse()]);
    expect(outcome.type).toBe('result');
    expect(client.steps()).toContain('Refresh the token: failed');
    await expectNoLeak(client, server);
  });

  test('no passing failure of a refresh costs the sign-in', async () => {
    const server = await protectedServer();
    const client = await signIn({ url: server.url });
    for (const [path, status, error] of [
      ['/token', 429, 'too_many_requests'],
      ['/token', 503, 'service_unavailable'],
      ['/token', 500, 'invalid_grant'],
      ['/token', 408, 'timeout'],
      ['/token', 400, 'slow_down'],
      ['/.well-known', 429, 'rate_limited'],
    ]) {
      await server.control('fail', JSON.stringify({ path, status, error }));
      await expect(client.api.refreshAuth(client.id)).rejects.toThrow(error);
      await server.control('expire');
      expect((await client.call('whoami')).failure.message).toContain(error);
    }
    // A firewall's answer says nothing of the token either.
    await server.control('fail', JSON.stringify({ path: '/token', status: 403, error: 'blocked' }));
    await expect(client.api.refreshAuth(client.id)).rejects.toThrow('blocked');
    await server.control('fail');
    const restarted = begin({ url: server.url });
    await restarted.connected;
    expect((await client.call('whoami')).type).toBe('result');
    expect((await server.control()).grants).toEqual(['authorization_code', 'refresh_token']);
  });

  test.each([
    [[], 'result'],
    [['stingy'], 'no-answer'],
  ])('a step-up asks once for the old scopes and the new %j', async (switches, type) => {
    const server = await protectedServer(...switches);
    const client = await signIn({ url: server.url });
    const [outcome] = await Promise.all([client.call('write'), client.browse()]);
    expect(outcome.type).toBe(type);
    expect(await server.control()).toMatchObject({
      authorizations: [{ scope: 'read' }, { scope: 'read write' }],
    });
    const fixture = JSON.parse(await client.api.exportText('fixture', { query: 'name:write' }));
    expect(fixture.exchanges).toHaveLength(1);
    await expectNoLeak(client, server);
  });

  test('a step-up that is denied fails all the calls that waited for it', async () => {
    const server = await protectedServer();
    const client = await signIn({ url: server.url });
    await server.control('set?deny');
    const calls = Promise.all([client.call('write'), client.call('write')]);
    await until(() => client.rows().filter(({ httpStatus }) => httpStatus === 403).length === 2);
    await client.browse();
    expect(await calls).toMatchObject([{ type: 'no-answer' }, { type: 'no-answer' }]);
    expect((await server.control()).authorizations).toHaveLength(2);
    expect((await client.call('whoami')).type).toBe('result');
  });

  test('a new authorization server gets a new registration, and no old credential', async () => {
    const server = await protectedServer();
    const client = await signIn({ url: server.url });
    const { nextIssuer } = await server.control('set?migrated');
    await Promise.all([client.call('whoami'), client.browse()]);
    expect(client.state().auth.grant).toMatchObject({ issuer: nextIssuer, clientId: 'client-2' });
    expect((await server.control()).grants).toEqual(['authorization_code', 'authorization_code']);
  });

  test('another server is not given the token by naming its resource', async () => {
    const server = await protectedServer();
    const { origin } = new URL(server.url);
    const { issuer } = await server.control();
    const auth = { resource: origin, issuer };
    await signIn({ url: server.url, auth });
    const sent = [];
    const url = await serveHttp((request, response) => {
      sent.push(request.headers.authorization);
      response
        .writeHead(request.method === 'GET' ? 200 : 401)
        .end(JSON.stringify({ resource: origin, authorization_servers: [issuer] }));
    });
    const plain = begin({ url });
    await plain.connected;
    expect(plain.failure()).toContain(`The metadata is for ${origin}`);
    expect(await begin({ url, auth }).prompt()).toMatchObject({ kind: 'browser' });
    expect(sent.filter(Boolean)).toEqual([]);
  });

  test('signing out revokes and forgets, also after disconnecting', async () => {
    const server = await protectedServer('confidential');
    const client = await signIn({ url: server.url });
    await client.api.disconnect(client.id);
    await client.api.signOut(client.id);
    expect(client.state().auth.grant).toBeUndefined();
    expect((await server.control()).revoked).toBe(2);
    await expectNoLeak(client, server);
    expect(await begin({ url: server.url }).prompt()).toMatchObject({ kind: 'browser' });
  });
});
