import { describe, expect, it } from 'vitest';
import { asArguments, fromRoot, node, openEngine, serveHttp, until, wirelens } from '../../../e2e/support/engine';
import { targetOver } from '../../../e2e/support/protocol';

const FIELD = fromRoot('e2e/servers/field-server.mjs');
const OPENED = { protocolVersion: '2025-06-18', capabilities: {}, serverInfo: { name: 's', version: '1' } };
const STREAM = { 'content-type': 'text/event-stream' };
const JSON_TYPE = { 'content-type': 'application/json' };
const reply = (id, result = '{"content":[]}') => `{"jsonrpc":"2.0","id":${id},"result":${result}}`;
const opening = ({ id, method }) => reply(id, JSON.stringify(method === 'initialize' ? OPENED : { tools: [] }));
const findings = ({ session }) => [...session.log.findings].map(({ rule, message }) => `${rule}: ${message}`);

/** A stdio server that runs `onCall` for a tool call, with `id`, `line`, `reply`, `say` and `later` at hand. */
const calling = (onCall, atStart = '') =>
  node(
    '-e',
    `const OPENED = ${JSON.stringify(OPENED)}, reply = ${reply.toString()}, opening = ${opening.toString()};
    const say = console.log, later = (text) => setTimeout(say, 1500, text);
    const serve = () => require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      if (method === 'tools/call') { ${onCall} } else if (id) say(opening({ id, method }));
    });
    ${atStart || 'serve()'}`,
  );

const overHttp = async (onCall) => ({
  kind: 'url',
  url: await serveHttp((request, response, body) => {
    const message = request.method === 'POST' ? JSON.parse(body) : undefined;
    if (!message?.id) return response.writeHead(message ? 202 : 405).end();
    if (message.method === 'tools/call') return onCall(response, message.id);
    return response.writeHead(200, JSON_TYPE).end(opening(message));
  }),
});

