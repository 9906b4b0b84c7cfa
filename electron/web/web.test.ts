import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { CLI, httpRequest, startListener, startNode } from '../../e2e/support/processes';

// A copy of the build with a tiny page, and an engine that can be told to crash.
const root = mkdtempSync(join(tmpdir(), 'wirelens-test-'));
afterAll(() => rmSync(root, { recursive: true }));
cpSync(dirname(CLI), join(root, 'node'), { recursive: true });
mkdirSync(join(root, 'renderer/assets'), { recursive: true });
writeFileSync(join(root, 'renderer/index.html'), 'the page');
writeFileSync(join(root, 'renderer/assets/app-1.js'), 'the script');
writeFileSync(
  join(root, 'node/engine-worker.js'),
  `const { writeFileSync } = require('node:fs');
  const { parentPort } = require('node:worker_threads');
  parentPort.on('message', ({ type, client, text }) => {
    if (text === 'crash') throw new Error('told to crash');
    if (type === 'message') parentPort.postMessage({ client, text: client + ':' + text });
    if (type === 'quit') setTimeout(() => { writeFileSync(process.env.QUIT_MARK, ''); process.exit(); }, 50);
  });`,
);
const command = [join(root, 'node/wirelens.js'), '--browser', '--no-open'];

async function startHost() {
  const quitMark = join(root, crypto.randomUUID());
  const host = await startListener(command, { QUIT_MARK: quitMark });
  onTestFinished(() => host.stop());
  const { origin, search } = new URL(host.url);
  return { ...host, origin, quitMark, at: (path, query = '') => origin + path + search + query };
}

async function openSocket(url, headers = {}) {
  const socket = new WebSocket(url.replace('http', 'ws'), { headers });
  await once(socket, 'open');
  return socket;
}

async function ask(socket, text) {
  socket.send(text);
  return String((await once(socket, 'message'))[0]);
}

test('it refuses a missing or wrong token, a foreign Origin and a foreign Host', async () => {
  const { origin, at } = await startHost();
  const cases = (path) => [
    [origin + path, {}, 401],
    [`${origin}${path}?token=${'0'.repeat(48)}`, {}, 401],
    [`${origin}${path}?token=${'é'.repeat(48)}`, {}, 401],
    [at(path), { origin: 'http://example.test' }, 403],
    [at(path), { origin: 'http://127.0.0.1:1' }, 403],
    [at(path), { origin: 'null' }, 403],
    [at(path), { host: 'example.test' }, 403],
    [at(path), { host: '127.0.0.1.example.test' }, 403],
  ];
  for (const [path, method] of [
    ['/', 'GET'],
    ['/host/upload', 'POST'],
    ['/host/download', 'POST'],
  ]) {
    for (const [url, headers, status] of cases(path))
      expect((await httpRequest(url, { method, headers })).status).toBe(status);
    expect((await httpRequest(at(path), { method, headers: { origin } })).status).toBe(200);
  }
  for (const [url, headers, status] of cases('/host/socket')) {
    await expect(openSocket(url, headers)).rejects.toThrow(`response: ${Number(status)}`);
  }
  const forwarded = { host: 'localhost:9000', origin: 'http://localhost:9000' };
  expect(await ask(await openSocket(at('/host/socket'), forwarded), 'hello')).toBe('1:hello');
});

test('it serves the build folder and nothing else', async () => {
  const { url, origin } = await startHost();
  expect(await httpRequest(url)).toMatchObject({
    body: 'the page',
    headers: { 'cache-control': 'no-store', 'content-security-policy': expect.stringContaining("script-src 'self';") },
  });
  expect((await httpRequest(`${origin}/assets/app-1.js`)).headers['cache-control']).toContain('immutable');
  for (const path of [
    '/../package.json',
    '/assets/../../package.json',
    '/%2e%2e/package.json',
    '/..\\package.json',
    '/assets',
    '//',
  ]) {
    expect((await httpRequest(origin, { path })).status, path).toBe(404);
  }
});

test('each socket is a client of its own, and a dead engine is replaced', async () => {
  const host = await startHost();
  const first = await openSocket(host.at('/host/socket'));
  const second = await openSocket(host.at('/host/socket'));
  expect(await Promise.all([ask(first, '9007199254740993'), ask(second, 'é')])).toEqual(['1:9007199254740993', '2:é']);
  first.send('crash');
  await once(second, 'close');
  await host.waitFor('stderr', /told to crash/);
  expect(await ask(await openSocket(host.at('/host/socket')), 'again')).toBe('3:again');
});

test('a download is served once, and only from a reserved path', async () => {
  const { at } = await startHost();
  const { body: path } = await httpRequest(at('/host/download', '&name=r%C3%A9ply.json'), { method: 'POST' });
  writeFileSync(path, '1.10');
  const download = (file) => httpRequest(at('/host/download', `&path=${encodeURIComponent(file)}`));
  expect(await download(path)).toMatchObject({
    body: '1.10',
    headers: { 'content-disposition': "attachment; filename*=UTF-8''r%C3%A9ply.json" },
  });
  await expect.poll(() => existsSync(path)).toBe(false);
  for (const file of [path, join(root, 'package.json')]) expect((await download(file)).status).toBe(404);
});

test.runIf(process.platform !== 'win32').each(['SIGINT', 'SIGTERM', 'SIGHUP'])(
  '%s waits for the engine, and removes uploads',
  async (signal) => {
    const host = await startHost();
    const { body: path } = await httpRequest(host.at('/host/upload', '&name=../a.json'), { method: 'POST' }, '1.10');
    expect(path).toMatch(/\/wirelens-\w+\/file-\w+\/\.\._a\.json$/);
    expect(readFileSync(path, 'utf8')).toBe('1.10');
    expect([path, dirname(path)].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o700]);
    expect(await host.stop(signal)).toBe(0);
    expect([host.quitMark, dirname(dirname(path))].map(existsSync)).toEqual([true, false]);
  },
);

test('a port in use is named', async () => {
  const { origin, quitMark } = await startHost();
  const { port } = new URL(origin);
  const second = startNode([...command, '--port', port], { QUIT_MARK: quitMark });
  expect(await second.closed).toBe(2);
  expect(second.output.stderr).toContain(`wirelens: Port ${port} is already in use`);
});
