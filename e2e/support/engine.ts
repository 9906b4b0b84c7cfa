// Drives the engine and the built command line from Vitest.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { beforeEach, onTestFinished, vi } from 'vitest';
import { newServer } from '#shared/servers/target';
import { SessionStore } from '../../electron/engine/storage/sessions/store';
import { Service } from '../../electron/engine/service/service';
import { apiOf } from './api';
import { CLI, startListener } from './processes';

export { CLI };

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const node = (...args) => ({ kind: 'stdio', command: process.execPath, args });
export const unruly = (...args) => node(fromRoot('e2e/servers/unruly-server.mjs'), ...args);
export const asArguments = ({ command, args }) => ['--', command, ...args];

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'wirelens-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

beforeEach(() => {
  vi.stubEnv('WIRELENS_HOME', scratch());
  vi.stubEnv('WIRELENS_SECRETS', 'file');
  return () => vi.unstubAllEnvs();
});

export const wirelens = (args, options = {}) =>
  new Promise((resolve) => {
    const child = execFile(
      process.execPath,
      [CLI, ...args],
      { maxBuffer: Infinity, ...options },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.end(options.input);
  });

export async function logOf(file, filter = '') {
  const { stdout } = await wirelens(['log', file, '--json', '--filter', filter]);
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** The URL of a program that prints it first, and runs until the test ends. */
export async function serveProgram(...args) {
  const program = await startListener(args);
  onTestFinished(() => program.stop());
  return program.url;
}

export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections?.();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

export const serveHttp = (handler) =>
  listen(createServer(async (request, response) => handler(request, response, await text(request))));

export function openEngine(store = SessionStore.create()) {
  const service = new Service(store, () => {});
  const session = service.latest;
  const api = apiOf(service);
  let closing;
  const close = service.close.bind(service);
  service.close = () => (closing ??= close());
  onTestFinished(() => service.close());
  const rows = (query = '') => {
    api.setFilter(query);
    return api.rows(0, Infinity);
  };
  async function connect(target, options, id) {
    const config = { ...newServer(target, options), ...(id && { id }) };
    await api.connect(config);
    const serverId = config.id;
    const request = (method, params, callId = crypto.randomUUID()) =>
      api.call({ callId, serverId, method, params: typeof params === 'string' ? params : JSON.stringify(params) });
    return {
      id: serverId,
      config,
      state: () => session.state().servers.find((server) => server.config.id === serverId),
      request,
      call: (name, args = '{}', callId) => request('tools/call', `{"name":"${name}","arguments":${args}}`, callId),
    };
  }
  return { service, session, api, rows, connect };
}

export const until = (check) => vi.waitUntil(check, { timeout: 15_000, interval: 5 });
