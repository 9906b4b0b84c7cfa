// A protected server, and a stand-in for the person who signs in to it.
import { readFileSync } from 'node:fs';
import { CookieJar } from 'tough-cookie';
import { expect } from 'vitest';
import { EXPORT_FORMATS } from '#shared/api/exports';
import { maskNamesIn, maskOf } from '#shared/secrets/masks';
import { newServer } from '#shared/servers/target';
import { fromRoot, openEngine, serveProgram, until } from './engine';

export const PRESET = { clientId: 'preset', clientSecret: 'preset-secret-1' };

async function controlled(program, switches) {
  const url = await serveProgram(fromRoot(`e2e/servers/${program}`), ...switches);
  const control = async (action = 'state', body = '') =>
    (await fetch(new URL(`/control/${action}`, url), { method: 'POST', body })).json();
  return { url, control };
}

export const protectedServer = (...switches) => controlled('auth-server.mjs', switches);
export const oidcServer = (...switches) => controlled('oidc-server.mjs', switches);

/** Follows redirects and keeps cookies, as a browser does, and gives the last page. */
async function visit(url, jar = new CookieJar()) {
  const response = await fetch(url, { redirect: 'manual', headers: { Cookie: await jar.getCookieString(url) } });
  for (const cookie of response.headers.getSetCookie()) await jar.setCookie(cookie, url);
  const [page, location] = [await response.text(), response.headers.get('location')];
  return location ? visit(new URL(location, url).href, jar) : page;
}

/** Starts connecting. `connected` settles once any sign-in has ended. */
export function begin(target, options = {}) {
  const engine = openEngine();
  const { api, session } = engine;
  const config = newServer({ kind: 'url', ...target }, options);
  const { id } = config;
  const state = () => session.state().servers[0];
  const prompt = () => until(() => state().auth?.prompt);
  const call = async (name) =>
    (await api.call({ callId: crypto.randomUUID(), serverId: id, method: 'tools/call', params: `{"name":"${name}"}` }))
      .outcome;
  return {
    ...engine,
    id,
    config,
    state,
    prompt,
    call,
    connected: api.connect(config),
    /** Follows the authorization URL, and gives the page that the browser ends on. */
    browse: async () => visit((await prompt()).url),
    steps: () => state().auth.steps.map((step) => `${step.title}: ${step.state}`),
    failure: () => state().status.failure?.message,
  };
}

export async function signIn(target, options) {
  const client = begin(target, options);
  await client.browse();
  await client.connected;
  expect(client.state().status).toEqual({ state: 'connected' });
  return client;
}

export function expectNone(secrets, text) {
  expect(secrets.length).toBeGreaterThan(0);
  expect(
    [...secrets, PRESET.clientSecret].filter(
      (secret) => text.includes(secret) || text.includes(encodeURIComponent(secret)),
    ),
  ).toEqual([]);
}

/** Nothing that was issued is in the recording, an export or the state, and only access tokens can be filled in. */
export async function expectNoLeak({ api, session, id, state }, server) {
  const { secrets } = await server.control();
  const recorded = readFileSync(session.log.recording.file.path, 'utf8');
  const all = Object.keys(EXPORT_FORMATS).filter((format) => format !== 'curl' || state().transport !== 'sse');
  const formats = state().status.state === 'connected' ? all : ['har', 'curl'];
  const exported = await Promise.all(formats.map((format) => api.exportText(format, { query: '' })));
  expect(recorded).toContain('"purpose":"auth"');
  expectNone(secrets, [recorded, ...exported, JSON.stringify(state())].join('\n'));
  // A DPoP proof is made for one request, and the server has had it.
  const fillable = maskNamesIn(recorded).filter((name) => {
    if (name.startsWith('DPoP')) return false;
    try {
      return session.vault.forServer(id).fill(maskOf(name));
    } catch {
      return false;
    }
  });
  expect(fillable.filter((name) => !/^(?:access_token|pin)/.test(name))).toEqual([]);
  const sendable = fillable.map((name) => session.vault.reveal(name)).filter((value) => value !== 'node-1');
  for (const token of sendable)
    expect(JSON.parse(atob(token.split('.')[1].replaceAll('-', '+').replaceAll('_', '/'))).aud).toBe(
      state().auth?.grant?.resource ?? new URL(server.url).origin,
    );
}
