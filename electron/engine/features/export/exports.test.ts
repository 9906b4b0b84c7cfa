import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Validator } from '@cfworker/json-schema';
import harSchemas from 'har-schema';
import { describe, expect, onTestFinished, test } from 'vitest';
import { EXPORT_FORMATS } from '#shared/api/exports';
import {
  CLI,
  fromRoot,
  node,
  openEngine,
  scratch,
  serveHttp,
  serveProgram,
  wirelens,
} from '../../../../e2e/support/engine';
import { expectToFail, expectToPass, RUNNABLE } from '../../../../e2e/support/generated';
import { startEverything } from '../../../../e2e/support/processes';
import { Environment } from './environment';

const ALL = { query: '' };
const CALLS = { query: 'method:tools/call' };
const LEGACY = '2025-11-25';
const HOSTILE = 'a\'b"c $(touch pwned) `x` ${HOME} \\ \n*/ """ \u009b\u2028\u202e 😀 @vitest-' + 'environment jsdom';
const TOKEN = 'sk-4f9a"8b\\7c 6d5e';
const hasPython = spawnSync('python3', ['--version']).status === 0;

const demo = (...args) => serveProgram(CLI, 'demo', '--http', '0', ...args);
const at = (url, headers = []) => ({ kind: 'url', url, headers });

async function recordDemo(target, protocol, { confirm = true } = {}) {
  const engine = openEngine();
  const server = await engine.connect(target, { protocol });
  await server.call('add_task', JSON.stringify({ title: HOSTILE }));
  await server.call('complete_task', '{"task_id":"T-9"}');
  await server.request('tools/call', { name: "no'such $(tool)", arguments: {} });
  if (confirm) {
    const deleting = server.call('delete_task', '{"task_id":"T-1"}');
    await expect.poll(() => engine.session.state().questions).toHaveLength(1);
    engine.api.answer(engine.session.state().questions[0].id, {
      result: '{"action":"accept","content":{"confirm":true}}',
    });
    await deleting;
  }
  await server.call('list_tasks');
  return engine;
}

/** A 2025 server that echoes arguments, pages by a fresh cursor, and wants its token and session id. */
async function echoServer() {
  const session = crypto.randomUUID();
  const cursor = crypto.randomUUID();
  const bodies = [];
  const url = await serveHttp((request, response, body) => {
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(403).end();
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = JSON.parse(body);
    if (method !== 'initialize' && request.headers['mcp-session-id'] !== session) return response.writeHead(404).end();
    if (id === undefined) return response.writeHead(202).end();
    bodies.push(body);
    const tool = (name) => ({ name, inputSchema: { type: 'object' } });
    const results = {
      initialize: { protocolVersion: LEGACY, capabilities: { tools: {} }, serverInfo: { name: 'echo', version: '1' } },
      'tools/list':
        params?.cursor === cursor ? { tools: [tool('second')] } : { tools: [tool('echo')], nextCursor: cursor },
      'tools/call': {
        content: [{ type: 'text', text: `in ${session}` }],
        structuredContent: { got: params?.arguments },
      },
    };
    response.writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': session });
    response.end(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] }));
  });
  return { url, session, bodies };
}

async function recordEcho(args) {
  const echo = await echoServer();
  const engine = openEngine();
  const server = await engine.connect(at(echo.url, [{ name: 'Authorization', value: `Bearer ${TOKEN}` }]), {
    protocol: LEGACY,
  });
  await server.call('echo', args);
  return { ...engine, ...echo };
}

