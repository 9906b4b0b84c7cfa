import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { newServer } from '#shared/servers/target';
import {
  asArguments,
  fromRoot,
  logOf,
  node,
  openEngine,
  scratch,
  serveHttp,
  serveProgram,
  until,
  wirelens,
} from '../../../../e2e/support/engine';
import { CLI, startNode } from '../../../../e2e/support/processes';

const moody = node(fromRoot('e2e/servers/moody-server.mjs'));
const ascending = (rows) => rows.map(({ durationMs }) => durationMs).sort((a, b) => a - b);

async function connected(options) {
  const engine = openEngine();
  const server = await engine.connect(moody, options);
  const repeat = async (name, count, concurrency = 1) => {
    const request = { callId: 'run', serverId: server.id, method: 'tools/call', params: `{"name":"${name}"}` };
    return (await engine.api.repeat(request, { count, concurrency })).report;
  };
  return { ...engine, server, repeat };
}

describe('repeat', () => {
  test('records every call, groups the errors, and takes latency from the recording', async () => {
    const { repeat, rows } = await connected();
    const report = await repeat('read_flaky', 100, 10);
    const recorded = rows('name:read_flaky');
    const durations = ascending(recorded);
    expect(report).toMatchObject({
      succeeded: 70,
      failed: 30,
      stopped: undefined,
      latency: { samples: 100, p50: durations[49], p95: durations[94], p99: durations[98] },
      errors: [
        { kind: 'Tool error', count: 20, message: 'The disk is full' },
        { kind: 'JSON-RPC error -32603', count: 10 },
      ],
      rows: { first: recorded[0].id, last: recorded[99].id },
    });
  });

  test('keeps exactly as many calls in flight as asked', async () => {
    const { repeat, rows, api } = await connected();
    await repeat('gather', 9, 3);
    const waiting = rows('name:gather').map(
      ({ id }) => JSON.parse(api.detail(id).response.text).result.content[0].text,
    );
    expect(waiting.join('')).toBe('333333333');
  });

  test('a cancelled run sends no more, and its calls in flight have not failed', async () => {
    const { repeat, rows, api } = await connected();
    const run = repeat('hang', 100, 20);
    await until(() => rows('name:hang').length === 20);
    api.cancel('run');
    expect(await run).toMatchObject({ stopped: 'cancelled', cancelled: 20, failed: 0, latency: undefined });
    expect(rows('name:hang')).toHaveLength(20);
  });

  test('stops when the server dies, and refuses a plan past the limits', async () => {
    const { repeat } = await connected();
    await expect(repeat('read', 10, 501)).rejects.toThrow('from 1 to 500');
    expect(await repeat('crash', 100)).toMatchObject({ stopped: 'disconnected', succeeded: 3, failed: 1 });
  });
});

test('an HTTP error has a latency, whatever its body, and is still no answer to the command line', async () => {
  const refusals = [
    [504, 'text/html', '<h1>Gateway Timeout</h1>'],
    [429, 'application/json', '{"wait":1}'],
    [502, 'text/plain', ''],
  ];
  let calls = 0;
  const url = await serveHttp((request, response, body) => {
    const { id, method } = JSON.parse(body);
    const result = { supportedVersions: ['2026-07-28'], capabilities: {}, tools: [] };
    const [status, type, text] =
      method === 'tools/call'
        ? refusals[calls++ % 3]
        : [200, 'application/json', JSON.stringify({ jsonrpc: '2.0', id, result })];
    response.writeHead(status, { 'content-type': type }).end(text);
  });
  const { api, rows, connect } = openEngine();
  const server = await connect({ kind: 'url', url });
  const request = { callId: 'run', serverId: server.id, method: 'tools/call', params: '{"name":"t"}' };
  const { report } = await api.repeat(request, { count: 6, concurrency: 1 });
  const latency = { samples: 6, max: ascending(rows('method:tools/call'))[5] };
  expect(report).toMatchObject({ failed: 6, latency });
  expect(api.statistics('name').answer.total).toMatchObject({ errors: 6, latency });
  expect((await wirelens(['call', 't', url, '--repeat', '2'])).code).toBe(2);
});

test('servers of one name have a line each, which leads to their own rows', async () => {
  const { api, rows } = openEngine();
  const configs = ['files', 'files', 'Files'].map((name) => ({ ...newServer(moody), name }));
  for (const config of [...configs, configs[1]]) await api.connect(config);
  const { lines } = api.statistics('server').answer;
  expect(lines).toHaveLength(3);
  expect(lines.map(({ server }) => server)).toEqual(expect.arrayContaining(['files', 'files (2)', 'Files (3)']));
  for (const [at, label] of ['files', 'files (2)', 'Files (3)'].entries())
    expect(new Set(rows(`server:"=${label}"`).map(({ serverId }) => serverId))).toEqual(new Set([configs[at].id]));
});

