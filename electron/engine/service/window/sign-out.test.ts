import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { newServer } from '#shared/servers/target';
import { begin, expectNoLeak, PRESET, protectedServer, signIn } from '../../../../e2e/support/auth';
import { openEngine, until, wirelens } from '../../../../e2e/support/engine';
import { SessionStore } from '../../storage/sessions/store';

const PROGRAM = { method: 'client-credentials', ...PRESET };

function storedFiles() {
  const folder = join(process.env.WIRELENS_HOME, 'secrets');
  return existsSync(folder) ? readdirSync(folder) : [];
}

async function addEntry({ api }, target) {
  const config = newServer({ kind: 'url', ...target });
  await api.connect(config);
  return config;
}

/** Whether a new window connects without the person. */
async function isSignedIn(target) {
  const client = begin(target);
  await until(() => client.state().auth?.prompt ?? client.state().status.state === 'connected');
  const connected = client.state().status.state === 'connected';
  await client.service.close();
  return connected;
}

describe('signing out', () => {
  test.each([
    [{ ...PROGRAM, scope: 'read' }, { forgotten: 3, revoked: 3 }, 4],
    [{ method: 'none' }, { forgotten: 2, revoked: 1, problem: expect.stringContaining('with its secret') }, 2],
  ])('forgets the tokens of earlier settings too, and revokes what %j can', async (latest, result, revoked) => {
    const server = await protectedServer();
    const client = await signIn({ url: server.url });
    const withAuth = (auth) => client.api.connect({ ...client.config, target: { ...client.config.target, auth } });
    await withAuth(PROGRAM);
    await withAuth(latest);
    expect(await client.api.signOut(client.id)).toEqual(result);
    expect((await server.control()).revoked).toBe(revoked);
    expect(await isSignedIn({ url: server.url })).toBe(false);
    await expectNoLeak(client, server);
  });

  test('closes the streams of every entry that shares the token, and of no other', async () => {
    const [server, other] = await Promise.all([protectedServer('stream', 'no-revocation'), protectedServer()]);
    const client = await signIn({ url: server.url });
    await addEntry(client, { url: server.url });
    await addEntry(client, { url: new URL('/sse', server.url).href });
    await addEntry(client, { url: other.url, auth: PROGRAM });
    await until(async () => (await server.control()).streams === 3);
    expect(await client.api.signOut(client.id)).toEqual({ forgotten: 1, revoked: 0 });
    await until(async () => (await server.control()).streams === 0);
    expect(client.session.state().servers.map(({ status, auth }) => [status.state, !!auth?.grant])).toEqual([
      ...Array(3).fill(['disconnected', false]),
      ['connected', true],
    ]);
  });

  test.each([
    ['/mcp', undefined],
    ['/sse', PROGRAM],
  ])('in another process stops a connection to %s at its next request', async (path, auth) => {
    const server = await protectedServer('stream', 'no-revocation');
    const url = new URL(path, server.url).href;
    const client = begin({ url, auth });
    await Promise.all([client.connected, auth ?? client.browse()]);
    expect((await wirelens(['sign-out', url])).stderr).toContain('stays valid');
    await expect(client.call('whoami')).rejects.toThrow('signed out');
    await until(async () => (await server.control()).streams === 0);
    expect(client.state().status).toEqual({
      state: 'failed',
      failure: expect.objectContaining({ cause: 'signed-out' }),
    });
    expect((await server.control()).grants).toHaveLength(1);
  });

  test('is not undone by a refresh that was under way', async () => {
    const server = await protectedServer('no-revocation');
    const client = await signIn({ url: server.url });
    await server.control('set?hold');
    const refreshed = client.api.refreshAuth(client.id).catch((error) => error.message);
    await until(async () => (await server.control()).grants.length === 2);
    await wirelens(['sign-out', server.url]);
    await server.control('release');
    expect(await refreshed).toContain('signed out');
    expect(storedFiles()).toEqual([]);
  });

  test('works after a restart, with a variable in the URL and one in a header that is no longer set', async () => {
    const server = await protectedServer('confidential');
    vi.stubEnv('SERVER_URL', server.url);
    vi.stubEnv('TENANT', 'blue');
    const client = await signIn({ url: '${env:SERVER_URL}', headers: [{ name: 'X-Tenant', value: '${env:TENANT}' }] });
    await client.service.close();
    vi.stubEnv('TENANT', undefined);
    const { api, session } = openEngine(SessionStore.open(client.session.store.id));
    expect(await api.signOut(client.id)).toEqual({ forgotten: 1, revoked: 1 });
    expect(await api.signOut(client.id)).toEqual({ forgotten: 0, revoked: 0 });
    expect(storedFiles()).toEqual([]);
    expect(api.entries(client.id, 'tools')).toHaveLength(2);
    await expectNoLeak({ api, session, id: client.id, state: () => session.state().servers[0] }, server);
  });

  test('forgets what it cannot revoke, and says so', async () => {
    const server = await protectedServer();
    const client = await signIn({ url: server.url });
    await server.control('set?outage');
    expect(await client.api.signOut(client.id)).toEqual({
      forgotten: 1,
      revoked: 0,
      problem: expect.stringContaining('503'),
    });
    expect(storedFiles()).toEqual([]);
  });

  test('is not what a refused token means to another connection', async () => {
    const server = await protectedServer();
    const client = await signIn({ url: server.url });
    const other = begin({ url: server.url });
    await other.connected;
    await server.control('revoke');
    await expect(client.api.refreshAuth(client.id)).rejects.toThrow('invalid_grant');
    const [outcome] = await Promise.all([other.call('whoami'), other.browse()]);
    expect(outcome.type).toBe('result');
  });
});

describe('removing a server', () => {
  test('forgets its token with the last listed or saved server that uses it', async () => {
    const server = await protectedServer();
    const client = await signIn({ url: server.url });
    const { api } = client;
    const sibling = { url: new URL('/sse', server.url).href };
    const second = await addEntry(client, { url: server.url });
    const third = await addEntry(client, sibling);
    await api.saveServer(third);
    for (const { id } of [client, second, third]) {
      await api.removeServer(id);
      expect(await isSignedIn(sibling)).toBe(true);
    }
    await api.deleteServer(third.id);
    expect(storedFiles()).toEqual([]);
  });

  test('keeps only the token of the entry that stays', async () => {
    const server = await protectedServer();
    const client = await signIn({ url: server.url });
    const program = await addEntry(client, { url: server.url, auth: PROGRAM });
    await client.api.removeServer(client.id);
    expect(await isSignedIn({ url: server.url })).toBe(false);
    expect(await client.api.signOut(program.id)).toEqual({ forgotten: 1, revoked: 1 });
  });

  test('that came from a file and was never reviewed leaves the sign-in alone', async () => {
    const server = await protectedServer();
    await signIn({ url: server.url });
    const { api } = openEngine();
    const config = { ...newServer({ kind: 'url', url: server.url }), fromFile: true };
    await api.connect(config);
    await expect(api.signOut(config.id)).rejects.toThrow('review');
    await api.removeServer(config.id);
    expect(await isSignedIn({ url: server.url })).toBe(true);
  });
});