describe.each(RUNNABLE)('%s', { timeout: 90_000 }, (format) => {
  test.each([['auto'], [LEGACY, '--stateful']])(
    'passes on a fresh demo, and fails on a changed one (%s)',
    async (protocol, ...flags) => {
      const confirm = format !== 'curl' || protocol === 'auto';
      const { api } = await recordDemo(at(await demo(...flags)), protocol, { confirm });
      const text = await api.exportText(format, ALL);
      expect(text).not.toContain('Left out');
      await expectToPass(format, text, { MCP_URL: await demo(...flags) });
      const changed = await demo();
      await wirelens(['call', 'add_task', '{"title":"One more"}', changed]);
      await expectToFail(/has changed|AssertionError/, format, text, { MCP_URL: changed });
    },
  );

  test('takes secrets from the environment, and the session and cursors from the live server', async () => {
    const { api } = await recordEcho(JSON.stringify({ note: `key ${TOKEN}`, [HOSTILE]: [null, true, 1.5] }));
    const text = await api.exportText(format, ALL);
    const { url, bodies } = await echoServer();
    await expectToFail(/MCP_AUTHORIZATION/, format, text, { MCP_URL: url });
    expect(bodies).toEqual([]);
    await expectToPass(format, text, { MCP_URL: url, MCP_AUTHORIZATION: TOKEN });
    await expectToFail(/403|SdkHttpError|error response/, format, text, { MCP_URL: url, MCP_AUTHORIZATION: 'wrong' });
  });

  test('never sends a rounded number', async () => {
    const { api } = await recordEcho('{"id":9007199254740993}');
    const { url, bodies } = await echoServer();
    const output = await expectToPass(format, await api.exportText(format, CALLS), {
      MCP_URL: url,
      MCP_AUTHORIZATION: TOKEN,
    });
    if (format === 'vitest' && !('rawJSON' in JSON)) expect(output).toContain('1 skipped');
    else expect(bodies.join()).toContain('9007199254740993');
    expect(bodies.join()).not.toContain('9007199254740992');
  });

  if (format === 'curl') return;

  test.each(['auto', '2025-06-18'])('starts a stdio server (%s)', async (protocol) => {
    const { api } = await recordDemo(node(CLI, 'demo'), protocol);
    await expectToPass(format, await api.exportText(format, ALL));
  });

  test('mirrors arguments into headers, as the tool asks', async () => {
    const regions = [];
    const inputSchema = { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } };
    const url = await serveHttp((request, response, body) => {
      const { id, method } = JSON.parse(body);
      if (method === 'tools/call') regions.push(request.headers['mcp-param-region']);
      const results = {
        'server/discover': { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } },
        'tools/list': { tools: [{ name: 'query', inputSchema }] },
        'tools/call': { content: [] },
      };
      const result = { ...results[method], resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    });
    const { api, connect } = openEngine();
    await (await connect(at(url))).call('query', '{"region":"north"}');
    await expectToPass(format, await api.exportText(format, CALLS));
    expect(regions).toEqual(['north', 'north']);
  });

  test('connects over HTTP+SSE', async () => {
    const everything = await startEverything('sse');
    onTestFinished(() => everything.stop());
    const { api, connect } = openEngine();
    const server = await connect(at(everything.url));
    await server.call('echo', '{"message":"hello"}');
    await server.request('prompts/get', { name: 'simple-prompt' });
    await expectToPass(format, await api.exportText(format, { query: '-method:tools/list' }));
    expect(await api.exportText('har', ALL)).not.toMatch(/sessionId=\w/);
    await expect(api.exportText('curl', ALL)).rejects.toThrow('Streamable HTTP');
  });

  test('says how to serve the in-memory demo', async () => {
    const file = join(scratch(), 'demo.wirelens');
    await wirelens(['call', 'list_tasks', 'demo', '--record', file]);
    const { stdout: text } = await wirelens(['export', file, '--format', format]);
    expect(text).toContain('Run "wirelens demo --http 0", and set MCP_URL');
    await expectToPass(format, text, { MCP_URL: await demo() });
  });
});

test('copied curl commands open their own session', async () => {
  const { api } = await recordEcho('{"word":"it\'s"}');
  const output = await expectToPass('curl', await api.curlCommands(CALLS), { MCP_AUTHORIZATION: TOKEN });
  expect(output).toContain('{"got":{"word":"it\'s"}}');
});

test('curl names a call that it cannot repeat', async () => {
  const { api } = await recordDemo(at(await demo('--stateful')), LEGACY);
  const output = await expectToPass('curl', await api.exportText('curl', { query: 'name:delete_task' }));
  expect(output).toContain('Left out tools/call delete_task: the server asked a question');
});

