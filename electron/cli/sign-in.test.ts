import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { expectNone, PRESET, protectedServer, signIn } from '../../e2e/support/auth';
import { CLI, scratch, serveHttp, wirelens } from '../../e2e/support/engine';
import { startNode } from '../../e2e/support/processes';

test('with no terminal, a sign-in fails at once and says what to do', async () => {
  const server = await protectedServer();
  const { code, stderr } = await wirelens(['call', 'whoami', server.url]);
  expect({ code, stderr }).toEqual({
    code: 2,
    stderr: expect.stringMatching(/needs a person.*--auth client-credentials/s),
  });
  expect((await server.control()).registrations).toBe(0);
});

test('a client secret from a variable is stored nowhere, and sign-out forgets a token that other options got', async () => {
  const server = await protectedServer();
  const env = { ...process.env, WIRELENS_CLIENT_SECRET: PRESET.clientSecret };
  const options = ['--auth', 'client-credentials', '--client-id', PRESET.clientId];
  expect((await wirelens(['call', 'whoami', server.url, ...options], { env })).code).toBe(0);
  const folder = join(process.env.WIRELENS_HOME, 'secrets');
  const stored = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  expect([stored.length, stored.join().includes(PRESET.clientSecret)]).toEqual([3, false]);
  const out = await wirelens(['sign-out', server.url, ...options, '--scope', 'other'], { env });
  expect([out.stderr, (await server.control()).revoked]).toEqual([expect.stringContaining('Forgot 1 token'), 1]);
  expect(readdirSync(folder)).toEqual([]);
});

test('a printed URL signs in, later commands reuse the token, and sign-out ends that', async () => {
  const server = await protectedServer();
  const file = join(scratch(), 'in.wirelens');
  const command = startNode([CLI, 'call', 'whoami', server.url, '--sign-in', 'print', '--record', file]);
  onTestFinished(() => command.stop());
  await fetch(await command.waitFor('stderr', /http:\S+(?=\n)/));
  expect(await command.closed).toBe(0);
  await server.control('expire');
  const later = await wirelens(['call', 'whoami', server.url]);
  expect(later).toMatchObject({ code: 0, stdout: expect.stringContaining('user-1 with read') });
  const out = await wirelens(['sign-out', server.url]);
  expect(out).toMatchObject({ code: 0, stderr: expect.stringContaining('revoked') });
  expect((await wirelens(['call', 'whoami', server.url])).code).toBe(2);
  expectNone(
    (await server.control()).secrets,
    readFileSync(file, 'utf8') + command.output.stderr + later.stderr + out.stderr,
  );
});

test("the window's token serves the command line", async () => {
  const server = await protectedServer();
  await signIn({ url: server.url });
  expect(await wirelens(['list', 'tools', server.url])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('whoami'),
  });
});

test.each(['client-credentials', 'enterprise'])('--auth %s takes its secrets from the environment', async (way) => {
  const server = await protectedServer();
  const { idp, idToken } = await server.control('id-token');
  vi.stubEnv('WIRELENS_CLIENT_SECRET', PRESET.clientSecret);
  vi.stubEnv('WIRELENS_IDP_CLIENT_SECRET', PRESET.clientSecret);
  vi.stubEnv('WIRELENS_ID_TOKEN', idToken);
  const file = join(scratch(), 'in.wirelens');
  const { code, stderr } = await wirelens([
    'call',
    'write',
    server.url,
    '--auth',
    way,
    '--client-id',
    'preset',
    '--idp-issuer',
    idp,
    '--idp-client-id',
    'idp-client',
    '--record',
    file,
  ]);
  expect(code).toBe(0);
  expectNone((await server.control()).secrets, readFileSync(file, 'utf8') + stderr);
});

test('WIRELENS_TOKEN is sent as a bearer token, and is not repeated on stderr', async () => {
  const sent = new Set();
  const url = await serveHttp(
    ({ headers }, response) => (
      sent.add(headers.authorization),
      response.writeHead(401).end(`Bad ${headers.authorization}`)
    ),
  );
  vi.stubEnv('WIRELENS_TOKEN', 'mine-12345');
  expect((await wirelens(['list', 'tools', url])).stderr).toContain('Bad Bearer {{secret:token}}');
  expect([...sent]).toEqual(['Bearer mine-12345']);
});
