import { readFileSync } from 'node:fs';
import { connect as dial, createServer } from 'node:net';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { CLI, listen, openEngine, serveHttp, serveProgram, until } from '../../../../e2e/support/engine';

const at = (url, more) => ({ kind: 'url', url, ...more });
const json = (response, value, headers) =>
  response
    .writeHead(200, { 'content-type': 'application/json', ...headers })
    .end(JSON.stringify({ jsonrpc: '2.0', ...value }));

/** Copies bytes both ways, and keeps them by connection. */
async function relayTo(url) {
  const seen = [];
  const origin = await listen(
    createServer((client) => {
      const bytes = { sent: [], received: [] };
      const server = dial(Number(new URL(url).port), '127.0.0.1');
      seen.push(bytes);
      client
        .on('data', (chunk) => bytes.sent.push(chunk))
        .on('error', () => {})
        .on('close', () => server.destroy())
        .pipe(server);
      server
        .on('data', (chunk) => bytes.received.push(chunk))
        .on('error', () => {})
        .pipe(client);
    }),
  );
  return { url: origin + new URL(url).pathname, seen };
}

function withoutChunking(chunks) {
  const bytes = Buffer.concat(chunks);
  let at = bytes.indexOf('\r\n\r\n') + 4;
  const parts = [bytes.subarray(0, at)];
  if (!/transfer-encoding: chunked/i.test(parts[0].toString())) return bytes.toString();
  while (at < bytes.length) {
    const start = bytes.indexOf('\r\n', at) + 2;
    const size = parseInt(bytes.toString('latin1', at, start), 16);
    parts.push(bytes.subarray(start, start + size));
    at = start + size + 2;
  }
  return Buffer.concat(parts).toString();
}

const modernServer = (tools, onCall) =>
  serveHttp((request, response, body) => {
    const { id, method } = JSON.parse(body);
    if (method === 'server/discover')
      return json(response, { id, result: { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } } });
    return method === 'tools/list' ? json(response, { id, result: { tools } }) : onCall(request, response, id);
  });

describe('the log against a TCP relay', () => {
  it.each(['2026-07-28', '2025-11-25'])('has the same heads and bodies in %s', async (protocol) => {
    const relay = await relayTo(await serveProgram(CLI, 'demo', '--http', '0'));
    const { connect, rows, api } = openEngine();
    const headers = [
      ['X-Trace', 'one'],
      ['X-Trace', 'zwölf'],
      ['Host', 'localhost'],
      ['Origin', 'http://localhost'],
    ].map(([name, value]) => ({ name, value }));
    const server = await connect(at(relay.url, { headers }), { protocol });
    expect((await server.call('add_task', '{"title":"Café ☕","n":9007199254740993}')).outcome.type).toBe('result');
    // Streams that stay open are still being written on both sides.
    const lasting = ({ sent }) => /^GET|subscriptions\/listen|^$/.test(sent);
    const order = (a, b) => a.sent.localeCompare(b.sent);
    const logged = rows('dir:out')
      .map(({ id }) => api.raw(id))
      .map(({ sent, received }) => ({ sent: sent.text, received: received?.text }));
    const relayed = relay.seen.map(({ sent, received }) => ({
      sent: withoutChunking(sent),
      received: withoutChunking(received),
    }));
    expect(logged.filter((exchange) => !lasting(exchange)).sort(order)).toEqual(
      relayed.filter((exchange) => !lasting(exchange)).sort(order),
    );
    expect(relayed.find(({ sent }) => sent.includes('tools/call')).sent).toMatch(
      /X-Trace: one\r\nX-Trace: zwölf\r\nHost: localhost\r\n.*9007199254740993/s,
    );
  });
});

describe('revision 2026-07-28', () => {
  it('mirrors arguments into headers, and rejects a tool whose annotation is invalid', async () => {
    const tool = (name, properties) => ({ name, inputSchema: { type: 'object', properties } });
    const mirrored = (type, header) => ({ type, 'x-mcp-header': header });
    let headers;
    const url = await modernServer(
      [
        tool('größe', {
          region: mirrored('string', 'Region'),
          deep: { properties: { n: mirrored('integer', 'N') } },
          unset: mirrored('boolean', 'Unset'),
        }),
        tool('float', { x: mirrored('number', 'X') }),
        tool('listed', { x: { items: mirrored('string', 'X') } }),
        tool('twice', { x: mirrored('string', 'X'), y: mirrored('string', 'x') }),
      ],
      (request, response, id) => {
        headers = request.headers;
        json(response, { id, result: { content: [] } });
      },
    );
    const { connect, api } = openEngine();
    const server = await connect(at(url));
    await server.call('größe', '{"region":" padded ","deep":{"n":42},"unset":null}');
    expect(Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith('mcp-')))).toEqual({
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/call',
      'mcp-name': '=?base64?Z3LDtsOfZQ==?=',
      'mcp-param-region': '=?base64?IHBhZGRlZCA=?=',
      'mcp-param-n': '42',
    });
    expect(api.entries(server.id, 'tools').map(({ rejected }) => rejected)).toEqual([undefined, true, true, true]);
  });

  it('cancels by closing the stream, with no message', async () => {
    let closed;
    const url = await modernServer([], (_request, response) => {
      closed = false;
      response
        .on('close', () => (closed = true))
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .write(': still here\n');
    });
    const { connect, api, rows } = openEngine();
    const running = (await connect(at(url))).call('slow', '{}', 'mine');
    await until(() => rows('is:sse').length === 1);
    api.cancel('mine');
    expect((await running).answer.state).toBe('cancelled');
    await until(() => closed);
    expect(rows('method:cancelled')).toEqual([]);
  });

  it('reads a compressed body', async () => {
    const url = await modernServer([], (_request, response, id) =>
      response
        .writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip' })
        .end(gzipSync(`{"jsonrpc":"2.0","id":${id},\n"result":{"content":[{"type":"text","text":"hi"}]}}`)),
    );
    expect((await (await openEngine().connect(at(url))).call('any')).outcome.blocks).toMatchObject([{ text: 'hi' }]);
  });

  it('says at once that a stream ended without an answer', async () => {
    const url = await modernServer([], (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end('data: {"unfin'),
    );
    const { connect, rows } = openEngine();
    expect((await (await connect(at(url))).call('any')).outcome.failure.message).toBe(
      'The server closed the stream without answering.',
    );
    expect(rows('is:stray')[0].preview).toBe('data: {"unfin');
  });
});

