import { chmodSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  asArguments,
  CLI,
  fromRoot,
  logOf,
  node,
  openEngine,
  scratch,
  serveHttp,
  until,
  wirelens,
} from '../../../../e2e/support/engine';
import { ASKING, connectTo, LEGACY, MODERN, scripted, targetOver } from '../../../../e2e/support/protocol';
import {
  answering,
  call,
  expectClean,
  exported,
  httpDemo,
  methodsIn,
  read,
  saved,
  STDIO_DEMO,
} from '../../../../e2e/support/replay';
import { checkInTime } from '../../model/schema-check';

const NAME = { action: 'accept', content: { name: 'Ada' } };
const SCHEMA = JSON.parse(readFileSync(fromRoot('docs/fixture.schema.json'), 'utf8'));

async function recordDemo(protocol) {
  const engine = openEngine();
  const demo = await engine.connect({ kind: 'url', url: await httpDemo() }, { protocol });
  await demo.call('add_task', '{"title":"Tag v1.2"}');
  await demo.call('list_tasks');
  await demo.call('complete_task', '{"task_id":"T-9"}');
  return engine;
}

describe.each([MODERN, LEGACY])('the demo, recorded over HTTP in %s', (revision) => {
  test('gives the same bytes twice, and replays over HTTP and stdio with or without its opening', async () => {
    const engine = await recordDemo(revision);
    expect(exported(await recordDemo(revision))).toBe(exported(engine));
    for (const text of [exported(engine), exported(engine, 'method:tools/call')]) {
      expect(await checkInTime(SCHEMA, JSON.parse(text), text.length)).toEqual({ state: 'valid' });
      await expectClean(saved(text), await httpDemo());
      await expectClean(saved(text), ...STDIO_DEMO);
    }
  });

  test('fails at the path of an edited value, and --update puts it back', async () => {
    const text = exported(await recordDemo(revision), 'method:tools/call');
    const file = saved(text.replace('"priority": "normal"', '"priority": "low"'));
    const junit = join(scratch(), 'reports', 'junit.xml');
    const { code, stdout } = await wirelens(['replay', file, 'demo', '--junit', junit]);
    expect(code).toBe(1);
    expect(stdout).toMatch(
      /✗ 1 tools\/call add_task\n +\$\.result\.structuredContent\.priority\n +expected: "low"\n +actual: +"normal"\n✓ 2/,
    );
    expect(read(junit)).toMatch(
      /tests="3" failures="1" errors="0".*<failure message="\$\.result\.structuredContent\.priority/s,
    );
    chmodSync(file, 0o664);
    const { mode } = statSync(file);
    expect((await wirelens(['replay', file, 'demo', '--update'])).code).toBe(0);
    expect([read(file), statSync(file).mode]).toEqual([text, mode]);
  });
});

test.each([MODERN, LEGACY])('the recorded answers go to the questions of a %s server', async (protocol) => {
  const engine = await connectTo(node(ASKING), { protocol });
  const called = engine.server.call('ask', '{"kinds":["form","roots"]}');
  await engine.reply(NAME);
  await called;
  const text = exported(engine, 'name:ask');
  await expectClean(saved(text), ...asArguments(node(ASKING)));
  await expectClean(saved(text), (await targetOver('http', [ASKING])).url);
  const reworded = saved(text.replace('Your name?', 'Who?'));
  expect((await wirelens(['replay', reworded, ...asArguments(node(ASKING))])).stdout).toMatch(
    /\.params\.message\n +expected: "Who\?"/,
  );
  await wirelens(['replay', reworded, '--update', ...asArguments(node(ASKING))]);
  expect(read(reworded)).toBe(text);
});

test('a task replays under its live id', async () => {
  const engine = await connectTo(await targetOver('http', [ASKING]));
  const called = engine.server.call('task', '{"work":"input"}');
  await engine.reply(NAME);
  await called;
  const text = exported(engine, 'method:tasks/update');
  expect(methodsIn(text)).toEqual(['tools/call', 'tasks/get', 'tasks/update', 'tasks/get']);
  expect(text).not.toMatch(/20\d\d-\d\d-\d\dT|[\da-f]{8}-[\da-f]{4}/);
  await expectClean(saved(text), (await targetOver('http', [ASKING])).url);
  await expectClean(saved(text), ...asArguments(node(ASKING)));
});

