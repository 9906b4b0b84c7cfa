import { expect, test } from 'vitest';
import { begin, oidcServer, signIn } from '../../../../e2e/support/auth';

test.each([[[]], [['unlisted']]])('oidc-provider: sign in, step up, refresh and sign out %j', async (switches) => {
  const server = await oidcServer(...switches);
  const client = await signIn({ url: server.url });
  const [outcome, page] = await Promise.all([client.call('write'), client.browse()]);
  expect(page).toContain('You are signed in');
  expect(outcome.type).toBe('result');
  expect(client.state().auth.grant).toMatchObject({ scopes: ['read', 'write'], refreshable: true });

  await server.control('expire');
  expect((await client.call('write')).type).toBe('result');
  expect(await client.api.signOut(client.id)).toEqual({ forgotten: 1, revoked: 1 });
  expect(await server.control()).toEqual({
    grants: ['authorization_code', 'authorization_code', 'refresh_token'],
    revoked: 1,
  });
  expect(await begin({ url: server.url }).prompt()).toMatchObject({ kind: 'browser' });
});
