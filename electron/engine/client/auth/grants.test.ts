import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test, vi } from 'vitest';
import { joinCommandLine } from '#shared/servers/command-line';
import { newServer } from '#shared/servers/target';
import { begin, expectNoLeak, PRESET, protectedServer, signIn } from '../../../../e2e/support/auth';
import { reviewOf } from '../../storage/library/prepare';

const script = (source, ...args) => joinCommandLine([process.execPath, '-e', source, '--', ...args]);

async function connect(server, auth) {
  const client = begin({ url: server.url, auth });
  await client.connected;
  return client;
}

/** The token is used until the server refuses it, and then fetched once more. */
async function expectCycle(client, server, first, again = first) {
  expect(client.failure()).toBeUndefined();
  await client.call('whoami');
  expect((await server.control('expire')).grants).toEqual(first);
  expect((await client.call('whoami')).type).toBe('result');
  expect((await server.control('set?refuse-tokens')).grants).toEqual([...first, ...again]);
  expect((await client.call('whoami')).failure.message).toContain('refused a token that was just issued');
  expect((await server.control()).grants).toEqual([...first, ...again, ...again]);
  await expectNoLeak(client, server);
}

describe('client credentials', () => {
  const method = 'client-credentials';

  test('with a secret from a variable', async () => {
    vi.stubEnv('SOME_VALUE', PRESET.clientSecret);
    const server = await protectedServer();
    await expectCycle(
      await connect(server, { method, clientId: 'preset', clientSecret: '${env:SOME_VALUE}' }),
      server,
      ['client_credentials'],
    );
  });

  test.each([
    ['ec', { namedCurve: 'P-256' }, 'sec1'],
    ['rsa', { modulusLength: 2048 }, 'pkcs8'],
  ])('with an %s key', async (type, options, format) => {
    const keys = generateKeyPairSync(type, options);
    const privateKey = keys.privateKey.export({ type: format, format: 'pem' });
    const server = await protectedServer();
    await server.control('key', keys.publicKey.export({ type: 'spki', format: 'pem' }));
    const client = await connect(server, { method, clientId: 'preset', privateKey });
    expect(client.state().config.target.auth.privateKey).toBe('{{secret:privateKey}}');
    await expectCycle(client, server, ['client_credentials']);
  });

  test('are not sent to a new issuer, or filled into a replay', async () => {
    const server = await protectedServer();
    const client = await connect(server, { method, ...PRESET });
    expect(client.session.vault.sendable(client.session.server(client.id).secrets)).toEqual({});
    await server.control('set?migrated');
    expect((await client.call('whoami')).failure.message).toContain('They were not sent');
    expect((await server.control()).grants).toHaveLength(1);
  });

  test.each([
    [{ clientId: 'preset' }, 'needs a client secret or a private key'],
    [{ clientId: 'preset', clientSecret: 'wrong-secret-1' }, 'answered invalid_client'],
    [{ clientId: 'preset', privateKey: 'missing.pem' }, 'The private key cannot be used'],
  ])('%j is refused', async (auth, reason) => {
    expect((await connect(await protectedServer(), { method, ...auth })).failure()).toContain(reason);
  });
});

describe('enterprise sign-on', () => {
  const exchange = ['token-exchange', 'jwt-bearer'];
  async function company() {
    const server = await protectedServer();
    const { idp, idToken } = await server.control('id-token');
    return {
      server,
      idToken,
      auth: {
        method: 'enterprise',
        ...PRESET,
        idpIssuer: idp,
        idpClientId: 'idp-client',
        idpClientSecret: PRESET.clientSecret,
      },
    };
  }

  test('with a pasted ID token', async () => {
    const { server, auth, idToken } = await company();
    await expectCycle(await connect(server, { ...auth, idToken }), server, exchange);
  });

  test('with a command', async () => {
    const { server, auth, idToken } = await company();
    const idTokenCommand = `ID_TOKEN=${idToken} ${script('console.log(process.env.ID_TOKEN)')}`;
    await expectCycle(await connect(server, { ...auth, idTokenCommand }), server, exchange);
  });

  test('with one sign-in at the identity provider', async () => {
    const { server, auth } = await company();
    await expectCycle(await signIn({ url: server.url, auth }), server, ['authorization_code', ...exchange], exchange);
  });

  test.each([
    [script('console.error("Log in first"); process.exit(3)'), 'exit code 3. Log in first'],
    [script('console.log("Your token: abc")'), 'must print the token and nothing else'],
    ['no-such-program-here', 'could not be started (ENOENT)'],
    ['echo a | cat', 'needs a shell'],
  ])('the command %s fails', async (idTokenCommand, reason) => {
    const { server, auth } = await company();
    expect((await connect(server, { ...auth, idTokenCommand })).failure()).toContain(reason);
  });

  test('the review of a server from a file shows the command, without its secrets', () => {
    const config = newServer({
      kind: 'url',
      url: 'http://127.0.0.1:1/mcp',
      auth: { method: 'enterprise', idTokenCommand: 'login --password hunter-22' },
    });
    expect(reviewOf({ ...config, fromFile: true }, {}).settings).toContain(
      'Runs this command for a token: login --password {{secret:password}}',
    );
  });
});

test("a workload's JWT is exchanged for a token", async () => {
  const server = await protectedServer();
  const { idToken } = await server.control('id-token');
  await expectCycle(await connect(server, { method: 'jwt-bearer', idToken }), server, ['jwt-bearer']);
});