describe('failing to connect', () => {
  const failureAt = async (url) => (await openEngine().connect(at(url))).state().status.failure.message;

  it('names a refused connection', async () => {
    const closed = createServer();
    const url = await listen(closed);
    closed.close();
    expect(await failureAt(url)).toMatch(/127.0.0.1:\d+ refused the connection/);
  });

  it.each([
    [404, 'text/plain', 'answered /x with HTTP 404 Not Found'],
    [200, 'text/html', 'an HTML page'],
  ])('names a %i reply of %s', async (status, type, expected) => {
    const url = await serveHttp((_request, response) =>
      response.writeHead(status, { 'content-type': type }).end('<h1>Hello</h1>'),
    );
    expect(await failureAt(`${url}/x`)).toContain(expected);
  });

  it('keeps the bytes of a reply that is not HTTP', async () => {
    const { connect, api, rows } = openEngine();
    const server = await connect(
      at(await listen(createServer((socket) => socket.once('data', () => socket.end('-ERR unknown command\r\n'))))),
    );
    expect(server.state().status.failure.message).toContain('valid HTTP/1.1');
    expect(api.raw(rows()[0].id).received.text).toBe('-ERR unknown command\r\n');
  });
});

describe('credentials', () => {
  it('go with a redirect inside the origin, and never to another', async () => {
    const strangers = [];
    const other = await serveHttp((request, response) => response.end(String(strangers.push(request.url))));
    const hops = [];
    const url = await serveHttp((request, response) => {
      hops.push([request.url, request.headers.authorization]);
      response.writeHead(307, { location: request.url === '/a' ? '/b' : other }).end();
    });
    const server = await openEngine().connect(
      at(`${url}/a`, { headers: [{ name: 'Authorization', value: 'Bearer abc-123-xyz' }] }),
    );
    expect(hops.slice(0, 2)).toEqual([
      ['/a', 'Bearer abc-123-xyz'],
      ['/b', 'Bearer abc-123-xyz'],
    ]);
    expect(server.state().status.failure.message).toContain(`redirects to ${other}`);
    expect(strangers).toEqual([]);
  });

  it('reach the server, and not the recording', async () => {
    let seen;
    const url = await modernServer([], (request, response, id) => {
      seen = { url: request.url, ...request.headers };
      json(
        response,
        { id, result: { content: [{ type: 'text', text: JSON.stringify(seen) }] } },
        { 'set-cookie': 'sid=cookie-7777777; HttpOnly' },
      );
    });
    const { connect, session } = openEngine();
    const headers = [
      { name: 'X-Team', value: 'blue-1111111', secret: true },
      { name: 'X-Api-Key', value: 'abc' },
    ];
    const server = await connect(
      at(`${url.replace('//', '//ann:pw-2222222@')}/mcp?api_key=key%2B3333333&view=week`, { headers }),
    );
    await server.call('login', '{"password":"hunter-4444444"}');
    const basic = btoa('ann:pw-2222222');
    expect(seen).toMatchObject({
      url: '/mcp?api_key=key%2B3333333&view=week',
      'x-team': 'blue-1111111',
      authorization: `Basic ${basic}`,
    });
    const recorded = readFileSync(session.log.recording.file.path, 'utf8');
    expect(recorded).not.toMatch(new RegExp(`(\\d)\\1{6}[^\\d]|${basic}|X-Api-Key: abc`));
    expect(recorded).toContain('Authorization: Basic {{secret:Authorization}}');
    expect(recorded).toContain('sid={{secret:sid}}; HttpOnly');
  });
});

describe('HTTP+SSE', () => {
  it('is detected, and reconnects as often as it is told to', async () => {
    let stream;
    let streams = 0;
    const url = await serveHttp((request, response, body) => {
      if (request.method === 'GET' && request.url === '/' && ++streams <= 2) {
        stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
        return stream.write('event: endpoint\r\ndata: /post?sessionId=1\r\n\r\n');
      }
      if (!request.url.startsWith('/post')) return response.writeHead(405).end();
      const { id } = JSON.parse(body);
      if (id)
        stream.write(
          `data: ${JSON.stringify({ jsonrpc: '2.0', id, result: { protocolVersion: '2024-11-05', tools: [] } })}\n\n`,
        );
      return response.writeHead(202).end();
    });
    const { connect, rows } = openEngine();
    const server = await connect(at(url), { reconnectAttempts: 2, reconnectIntervalMs: 1 });
    expect(server.state()).toMatchObject({ transport: 'sse', revision: '2024-11-05' });
    stream.end();
    await until(() => rows('method:tools/list is:ok').length === 2);
    stream.end();
    await until(() => server.state().status.state === 'failed' && !server.state().status.retrying);
    expect(streams).toBe(4);
  });
});