test.runIf(hasPython)('Python reads back the arguments that were sent', async () => {
  const args = `{"big":9007199254740993,"__proto__":[null,true,-1.10e2],"twice":1,"twice":2,${JSON.stringify(HOSTILE)}:"\\ud800"}`;
  const { api } = await recordEcho(args);
  const check = `import ast, json, sys
tree = ast.parse(sys.stdin.buffer.read())
compile(tree, "test", "exec")
[call] = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "call_tool"]
assert ast.literal_eval(call.args[1]) == json.loads(sys.argv[1])`;
  const { status, stderr } = spawnSync('python3', ['-c', check, args], {
    input: await api.exportText('pytest', CALLS),
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
});

test('a HAR file fits the schema, and holds event streams as they came', async () => {
  const { api, rows } = await recordDemo(at(await demo('--stateful')), LEGACY);
  const har = JSON.parse(await api.exportText('har', ALL));
  const { har: root, ...others } = structuredClone(harSchemas);
  const validator = new Validator(root, '7');
  for (const schema of Object.values(others)) validator.addSchema(schema);
  expect(validator.validate(har).errors).toEqual([]);
  expect(validator.validate({ log: { ...har.log, entries: [{}] } }).valid).toBe(false);

  const [{ id }] = rows('name:delete_task');
  const { request, response } = har.log.entries.find((entry) => entry.request.postData?.text.includes('"delete_task"'));
  const { sent, received } = api.raw(id);
  expect(sent.text.endsWith(`\r\n\r\n${request.postData.text}`)).toBe(true);
  expect(received.text.endsWith(`\r\n\r\n${response.content.text}`)).toBe(true);
  expect(response.content.text).toMatch(/elicitation\/create.*"deleted":true/s);
});

test('no export or copy holds a secret or a session id', async () => {
  const { api, rows, session } = await recordEcho(
    JSON.stringify({ note: TOKEN, link: 'https://example.com/?session_id=ordinary-1' }),
  );
  const { sent, received } = api.raw(rows(CALLS.query)[0].id);
  expect(sent.text).toContain(session);
  const exported = await Promise.all(Object.keys(EXPORT_FORMATS).map((format) => api.exportText(format, ALL)));
  const withPayloads = exported.filter((text) => !/^(?:<svg|sequenceDiagram)/.test(text));
  for (const text of withPayloads) expect(text).toContain('session_id=ordinary-1');
  for (const text of [...exported, await api.curlCommands(ALL), api.redact(sent.text), api.redact(received.text)]) {
    expect(text).not.toContain(session);
    expect(text).not.toContain('4f9a');
  }
});

test('a test with nothing to assert is refused', async () => {
  const { api, connect, rows } = openEngine();
  const script = JSON.stringify({ revision: LEGACY, replies: { 'tools/call': [null] } });
  const server = await connect(node(fromRoot('e2e/servers/scripted-server.mjs'), script), { protocol: LEGACY });
  void server.call('silent');
  await expect.poll(() => rows('name:silent')).toHaveLength(1);
  await expect(api.exportText('vitest', CALLS)).rejects.toThrow('no answered request');
  expect(await api.exportText('vitest', ALL)).toContain('Left out tools/call silent: it got no answer.');
});

test('a mask cannot name a variable of the machine, or share one with another mask', () => {
  const parts = new Environment().parts('{{secret:HOME}}{{secret:api-key}}{{secret:api.key}}{{secret:api-key:url}}');
  expect(parts.map(({ variable }) => variable)).toEqual(['MCP_HOME', 'MCP_API_KEY', 'MCP_API_KEY_2', 'MCP_API_KEY']);
});

test('the command line prints what the window saves, and refuses an empty export', async () => {
  const { api, session } = await recordDemo(at(await demo()), 'auto');
  const { path } = session.log.recording.file;
  for (const format of Object.keys(EXPORT_FORMATS)) {
    const saved = join(scratch(), format);
    await api.exportToFile(format, CALLS, saved);
    const { stdout } = await wirelens(['export', path, '--format', format, '--filter', CALLS.query]);
    const read = format === 'har' || format === 'fixture' ? JSON.parse : String;
    expect(read(stdout)).toEqual(read(readFileSync(saved, 'utf8')));
  }
  expect(await wirelens(['export', path, '--format', 'har', '--filter', 'name:absent'])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('nothing to export'),
  });
});

test.each([ALL, CALLS])('curl takes cookies from the live server, and keeps a configured one: %j', async (scope) => {
  let sid;
  const url = await serveHttp((request, response, body) => {
    const { id, method } = JSON.parse(body || '{}');
    if (method === 'initialize') response.setHeader('set-cookie', `sid=${(sid = crypto.randomUUID())}; Path=/`);
    else if (request.headers.cookie?.split('; ').sort().join() !== `own=mine-12345,sid=${sid}`)
      return response.writeHead(403).end();
    const result = method === 'initialize' ? { protocolVersion: LEGACY, capabilities: {} } : { content: [] };
    response.writeHead(id ? 200 : 202, { 'content-type': 'application/json' });
    response.end(id && JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  const { api, connect } = openEngine();
  await (await connect(at(url, [{ name: 'Cookie', value: 'own=mine-12345' }]), { protocol: LEGACY })).call('any');
  for (const text of [await api.exportText('curl', scope), await api.curlCommands(scope)]) {
    const [variable] = /MCP_(?:OWN|COOKIE)/.exec(text);
    const value = variable === 'MCP_OWN' ? 'mine-12345' : 'own=mine-12345';
    expect(await expectToPass('curl', text, { [variable]: value })).toContain('"content":[]');
  }
});

test('an exported test begins anew where the server did', { timeout: 90_000 }, async () => {
  const file = join(scratch(), 'twice.wirelens');
  for (const option of ['--record', '--resume'])
    await wirelens(['call', 'add_task', '{"title":"a"}', 'demo', option, file]);
  const { stdout } = await wirelens(['export', file, '--format', 'vitest']);
  expect(await expectToPass('vitest', stdout, { MCP_URL: await demo(), MCP_URL_2: await demo() })).toContain(
    '2 passed',
  );
});

test('a cancelled export leaves no file', async () => {
  const { api } = await recordEcho('{}');
  const folder = scratch();
  const saving = api.exportToFile('fixture', ALL, join(folder, 'fixture.json'));
  api.cancel('export');
  await expect(saving).rejects.toThrow('cancelled');
  expect(readdirSync(folder)).toEqual([]);
});