test('a task may take more polls than it did', async () => {
  const task = (status) => ({ taskId: 'live', status, pollInterval: 1 });
  const poll = (status) => ({
    request: { body: { method: 'tasks/get', params: { taskId: 'old' } } },
    response: { body: { result: { ...task(status), taskId: 'old' } } },
  });
  const file = saved([
    call('slow', { task: { ...task('working'), taskId: 'old' } }),
    poll('working'),
    poll('completed'),
  ]);
  for (const statuses of [['completed'], ['working', 'working', 'working', 'completed']]) {
    const replies = {
      'tools/call': [JSON.stringify({ task: task('working') })],
      'tasks/get': statuses.map((status) => JSON.stringify(task(status))),
    };
    await expectClean(file, ...answering(replies));
  }
});

describe('a cursor', () => {
  const page = (cursor, nextCursor) => ({
    request: { body: { method: 'prompts/list', params: { cursor } } },
    response: { body: { result: { prompts: [], nextCursor } } },
  });

  test('is carried over from the live answer', async () => {
    const record = join(scratch(), 'replay.wirelens');
    const target = answering({ 'prompts/list': ['{"prompts":[],"nextCursor":"live"}', '{"prompts":[]}'] });
    await expectClean(saved([page(undefined, 'old'), page('old')]), '--record', record, ...target);
    expect((await logOf(record, 'method:prompts/list')).map(({ message }) => message.params.cursor)).toEqual([
      undefined,
      'live',
    ]);
  });

  test('that is gone takes its pages with it on --update', async () => {
    const file = saved([page(undefined, 'a'), page('a', 'b'), page('b')]);
    const target = answering({ 'prompts/list': ['{"prompts":[]}'] });
    expect((await wirelens(['replay', file, '--update', ...target])).stdout).toContain('1 updated, 2 skipped');
    expect(JSON.parse(read(file))).toHaveLength(1);
    await expectClean(file, ...target);
  });
});