describe('a reply that no client can use', () => {
  it.each([
    ['bom', 'byte order mark'],
    ['utf16', 'UTF-16'],
    ['length-framed', 'Content-Length header'],
    ['no-newline', 'no newline follows it'],
    ['to-stderr', 'wrote it to stderr'],
    ['fixed-id', 'has the id 1, but the request had 2'],
    ['zero-id', 'has the id 0, but the request had 2'],
  ])('fails the connection: %s', async (fault, what) => {
    const server = await openEngine().connect(node(FIELD, fault));
    expect(server.state().status.failure.message).toContain(what);
  });

  it.each([
    ['stdio', 'nan', 'it holds NaN at column'],
    ['http', 'nan', 'it holds NaN at column'],
    ['http', 'json-as-stream', 'its Content-Type is text/event-stream, but the body is plain JSON'],
  ])('gets the same words in the result, the row and the finding: %s %s', async (transport, fault, what) => {
    const engine = openEngine();
    const { rowId, outcome } = await (await engine.connect(await targetOver(transport, [FIELD, fault]))).call('mean');
    const words = expect.stringContaining(what);
    expect(outcome).toMatchObject({ instead: 'unusable', failure: { message: words } });
    expect([engine.api.detail(rowId).failure, ...findings(engine)]).toEqual([words, words]);
  });

  it('is shown around its flaw', async () => {
    const server = await openEngine().connect(calling(`say(reply(id, '["' + 'a '.repeat(5000) + 'b\\x15"]'))`));
    expect((await server.call('any')).outcome.failure).toMatchObject({
      message: expect.stringContaining('U+0015 at column 10,037'),
      output: expect.stringMatching(/^….*a b\\u0015"\]\}$/),
    });
  });

  it.each([
    ['say(reply(`"${id}"`))', 'has the id "4", but the request had 4'],
    ['say(reply(1))', 'has the id 1'],
    [`say('{"jsonrpc":"2.0","result":{"content":[]}}')`, 'has no id'],
    [`say('{"jsonrpc":"2.0","id":null,"error":{"code":-32603,"message":"Boom"}}')`, 'Boom'],
    ['say(JSON.stringify(reply(id)))', 'encoded twice'],
    ['say(reply(id).slice(0, -4))', 'breaks off'],
  ])('fails the call on stdio: %s', async (onCall, what) => {
    const server = await openEngine().connect(calling(onCall));
    expect((await server.call('any')).outcome.failure.message).toContain(what);
  });

  it.each([
    ['an open stream', (to, id) => to.writeHead(200, STREAM).write(`data: ${reply(id, 'Infinity')}\n\n`), 'Infinity'],
    ['a named event', (to, id) => to.writeHead(200, STREAM).end(`event: done\ndata: ${reply(id)}\n\n`), 'not named'],
    ['events as JSON', (to, id) => to.writeHead(200, JSON_TYPE).end(`data: ${reply(id)}\n\n`), 'event of a stream'],
    ['a wrong id', (to) => to.writeHead(200, JSON_TYPE).end(reply(99)), 'has the id 99'],
  ])('fails the call over HTTP: %s', async (_name, onCall, what) => {
    const { connect, api } = openEngine();
    const { rowId } = await (await connect(await overHttp(onCall))).call('any');
    expect((await api.result(rowId)).outcome.failure.message).toContain(what);
  });

  it('fails the call over HTTP+SSE', async () => {
    let stream;
    const url = await serveHttp((request, response, body) => {
      if (request.method === 'GET')
        return (stream = response.writeHead(200, STREAM)).write('event: endpoint\ndata: /m\n\n');
      const { id, method } = JSON.parse(body);
      if (id) stream.write(`data: ${method === 'tools/call' ? reply(id, '[1,]') : opening({ id, method })}\n\n`);
      return response.writeHead(202).end();
    });
    const server = await openEngine().connect({ kind: 'url', url, transport: 'sse' });
    expect((await server.call('any')).outcome.failure.message).toContain('trailing comma');
  });
});

it('blames no slow server for what it logs or repeats', async () => {
  const { connect } = openEngine();
  const targets = [
    'console.error(reply(id))',
    'say(JSON.stringify(JSON.parse(line), null, 2))',
    'say("Content-Length: 12")',
    'say(reply(id - 1))',
    'process.stdout.write(\'{"jsonrpc":"2.0","method":"notifications/x","params":{}\'); setTimeout(say, 1400, "}")',
  ].map((first) => calling(`${first}; later(reply(id))`));
  const outcomes = targets.map(async (target) => (await (await connect(target)).call('any')).outcome.type);
  expect(await Promise.all(outcomes)).toEqual(targets.map(() => 'result'));
});

it('takes the reply on stdout when stderr had it first', async () => {
  const logsFirst = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const message = JSON.parse(line);
    if (message.id) { console.error(opening(message)); setTimeout(say, 20, opening(message)); } })`;
  expect((await openEngine().connect(calling('', logsFirst))).state().status.state).toBe('connected');
});

describe('a command that prints a URL', () => {
  it('ends on the command line with that URL', async () => {
    expect(await wirelens(['list', 'tools', ...asArguments(node(FIELD, 'prints-url'))])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/give http:\/\/127.0.0.1:\d+\/mcp in place of the command/),
    });
  });

  it('is waited for on the command line once the timeout is raised', async () => {
    const slow = calling('', 'console.error("Listening on http://127.0.0.1:1/mcp"); setTimeout(serve, 2500)');
    expect((await wirelens(['list', 'tools', '--timeout', '120', ...asArguments(slow)])).code).toBe(0);
  });

  it('has it offered, and still connects if it was only slow', async () => {
    const slow = calling('', 'console.error("Dashboard running on http://0.0.0.0:1"); setTimeout(serve, 3000)');
    const { connect, session } = openEngine();
    const [connecting, listing] = [connect(slow), wirelens(['list', 'tools', ...asArguments(slow)])];
    const offer = await until(() => session.state().servers[0]?.status.offer);
    expect(offer.suggestedUrl).toBe('http://127.0.0.1:1');
    expect([(await connecting).state().status.state, (await listing).code]).toEqual(['connected', 0]);
  });
});

describe('HTTP', () => {
  it.each([
    ['probe-hangs', 0],
    ['probe-refused', 0],
    ['probe-resets', 1],
  ])('falls back to initialize: %s', async (fault, errors) => {
    const { connect, rows } = openEngine();
    expect((await connect(await targetOver('http', [FIELD, fault]))).state().revision).toBe('2025-06-18');
    expect(rows('is:error')).toHaveLength(errors);
  });

  it('works without a route for GET, and reports that', async () => {
    const engine = openEngine();
    const server = await engine.connect(await targetOver('http', [FIELD, 'no-get-route']));
    await until(() => engine.rows('method:GET status:404').length);
    expect((await server.call('mean')).outcome.type).toBe('result');
    expect(findings(engine)).toEqual([expect.stringContaining('http-get-wrong-answer')]);
  });

  it.each([415, 421])('tells a %i from no answer', async (status) => {
    const server = await openEngine().connect(await overHttp((response) => response.writeHead(status).end('No')));
    expect((await server.call('any')).outcome).toMatchObject({ instead: status, failure: { output: 'No' } });
  });
});

it('lists a page once when its cursor is stuck', async () => {
  const engine = openEngine();
  const server = await engine.connect(node(FIELD, 'stuck-cursor'));
  expect(engine.api.entries(server.id, 'tools').map(({ key }) => key)).toEqual(['mean']);
  expect(findings(engine)).toEqual([expect.stringContaining('was already given')]);
  const { stdout } = await wirelens(['list', 'tools', '--json', ...asArguments(node(FIELD, 'stuck-cursor'))]);
  expect(JSON.parse(stdout)).toHaveLength(1);
});
