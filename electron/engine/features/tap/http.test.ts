import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, listen, logOf, scratch, serveHttp, serveProgram } from '../../../../e2e/support/engine';
import { httpRequest, startEverything, startListener } from '../../../../e2e/support/processes';

async function startTap(target, ...options) {
  const file = join(scratch(), 'tap.wirelens');
  const tap = await startListener([
    CLI,
    'tap',
    '--listen',
    '0',
    '--record',
    file,
    '--secret',
    'X-Tenant',
    ...options,
    target,
  ]);
  onTestFinished(() => tap.stop());
  return { ...tap, file, recorded: () => tap.stop().then(() => readFileSync(file, 'utf8')) };
}

async function connect(transport, mode = 'legacy') {
  const client = new Client({ name: 'host', version: '1' }, { versionNegotiation: { mode } });
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

const answerTo = async (outgoing) => (await once(outgoing, 'response'))[0];

test('SDK clients of both eras work through one tap, each as a connection of its own', async () => {
  const tap = await startTap(await serveProgram(CLI, 'demo', '--http', '0'));
  const transports = [1, 2, 3].map(() => new StreamableHTTPClientTransport(new URL(tap.url)));
  const clients = [
    ...(await Promise.all([connect(transports[0]), connect(transports[1])])),
    await connect(transports[2], { pin: '2026-07-28' }),
  ];
  const results = await Promise.all(
    clients.map((client) => client.callTool({ name: 'add_task', arguments: { title: 'Tag v1.2' } })),
  );
  expect(new Set(results.map((result) => result.structuredContent.id))).toEqual(new Set(['T-4', 'T-5', 'T-6']));
  const recorded = await tap.recorded();
  expect(recorded.match(/(?<="revision":")[\d-]+/g)).toEqual(['2025-11-25', '2025-11-25', '2026-07-28']);
  expect(recorded.match(/"type":"connection"/g)).toHaveLength(3);
  expect(recorded).not.toContain(transports[0].sessionId);
  expect((await logOf(tap.file, 'method:tools/call')).map(({ state }) => state)).toEqual(['ok', 'ok', 'ok']);
  expect(await logOf(tap.file, 'is:error')).toEqual([]);
});

test('the SDK client works through the tap over legacy SSE', async () => {
  const server = await startEverything('sse');
  onTestFinished(() => server.stop());
  const tap = await startTap(server.url);
  const client = await connect(new SSEClientTransport(new URL(tap.url)));
  expect((await client.callTool({ name: 'echo', arguments: { message: 'hi' } })).content[0].text).toBe('Echo: hi');
  expect(await tap.recorded()).toContain('"transport":"sse"');
  expect(await logOf(tap.file, 'method:tools/call')).toMatchObject([{ state: 'ok' }]);
});

test('arbitrary bytes in arbitrary chunks come out as they went in, with none held back', async () => {
  const echo = createServer((incoming, response) => {
    response.writeHead(200, { 'content-type': incoming.headers['content-type'] });
    incoming.pipe(response);
  });
  const tap = await startTap(await listen(echo));
  const piece = fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 3000, size: 'max' }),
    fc.constantFrom('\n\n', '\r', 'data: ', 'event: message\n', '{}').map((part) => Buffer.from(part)),
  );
  const types = fc.constantFrom('text/event-stream', 'application/json');
  const property = fc.asyncProperty(
    fc.array(piece, { minLength: 1 }),
    fc.constantFrom('GET', 'POST', 'PUT'),
    types,
    async (chunks, method, type) => {
      const outgoing = request(tap.url, { method, headers: { 'content-type': type, 'transfer-encoding': 'chunked' } });
      let answer;
      for (const chunk of chunks) {
        outgoing.write(chunk);
        answer ??= (await answerTo(outgoing))[Symbol.asyncIterator]();
        let received = Buffer.alloc(0);
        while (received.length < chunk.length) received = Buffer.concat([received, (await answer.next()).value]);
        expect(received.equals(chunk)).toBe(true);
      }
      outgoing.end();
      expect((await answer.next()).done).toBe(true);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 60 });
  expect((await tap.recorded()).match(/"type":"end"/g)).toHaveLength(60);
  expect(tap.output.stderr).toBe('');
});

test('status, headers and a compressed body pass unchanged, and are recorded decoded and masked', async () => {
  const body = gzipSync('{"digits":9007199254740993}');
  const answered = [
    'X-b',
    '1',
    'Set-Cookie',
    'a=cookie-1234',
    'x-B',
    '2',
    'Content-Encoding',
    'gzip',
    'Content-Length',
    `${body.length}`,
  ];
  let seen;
  const origin = await serveHttp((incoming, response) => {
    seen = incoming;
    response.sendDate = false;
    response.writeHead(418, 'Short And Stout', answered).end(body);
  });
  const tap = await startTap(origin);
  const sent = [
    'x-A',
    '1',
    'Authorization',
    'Bearer tok-1234-abcd',
    'X-Tenant',
    'tenant-1234',
    'X-a',
    '2',
    'Origin',
    'http://localhost:5173',
  ];
  const answer = await answerTo(
    request(`${tap.url}any//path?q=%2F`, { method: 'DELETE', headers: ['hOst', 'localhost', ...sent] }).end(),
  );
  expect([answer.statusCode, answer.statusMessage, await buffer(answer)]).toEqual([418, 'Short And Stout', body]);
  expect(answer.rawHeaders.slice(0, answered.length + 1)).toEqual([...answered, 'Connection']);
  expect([seen.method, seen.url, ...seen.rawHeaders]).toEqual([
    'DELETE',
    '/any//path?q=%2F',
    'hOst',
    new URL(origin).host,
    ...sent,
    'Connection',
    'keep-alive',
  ]);
  const recorded = await tap.recorded();
  expect(recorded).toContain('{"digits":9007199254740993}');
  expect(recorded).not.toMatch(/tok-1234|tenant-1234|cookie-1234/);
});

test('a foreign Host or Origin never reaches the server', async () => {
  let reached = 0;
  const origin = await serveHttp((_incoming, response) => response.end(String(++reached)));
  const tap = await startTap(origin);
  for (const headers of [
    { host: 'other.example' },
    { origin: 'https://other.example' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
  ])
    expect((await httpRequest(tap.url, { headers })).status).toBe(403);
  expect((await httpRequest(tap.url, { path: `${origin}/` })).status).toBe(400);
  expect((await httpRequest(tap.url)).body).toBe('1');
});

test("the server's own absolute URLs lead through the tap, and others stay as they are", async () => {
  const origin = await serveHttp(async (incoming, response) => {
    if (incoming.url !== '/sse') return response.writeHead(307, { location: incoming.headers['x-to'] }).end();
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const char of `: hi\n\nevent: endpoint\r\ndata: ${origin}/post?id=1\r\n\r\ndata: ${origin}\n\n`)
      await new Promise((done) => response.write(char, done));
    return response.end();
  });
  const tap = await startTap(origin);
  const redirected = async (to) => (await httpRequest(tap.url, { headers: { 'x-to': to } })).headers.location;
  expect(await redirected(`${origin}/mcp/`)).toBe(`${tap.url}mcp/`);
  for (const other of ['/mcp/', 'https://other.example/mcp']) expect(await redirected(other)).toBe(other);
  expect((await httpRequest(`${tap.url}sse`)).body).toBe(
    `: hi\n\nevent: endpoint\r\ndata: ${tap.url}post?id=1\r\n\r\ndata: ${origin}\n\n`,
  );
});

test('a disconnect on either side reaches the other, and a server that is gone gives 502', async () => {
  const server = createServer((_incoming, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders(),
  );
  const tap = await startTap(await listen(server));
  const open = async () => {
    const outgoing = request(tap.url, { method: 'POST' }).end('{"jsonrpc":"2.0","id":1,"method":"tools/call"}');
    const [[, response], answer] = await Promise.all([once(server, 'request'), answerTo(outgoing)]);
    return { response, answer };
  };
  const left = await open();
  const crashed = await open();
  left.answer.destroy();
  await once(left.response, 'close');
  crashed.response.destroy();
  await expect(text(crashed.answer)).rejects.toThrow('aborted');
  await once(server.close(), 'close');
  expect(await httpRequest(tap.url)).toMatchObject({
    status: 502,
    body: expect.stringContaining('refused the connection'),
  });
  await tap.stop();
  expect((await logOf(tap.file, 'method:tools/call')).map(({ state }) => state)).toEqual(['cancelled', 'failed']);
});

test('--proxy and --header apply, and their credentials are masked', async () => {
  const proxy = await serveHttp(({ url, headers }, response) =>
    response.end(JSON.stringify([url, headers['proxy-authorization'], headers['x-api-key']])),
  );
  const behind = await serveHttp((_incoming, response) => response.end('direct'));
  const tap = await startTap(
    `${behind}/mcp`,
    '--proxy',
    proxy.replace('//', '//me:pw-9876-zyxw@'),
    '--header',
    'X-Api-Key: key-1234-abcd',
  );
  const login = btoa('me:pw-9876-zyxw');
  expect(JSON.parse((await httpRequest(tap.url)).body)).toEqual([`${behind}/mcp`, `Basic ${login}`, 'key-1234-abcd']);
  expect(await tap.recorded()).not.toMatch(new RegExp(`pw-9876|key-1234|${login}`));
  await tap.closed;
  expect(tap.output.stderr).toContain('X-Api-Key: settings');
  expect(tap.output.stderr).not.toMatch(new RegExp(`pw-9876|key-1234|${login}`));
});
