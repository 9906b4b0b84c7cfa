import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CLI, node, openEngine, scratch, serveProgram, until, wirelens } from '../../../e2e/support/engine';
import { writeFixture } from '../../../e2e/support/fixture-text';
import { fixtureOf } from '../../engine/model/fixture/from-log';

const ERAS = ['2026-07-28', '2025-11-25'];

function saved(text) {
  const file = join(scratch(), 'fixture.json');
  writeFileSync(file, text);
  return file;
}

async function recordDemo(protocol) {
  const { session, api, rows, connect } = openEngine();
  const demo = await connect(node(CLI, 'demo'), { protocol });
  await demo.call('add_task', '{"title":"Milk"}');
  await demo.call('complete_task', '{"task_id":"T-9"}');
  await demo.call('review_tasks', '{"seconds":0}');
  const deleting = demo.call('delete_task', '{"task_id":"T-1"}');
  const question = await until(() => session.state().questions[0]);
  api.answer(question.id, { result: '{"action":"accept","content":{"confirm":true}}' });
  await deleting;
  return saved(
    writeFixture(
      fixtureOf(
        session.log,
        rows().map(({ id }) => id),
      ),
    ),
  );
}

describe.each(ERAS)('a fixture of %s', (recorded) => {
  it.each(
    ERAS.flatMap((era) => [
      [era, 'stdio'],
      [era, 'HTTP'],
    ]),
  )('answers the official client of %s over %s', async (era, transport) => {
    const file = await recordDemo(recorded);
    const versionNegotiation = { mode: era === ERAS[0] ? { pin: era } : 'legacy' };
    const client = new Client(
      { name: 'test', version: '1' },
      { versionNegotiation, capabilities: { elicitation: {} } },
    );
    const asked = [];
    client.setRequestHandler('elicitation/create', ({ params }) => {
      asked.push(params.message);
      return { action: 'accept', content: { confirm: true } };
    });
    await client.connect(
      transport === 'stdio'
        ? new StdioClientTransport({ command: process.execPath, args: [CLI, 'mock', file] })
        : new StreamableHTTPClientTransport(new URL(await serveProgram(CLI, 'mock', file, '--http', '0'))),
    );
    onTestFinished(() => client.close());
    const call = (name, args, options) => client.callTool({ name, arguments: args }, options);

    expect(client.getNegotiatedProtocolVersion()).toBe(era);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('add_task');
    expect(JSON.stringify((await call('add_task', { title: 'Milk' })).structuredContent)).toContain('Milk');
    expect(await call('complete_task', { task_id: 'T-9' })).toMatchObject({ isError: true });
    const progress = [];
    await call('review_tasks', { seconds: 0 }, { onprogress: ({ message }) => progress.push(message) });
    expect(progress).toContain('Reviewed T-1');
    expect((await call('delete_task', { task_id: 'T-1' })).structuredContent).toEqual({ id: 'T-1', deleted: true });
    expect(asked).toEqual([expect.stringContaining('Delete T-1')]);
    await expect(call('add_task', { title: 'Silk' })).rejects.toThrow(/nearest.*"Milk"/);
  });

  it('replays against its own mock', async () => {
    const file = await recordDemo(recorded);
    expect(await wirelens(['replay', file, '--', process.execPath, CLI, 'mock', file])).toMatchObject({ code: 0 });
  });
});

it('any fixture replays against its own mock', async () => {
  const json = fc.oneof(
    fc.json({ maxDepth: 2 }),
    fc.constantFrom('9007199254740993', '1.10', '1e400', '{"a":1,"a":2}'),
  );
  const outcome = fc.oneof(
    json.map((value) => `"result":{"content":[],"structuredContent":{"value":${value}}}`),
    json.map((value) => `"error":{"code":-32000,"message":"No","data":${value}}`),
  );
  const call = fc.tuple(fc.constantFrom('a', 'b', 'é "x"'), fc.oneof(fc.constant('0'), json), outcome);
  const revision = fc.constantFrom(...ERAS, '2025-03-26', undefined);
  await fc.assert(
    fc.asyncProperty(
      fc.array(call, { minLength: 20, maxLength: 40 }),
      revision,
      fc.boolean(),
      async (calls, era, overHttp) => {
        const exchanges = calls.map(([name, value, answer], id) => {
          const body = `{"id":${id},"method":"tools/call","params":{"name":${JSON.stringify(name)},"arguments":{"value":${value}}}}`;
          return `{"request":{"body":${body}},"response":{"body":{"id":${id},${answer}}}}`;
        });
        const list = `[${exchanges.join()}]`;
        const file = saved(era ? `{"wirelens":1,"revision":"${era}","exchanges":${list}}` : list);
        const target = overHttp
          ? [await serveProgram(CLI, 'mock', file, '--http', '0')]
          : ['--', process.execPath, CLI, 'mock', file];
        const { code, stdout, stderr } = await wirelens(['replay', file, ...target]);
        expect(code, stdout + stderr).toBe(0);
      },
    ),
    { seed: 5, numRuns: 10, endOnFailure: true },
  );
});

it('refuses a foreign Host or Origin, and gives a recorded HTTP failure back', async () => {
  const file = saved(
    '{"request":{"body":{"method":"ping"}},"response":{"status":502,"contentType":"text/html","body":"<p>Down"}}',
  );
  const url = await serveProgram(CLI, 'mock', file, '--http', '0');
  const status = (headers) =>
    new Promise((resolve) =>
      request(url, { method: 'POST', headers }, (response) => resolve(response.resume().statusCode)).end(
        '{"id":1,"method":"ping"}',
      ),
    );
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  expect(await Promise.all([{ host: 'example.com' }, { origin: 'https://example.com' }, {}].map(status))).toEqual([
    403, 403, 502,
  ]);
});

it('says where a fixture is broken', async () => {
  expect(await wirelens(['mock', saved('\uFEFF[\r\n  {,}]')])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('line 2, column 4'),
  });
});

it('a fixture that would use up the memory is refused', async () => {
  const file = join(scratch(), 'large.json');
  const exchange = {
    request: { body: { method: 'notifications/a', params: { text: 'é😀'.repeat(20) + 'a'.repeat(4000) } } },
  };
  writeFileSync(file, JSON.stringify(Array(20_000).fill(exchange)));
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=100 --max-semi-space-size=2' };
  expect(await wirelens(['mock', file], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/does not fit in the \d+ MB .* Split it/),
  });
});