test('a wrong Mcp-Method is sent as recorded, and skipped on a pipe', async () => {
  const { exchanges } = JSON.parse(exported(await recordDemo(MODERN), 'name:complete_task'));
  const wrong = structuredClone(exchanges[0]);
  wrong.request.headers['mcp-method'] = 'tools/list';
  const file = saved([wrong, ...exchanges]);
  const url = await httpDemo();
  expect((await wirelens(['replay', file, url, '--update'])).stdout).toMatch(
    /\$\.status\n +expected: 200\n +actual: +400/,
  );
  await expectClean(file, url);
  expect(await wirelens(['replay', file, 'demo'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 passed, 1 skipped'),
  });
});

test('a stdio fixture gets its Mcp-Param headers over HTTP', async () => {
  const inputSchema = { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } };
  const url = await serveHttp((request, response, body) => {
    const { id, method } = JSON.parse(body);
    const result =
      method === 'tools/call'
        ? { region: request.headers['mcp-param-region'] }
        : { tools: [{ name: 'where', inputSchema }] };
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  const exchange = call('where', { region: 'eu' });
  exchange.request.body.params.arguments = { region: 'eu' };
  await expectClean(saved({ revision: MODERN, exchanges: [exchange] }), url);
});

test('a mask is filled from the target or a variable, is never sent, and stays a mask on --update', async () => {
  const secret = 'sk-9f8e7d6c5b4a39281706';
  const exchange = call('echo', { seen: 'got {{secret:API_KEY}}', n: 1 });
  exchange.request.body.params.arguments = { text: '{{secret:API_KEY}}' };
  const file = saved(exchange);
  const sent = [];
  const url = await serveHttp((request, response, body) => {
    const { id, params } = JSON.parse(body);
    sent.push(params?.arguments?.text);
    const result = params?.name ? { seen: `got ${params.arguments.text}`, n: 2, again: secret } : {};
    response.setHeader('content-type', 'application/json').end(id && JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  expect(await wirelens(['replay', file, url])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('WIRELENS_SECRET_API_KEY'),
  });
  expect(sent).toEqual([]);
  const updated = await wirelens(['replay', file, url, '--update'], {
    env: { ...process.env, WIRELENS_SECRET_API_KEY: secret },
  });
  expect(sent).toContain(secret);
  expect(updated.stdout + read(file)).not.toContain(secret);
  expect(JSON.parse(read(file)).response.body.result).toEqual({
    seen: 'got {{secret:API_KEY}}',
    n: 2,
    again: '{{secret:API_KEY}}',
  });
  const target = answering({ 'tools/call': [JSON.stringify({ seen: `got ${secret}`, n: 2, again: secret })] });
  await expectClean(file, '--env', `API_KEY=${secret}`, ...target);
});

test('a session id in an answer is neither kept nor compared', async () => {
  const url = await serveHttp((request, response, body) => {
    const { id, method } = JSON.parse(body || '{}');
    const session = request.headers['mcp-session-id'] ?? crypto.randomUUID();
    const result = method === 'initialize' ? {} : { text: `You are in ${session}.` };
    response.writeHead(method ? 200 : 405, { 'content-type': 'application/json', 'mcp-session-id': session });
    response.end(id && JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  const engine = await connectTo({ kind: 'url', url }, { protocol: LEGACY });
  await engine.server.call('where');
  const text = exported(engine);
  expect(text).toContain('You are in {{secret:session-id}}.');
  await expectClean(saved(text), url);
  const record = join(scratch(), 'call.wirelens');
  await wirelens(['call', 'where', url, '--protocol', LEGACY, '--record', record]);
  expect((await wirelens(['export', record, '--format', 'fixture'])).stdout).toContain(
    'You are in {{secret:session-id}}.',
  );
});

test('--update keeps rules, ignored values, a BOM, CRLF and the bytes of other exchanges', async () => {
  const untouched = JSON.stringify(call('a', { n: 1 }));
  const rules = { ignore: ['$.result.at'] };
  const file = saved(
    `\uFEFF[\r\n${untouched},\r\n${JSON.stringify(call('b', { n: 1, at: 'then' }, { rules, note: 'mine' }))}\r\n]`,
  );
  await wirelens([
    'replay',
    file,
    '--update',
    ...answering({ 'tools/call': ['{"n":1.0}', '{"n":9007199254740993,"at":"now"}'] }),
  ]);
  expect(read(file).startsWith(`\uFEFF[\r\n${untouched},\r\n`)).toBe(true);
  expect(read(file)).toContain('"result":{"n":9007199254740993,"at":"then"}');
  expect(read(file).split('\r\n')).toHaveLength(4);
  expect(JSON.parse(read(file).slice(1))[1]).toMatchObject({
    rules,
    note: 'mine',
    response: { body: { result: { at: 'then' } } },
  });
});

test('no answer exits 2 and leaves the file alone', async () => {
  const file = saved([call('a', { n: 1 }), call('b', {}), call('c', {})]);
  const before = read(file);
  const { code, stdout } = await wirelens([
    'replay',
    file,
    '--update',
    '--timeout',
    '1',
    ...answering({ 'tools/call': ['{"n":2}', null] }),
  ]);
  expect([code, read(file)]).toEqual([2, before]);
  expect(stdout).toContain('1 differed, 1 unanswered, 1 not sent');
});

test('an empty or broken fixture exits 2, and the report says so', async () => {
  const junit = join(scratch(), 'junit.xml');
  expect(await wirelens(['replay', saved([]), 'demo'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no exchanges'),
  });
  expect((await wirelens(['replay', saved('[\r\n  {"request" 1}]'), 'demo', '--junit', junit])).code).toBe(2);
  expect(read(junit)).toMatch(/errors="1".*line 2, column 14/s);
});

test('a fixture leaves out the refused probe, and refuses the rows of two servers', async () => {
  const engine = openEngine();
  await engine.connect(scripted(LEGACY, {}));
  expect(methodsIn(exported(engine))).toEqual(['initialize', 'notifications/initialized', 'tools/list']);
  await engine.connect(node(CLI, 'demo'));
  expect(() => exported(engine)).toThrow(/filter such as server:/);
});

test('the window can cancel a replay, which leaves the server connected', async () => {
  const { api, connect, rows } = openEngine();
  const server = await connect(scripted(LEGACY, { 'tools/call': [null] }));
  await api.openFixture(saved(call('never', {})));
  const replayed = api.replay(server.id);
  await until(() => rows('name:never').length > 0);
  api.cancel('replay');
  await replayed;
  expect(api.replayState()).toMatchObject({ running: false, failure: undefined, counts: { waiting: 1 } });
  expect(server.state().status.state).toBe('connected');
});
