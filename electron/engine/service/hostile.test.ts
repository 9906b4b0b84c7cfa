import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { limits } from '#shared/limits';
import {
  asArguments,
  fromRoot,
  listen,
  logOf,
  node,
  openEngine,
  scratch,
  serveHttp,
  unruly,
  until,
  wirelens,
} from '../../../e2e/support/engine';

const hostile = (...args) => node(fromRoot('e2e/servers/hostile-server.mjs'), ...args);
const MB = 1 << 20;
const PEAK_MB = 600;
const REPORT_PEAK = `--import=data:text/javascript,process.on('exit',()=>process._rawDebug('peak',process.resourceUsage().maxRSS))`;

/** Runs a command with a cap on its heap, on all of its memory and on its time, and reads its recording back. */
async function capped(args) {
  const file = join(scratch(), 'hostile.wirelens');
  const env = { ...process.env, NODE_OPTIONS: `--max-old-space-size=256 ${REPORT_PEAK}` };
  const result = await wirelens([args[0], '--record', file, ...args.slice(1)], { env, timeout: 25_000 });
  expect(Number(/^peak (\d+)/m.exec(result.stderr)?.[1]) / 1024, result.stderr).toBeLessThan(PEAK_MB);
  return { ...result, rows: await logOf(file) };
}

describe('on stdio', () => {
  it('an endless line is refused', async () => {
    const { code, stderr, rows } = await capped(['call', 'endless', ...asArguments(hostile())]);
    expect([code, stderr]).toEqual([2, expect.stringContaining('larger than the limit of 256 MB')]);
    expect(rows.map(({ method }) => method)).toContain('tools/call');
  });

  it('values nested 100,000 deep are called, shown and exported', async () => {
    const { api, connect, rows } = openEngine();
    const server = await connect(hostile('--deep'));
    expect(api.entries(server.id, 'tools').map(({ key }) => key)).toContain('deep');
    expect((await server.call('deep')).outcome.type).toBe('result');
    expect((await server.call('fine')).outcome.type).toBe('result');
    expect(rows().map(({ method }) => method)).toEqual(expect.arrayContaining(['notifications/message', 'roots/list']));
    for (const { id } of rows()) expect([api.detail(id), api.raw(id)]).not.toContain(undefined);
    for (const format of ['fixture', 'vitest', 'pytest'])
      await api.previewExport(format, { query: '' }).catch(({ message }) => expect(message).toContain('levels deep'));
    expect((await capped(['call', 'deep', ...asArguments(hostile('--deep'))])).code).toBe(0);
  });

  it('a trickle, a flood and a server that stops reading cost no row', async () => {
    const { connect, rows } = openEngine();
    const server = await connect(hostile(), { timeoutMs: 20_000, shutdownWaitMs: 50 });
    expect((await server.call('trickle')).outcome.blocks).toMatchObject([{ text: 'é😀' }]);
    expect((await server.call('flood', '{"count":5000}')).outcome.type).toBe('result');
    await until(() => rows('method:ping is:pending').length === 0);
    expect(rows('method:ping')).toHaveLength(5000);

    const deaf = await connect(hostile(), { shutdownWaitMs: 50 });
    const { waitingMessages } = limits;
    onTestFinished(() => void (limits.waitingMessages = waitingMessages));
    limits.waitingMessages = 2000;
    await deaf.call('deaf', '{"count":20000}');
    expect(rows('method:ping')).toHaveLength(25_000);
    await expect(deaf.call('fine')).rejects.toThrow('does not read its stdin');
  });
});

const bomb = (fill) => Buffer.concat(Array(64).fill(gzipSync(Buffer.alloc(16 * MB, fill))));
const raw = (onSocket) =>
  listen(createServer((socket) => socket.on('error', () => {}).once('data', () => onSocket(socket))));
const head = (type, more = '') => `HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\n${more}\r\n`;
const forever = (socket, text) => socket.write(text, (error) => error || forever(socket, text));
const gzipped = (type) => (socket) =>
  socket.end(Buffer.concat([Buffer.from(head(type, 'Content-Encoding: gzip\r\n')), bomb('x')]));

it.each([
  ['a compression bomb in JSON', gzipped('application/json'), 'larger than the limit of 256 MB'],
  ['a compression bomb in an event', gzipped('text/event-stream'), 'larger than the limit of 256 MB'],
  [
    'an endless header',
    (socket) => socket.write('HTTP/1.1 200 OK\r\nX: ', () => forever(socket, 'x'.repeat(65_536))),
    'headers beyond the limit',
  ],
  [
    'interim heads without end',
    (socket) => forever(socket, 'HTTP/1.1 103 Early Hints\r\n\r\n'.repeat(1000)),
    'headers beyond the limit',
  ],
  [
    'a switch of protocol',
    (socket) => socket.write('HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n'),
    'HTTP 101',
  ],
  ['silence', () => {}, 'timed out', '0.2'],
  [
    'a trickle without end',
    (socket) => socket.write(head('application/json'), () => forever(socket, ' ')),
    'timed out',
    '0.2',
  ],
])('over HTTP, %s gets a clear refusal', async (_name, behave, message, timeout = '20') => {
  const { code, stderr, rows } = await capped(['list', 'tools', await raw(behave), '--timeout', timeout]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(rows.map(({ method }) => method)).toContain('server/discover');
});

it('over HTTP, a flood of requests is answered over a few sockets, and a reset keeps what had come', async () => {
  let [open, most, answered] = [0, 0, 0];
  let stream;
  const url = await serveHttp((_, response, body) => {
    const { id, method } = JSON.parse(body || '{}');
    if (method === 'tools/call') {
      stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
      const pings = Array.from(
        { length: 300 },
        (__, ping) => `data: {"jsonrpc":"2.0","id":"p${ping}","method":"ping"}\n\n`,
      );
      return response.write(`${pings.join('')}data: {"cut":"short`);
    }
    if (method && id !== undefined) {
      const result = { protocolVersion: '2025-06-18', capabilities: {}, tools: [] };
      return response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    }
    if (method || !body) return response.writeHead(body ? 202 : 405).end();
    most = Math.max(most, ++open);
    return setImmediate(() => {
      open--;
      response.writeHead(202).end();
      if (++answered === 300) stream.socket.resetAndDestroy();
    });
  });
  const { connect, rows, session } = openEngine();
  const server = await connect({ kind: 'url', url }, { protocol: '2025-06-18' });
  expect((await server.call('any')).outcome.failure.message).toContain('closed the connection');
  expect(rows('method:ping')).toHaveLength(300);
  expect(most).toBeLessThanOrEqual(32);
  expect(readFileSync(session.log.recording.file.path, 'utf8')).toContain('short');
});

it('refuses a connection past the limit', async () => {
  const { connections } = limits;
  onTestFinished(() => void (limits.connections = connections));
  limits.connections = 1;
  const { api, connect } = openEngine();
  const [first, second] = [await connect(unruly()), await connect(unruly())];
  expect(second.state().status.failure.message).toContain('which is the limit');
  await api.disconnect(first.id);
  await api.connect(second.config);
  expect(second.state().status.state).toBe('connected');
});
