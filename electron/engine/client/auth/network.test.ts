import { expect, test, vi } from 'vitest';
import { begin, protectedServer, signIn } from '../../../../e2e/support/auth';

// Every answer now seems to come from a public address. The dialer keeps its own judgement of where a request goes.
vi.mock('../../net/http/dial', async (original) => ({ ...(await original()), isPrivateAddress: () => false }));

test("a public server's metadata sends nothing to a private address without consent", async () => {
  const server = await protectedServer();
  const { host } = new URL((await server.control()).issuer);
  const client = begin({ url: server.url });
  expect(await client.prompt()).toMatchObject({ kind: 'consent', host });
  client.api.answerAuthConsent(client.id, false);
  await client.connected;
  expect(client.failure()).toContain('is a private or loopback address');
  expect(client.rows().filter(({ name }) => name.includes('oauth-authorization-server'))).toEqual([]);
});

test('consent is asked once, and lasts as long as the token', async () => {
  const server = await protectedServer();
  const client = begin({ url: server.url });
  await client.prompt();
  client.api.answerAuthConsent(client.id, true);
  await vi.waitUntil(() => client.state().auth.prompt?.kind === 'browser');
  await client.browse();
  await client.connected;
  await server.control('expire');
  const again = begin({ url: server.url });
  await again.connected;
  expect(again.steps().at(-1)).toBe('Refresh the token: done');
});

test('an issuer that the person typed needs no consent', async () => {
  const server = await protectedServer();
  const client = await signIn({ url: server.url, auth: { issuer: (await server.control()).issuer } });
  expect(client.state().auth.grant.scopes).toEqual(['read']);
});