test('a renamed server is one server, under its present name', async () => {
  const { api, rows } = openEngine();
  const before = { ...newServer(moody), name: 'first' };
  await api.connect(before);
  const after = { ...before, name: 'second' };
  await api.editServer({ before, after });
  expect(new Set(rows().map(({ server }) => server))).toEqual(new Set(['second']));
  await api.connect(after);
  expect(api.statistics('server').answer.lines).toMatchObject([{ server: 'second' }]);
});

test('statistics follow the filter, and time only what the server answered', async () => {
  const { repeat, rows, api, server } = await connected();
  await repeat('read', 5);
  await repeat('read_flaky', 20, 4);
  await server.request('subscriptions/listen', {});
  const hung = repeat('hang', 1);
  api.cancel('run');
  await hung;
  const durations = ascending(rows('name:read'));
  const flaky = rows('name:flaky');
  api.setFilter('method:tools/call,listen');
  const { total, lines } = api.statistics('name').answer;
  expect(total).toMatchObject({
    count: 27,
    errors: 6,
    latency: { samples: 25, p50: durations[12], max: durations[24] },
  });
  expect(lines).toMatchObject([
    {
      name: 'read_flaky',
      count: 20,
      errors: 6,
      bytes: flaky.reduce((sum, { size }) => sum + size, 0),
      latency: { p95: ascending(flaky)[18] },
    },
    { name: 'read', count: 5, errors: 0 },
    { method: 'subscriptions/listen', latency: undefined },
    { name: 'hang', latency: undefined },
  ]);
  expect(api.statistics('method').answer.lines.map(({ count }) => count)).toEqual([26, 1]);
  expect(api.statistics('server').answer.lines).toMatchObject([total]);
});

describe('wirelens call --repeat', () => {
  const call = (...args) => wirelens(['call', ...args, ...asArguments(moody)]);

  test('over HTTP, its JSON report agrees with its recording', async () => {
    const url = await serveProgram(fromRoot('e2e/servers/load-server.mjs'), '--http', '0');
    const file = join(scratch(), 'run.wirelens');
    const run = await wirelens([
      'call',
      'echo',
      '{}',
      url,
      '--repeat',
      '20',
      '--concurrency',
      '4',
      '--json',
      '--record',
      file,
    ]);
    const durations = ascending(await logOf(file, 'name:echo'));
    expect(run.code).toBe(0);
    expect(JSON.parse(run.stdout)).toMatchObject({ succeeded: 20, latency: { p50: durations[9], max: durations[19] } });
  });

  test.each(['stdio', 'HTTP'])('reports the calls so far when it is interrupted on %s', async (transport) => {
    const target =
      transport === 'stdio' ? ['--', process.execPath, CLI, 'demo'] : [await serveProgram(CLI, 'demo', '--http', '0')];
    const file = join(scratch(), 'run.wirelens');
    const run = startNode([CLI, 'call', 'list_tasks', '--repeat', '1000000', '--record', file, ...target]);
    await until(() => statSync(file, { throwIfNoEntry: false })?.size > 50_000);
    await run.stop('SIGINT');
    expect(await run.closed).toBe(130);
    expect(run.output.stdout).toMatch(/Succeeded +[1-9].*Latency/s);
    expect(run.output.stderr).toMatch(/cancelled after [\d,]+ of 1,000,000 calls/);
  });

  test('exits 1 if a call failed, and 2 if none was answered or the usage is bad', async () => {
    expect(await call('read_flaky', '--repeat', '10')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('2 × Tool error: The disk is full'),
    });
    expect(await call('hang', '--repeat', '2', '--concurrency', '2', '--timeout', '1.5')).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('2 × Timeout'),
    });
    expect(await call('read', '--repeat', '0')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('from 1 to 1,000,000'),
    });
    expect(await call('read', '--concurrency', '2')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('needs --repeat'),
    });
  });
});

test('a time range includes its start and not its end, and = matches a whole name', async () => {
  const { repeat, rows } = await connected();
  await repeat('read_flaky', 10);
  const calls = rows('name:=READ_FLAKY');
  const at = ({ time }) => `${(time - rows()[0].time).toFixed(3)}ms`;
  expect(rows(`time:${at(calls[3])}..${at(calls[6])}`)).toEqual(calls.slice(3, 6));
  expect(rows('name:=read')).toEqual([]);
});
