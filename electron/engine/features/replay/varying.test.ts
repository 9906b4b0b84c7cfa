import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  asArguments,
  CLI,
  logOf,
  node,
  openEngine,
  scratch,
  serveHttp,
  serveProgram,
  wirelens,
} from '../../../../e2e/support/engine';
import { connectTo, LEGACY, MODERN } from '../../../../e2e/support/protocol';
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

describe.each([MODERN, LEGACY])('a second connection in %s', (protocol) => {
  async function recordTwice(...target) {
    const record = join(scratch(), 'twice.wirelens');
    for (const option of ['--record', '--resume'])
      await wirelens(['call', 'add_task', '{"title":"a"}', '--protocol', protocol, option, record, ...target]);
    return (await wirelens(['export', record, '--format', 'fixture'])).stdout;
  }

  test('to a new process is marked, and replayed on a new one', async () => {
    const text = await recordTwice('demo');
    expect(text.match(/"reconnect": true/g)).toHaveLength(1);
    await expectClean(saved(text), 'demo');
    await expectClean(saved(text), ...STDIO_DEMO);
    const { api, connect } = openEngine();
    await api.openFixture(saved(text));
    await api.replay((await connect(node(CLI, 'demo'))).id);
    expect(api.replayState().counts.passed).toBe(methodsIn(text).length);
  });

  test('that resumes a session, or is stateless, is not marked', async () => {
    const text = await recordTwice(
      await serveProgram(CLI, 'demo', '--http', '0', ...(protocol === LEGACY ? ['--stateful'] : [])),
    );
    expect(methodsIn(text).filter((method) => method === 'tools/call')).toHaveLength(2);
    expect(text).not.toContain('reconnect');
  });
});

test('the body of a 202 is compared where the fixture has one, and only there', async () => {
  const url = await serveHttp((_request, response, body) => {
    const { id } = JSON.parse(body);
    const result = { protocolVersion: LEGACY, capabilities: {} };
    response.writeHead(id ? 200 : 202, { 'content-type': 'application/json' });
    response.end(id ? JSON.stringify({ jsonrpc: '2.0', id, result }) : '{}');
  });
  const replayed = async (body) => {
    const notification = { request: { body: { method: 'notifications/a' } }, response: { status: 202, body } };
    return (await wirelens(['replay', saved({ wirelens: 1, revision: LEGACY, exchanges: [notification] }), url])).code;
  };
  expect([await replayed({}), await replayed(undefined), await replayed({ a: 1 })]).toEqual([0, 0, 1]);
});

test.each([500, 400])('a request that expects a bare %i is sent on a pipe, and differs', async (status) => {
  const file = saved([call('a', {}), call('a', {}, { response: { status } })]);
  const target = answering({ 'tools/call': ['{}'] });
  expect(await wirelens(['replay', file, ...target])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('$.status'),
  });
  await wirelens(['replay', file, '--update', ...target]);
  expect(JSON.parse(read(file))[1].response).toEqual({ body: { jsonrpc: '2.0', id: 2, result: {} } });
});

test.each([
  { request: { body: { method: 'notifications/roots/list_changed' } } },
  call('a', {}, { rules: { ignore: ['$'] } }),
  call('a', {}, { response: { status: 401 } }),
])('a run that compares nothing is no pass: %j', async (exchange) => {
  const junit = join(scratch(), 'junit.xml');
  const run = await wirelens(['replay', saved(exchange), '--junit', junit, ...answering({ 'tools/call': ['{}'] })]);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('No answer was compared') });
  expect(read(junit)).toContain('errors="1"');
});

test('a masked argument names its ways out, and replays against its mock with any value', async () => {
  const exchange = call('echo', { text: '{"token":"{{secret:token}}"}' });
  exchange.request.body.params.arguments = { token: '{{secret:token}}' };
  const file = saved(exchange);
  const args = ['replay', file, ...asArguments(node(CLI, 'mock', file))];
  expect((await wirelens(args)).stderr).toMatch(/Exchange 1 .*WIRELENS_SECRET_TOKEN.*terminal/s);
  expect((await wirelens(args, { env: { ...process.env, WIRELENS_SECRET_TOKEN: 'x' } })).code).toBe(0);
});

test('random cursors and request states give the same bytes, and replay live and on the mock', async () => {
  const random = () => {
    const [cursor, state] = [crypto.randomUUID(), crypto.randomUUID()];
    return serveHttp((_request, response, body) => {
      const { id, method, params } = JSON.parse(body);
      const result = {
        'server/discover': { supportedVersions: [MODERN], capabilities: { tools: {} } },
        'tools/list': params.cursor === cursor ? { tools: [] } : { tools: [], nextCursor: cursor },
        'tools/call':
          params.requestState === state ? { content: [] } : { resultType: 'input_required', requestState: state },
      }[method];
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    });
  };
  const record = async () => {
    const engine = await connectTo({ kind: 'url', url: await random() });
    await engine.server.call('twice');
    return exported(engine);
  };
  const text = await record();
  expect(text).toMatch(/"cursor": "cursor-1".*"requestState": "state-1"/s);
  expect(await record()).toBe(text);
  await expectClean(saved(text), await random());
  await expectClean(saved(text), ...asArguments(node(CLI, 'mock', saved(text))));
});

test('an id under a rule is carried into later requests', async () => {
  const { connect, ...engine } = openEngine();
  const demo = await connect(node(CLI, 'demo'));
  await demo.call('add_task', '{"title":"New"}');
  await demo.call('complete_task', '{"task_id":"T-4"}');
  const fixture = JSON.parse(exported(engine, 'method:tools/call').replaceAll('T-4', 'T-77'));
  expect((await wirelens(['replay', saved(fixture), 'demo'])).stdout).toContain('2 differed');
  fixture.exchanges[0].rules = { typeOnly: ['$.result.structuredContent.id'] };
  await expectClean(saved(fixture), 'demo');
  await expectClean(saved(fixture), await httpDemo());
});

test('an ignored count is not taken for an id', async () => {
  const record = join(scratch(), 'replay.wirelens');
  const later = call('b', {});
  later.request.body.params.arguments = { limit: 1, parentId: 2, otherId: 1, uri: 'note://n-1/text' };
  const file = saved([call('a', { count: 1, id: 2, key: 'n-1' }, { rules: { ignore: ['$.result.*'] } }), later]);
  await expectClean(file, '--record', record, ...answering({ 'tools/call': ['{"count":7,"id":8,"key":"n-9"}', '{}'] }));
  const [{ message }] = await logOf(record, 'name:b');
  expect(message.params.arguments).toEqual({ limit: 1, parentId: 8, otherId: 1, uri: 'note://n-9/text' });
});
