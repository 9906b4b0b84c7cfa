import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, node, scratch, until, wirelens } from '../../../e2e/support/engine';
import { EVERYTHING } from '../../../e2e/support/processes';
import { ASKING, connectTo, EVERY_WAY, LEGACY, MODERN, scripted, targetOver } from '../../../e2e/support/protocol';

describe.each(EVERY_WAY)('$protocol over $transport', ({ protocol, transport }) => {
  const startDemo = async () => connectTo(await targetOver(transport, [CLI, 'demo'], ['--http', '0']), { protocol });
  const listening = (rows) =>
    until(() =>
      protocol === MODERN
        ? rows('method:notifications/subscriptions/acknowledged').length > 0
        : transport === 'stdio' || rows().some((row) => row.method === 'GET' && row.httpStatus === 200),
    );

  test('lists refresh themselves', async () => {
    const { server, api, rows } = await connectTo(await targetOver(transport, [ASKING]), { protocol });
    await listening(rows);
    await server.call('grow');
    for (const kind of ['tools', 'prompts', 'resources'])
      await expect
        .poll(() =>
          api
            .entries(server.id, kind)
            .map(({ key }) => key)
            .join(),
        )
        .toContain('grown_0');
  });

  test('a subscription counts the updates of its resource, until it is ended', async () => {
    const { server, api, rows } = await startDemo();
    await api.setSubscribed(server.id, 'tasks://task/T-2', true);
    await listening(rows);
    await server.call('add_task', '{"title":"Unrelated"}');
    await server.call('complete_task', '{"task_id":"T-2"}');
    await expect.poll(() => server.state().subscriptions).toEqual([{ uri: 'tasks://task/T-2', updates: 1 }]);
    await api.setSubscribed(server.id, 'tasks://task/T-2', false);
    expect(server.state().subscriptions).toEqual([]);
    const ending = protocol === MODERN ? 'subscriptions/listen' : 'resources/unsubscribe';
    expect(rows(`method:${ending}`)).toMatchObject([{ state: protocol === MODERN ? 'cancelled' : 'ok' }]);
  });

  test('the log level, completion and the overview', async () => {
    const { server, api, rows } = await startDemo();
    const review = async (level) => {
      await api.setLogLevel(server.id, level);
      return (await server.call('review_tasks', '{"seconds":0}')).rowId;
    };
    const [quiet, verbose] = [await review('error'), await review('info')];
    expect([quiet, verbose].map((row) => api.callLogs(row).length)).toEqual([0, 3]);

    const ref = { type: 'ref/prompt', name: 'plan_day' };
    const typed = JSON.stringify({ ref, argument: { name: 'priority', value: 'h' } });
    expect(await api.complete(server.id, typed)).toEqual(['high']);

    const overview = api.overview(server.id);
    expect(JSON.parse(overview.serverInfo).name).toBe('wirelens-demo');
    expect(overview.supportedRevisions).toContain(protocol);
    const { tools } = JSON.parse(api.callAnswer(rows('method:tools/list')[0].id).text);
    expect(overview.toolBytes).toBe(Buffer.byteLength(tools.map((tool) => JSON.stringify(tool)).join('')));
  });
});

test('an image and a text are saved as their bytes', async () => {
  const { server, api } = await connectTo(node(EVERYTHING));
  const { answer, outcome } = await server.call('get-tiny-image');
  const file = join(scratch(), 'block');
  const [text, image] = outcome.blocks;
  await api.saveBlock(answer.id, image.path, file);
  expect(readFileSync(file).toString('latin1', 0, 4)).toBe('\x89PNG');
  expect(readFileSync(file)).toHaveLength(image.bytes);
  await api.saveBlock(answer.id, text.path, file);
  expect(readFileSync(file, 'utf8')).toBe(text.text);
  await expect(api.saveBlock(answer.id, ['result', 'content', 9], file)).rejects.toThrow('no such content');
});

describe('batches in 2025-03-26', () => {
  const ping = (id) => ({ jsonrpc: '2.0', id, method: 'ping' });

  test('each response to a batch is shown', async () => {
    const { server, api } = await connectTo(scripted('2025-03-26', { ping: ['{"n":1.10}', '{}'] }));
    const { outcome } = await api.sendRaw('call', server.id, { body: JSON.stringify([ping('a'), ping('b')]) });
    expect(outcome.blocks.map(({ text }) => text)).toEqual([
      '{"jsonrpc":"2.0","id":"a","result":{"n":1.10}}',
      '{"jsonrpc":"2.0","id":"b","result":{}}',
    ]);
  });

  test('responses that come one by one are all shown, and all printed', async () => {
    const target = await targetOver('http', [CLI, 'demo'], ['--http', '0']);
    const { server, api } = await connectTo(target, { protocol: '2025-03-26' });
    const body = JSON.stringify([{ ...ping('a'), method: 'unknown' }, ping('b')]);
    const { rowId, outcome } = await api.sendRaw('call', server.id, api.compose(server.id, body));
    const sent = await wirelens(['send', body, target.url, '--protocol', '2025-03-26']);
    expect([outcome.blocks.length, sent.code]).toEqual([2, 1]);
    for (const text of [api.detail(rowId).response.text, sent.stdout])
      expect(new Set(JSON.parse(text).map(({ id }) => id))).toEqual(new Set(['a', 'b']));
  });

  test('a batch that is answered in part times out', async () => {
    const { server, api } = await connectTo(scripted('2025-03-26', { ping: ['{}', null] }), { timeoutMs: 1000 });
    const { answer } = await api.sendRaw('call', server.id, { body: JSON.stringify([ping('a'), ping('b')]) });
    expect(answer.state).toBe('timeout');
  });

  test("each request of a server's batch is answered", async () => {
    const step = { before: [[ping('a'), ping('b')]], result: '{}' };
    const { server, session } = await connectTo(scripted('2025-03-26', { 'tools/call': [step] }));
    await server.call('t');
    const recorded = () => readFileSync(session.log.recording.file.path, 'utf8');
    for (const id of ['a', 'b']) await expect.poll(recorded).toContain(`"id":"${id}","result":{}`);
  });
});

describe('schemas', () => {
  const schema = { type: 'object', properties: { word: { type: 'string', pattern: '^(a+)+$' } } };
  const endless = { word: `${'a'.repeat(60)}!` };
  const serving = (name, structuredContent) =>
    scripted(LEGACY, {
      'tools/list': [JSON.stringify({ tools: [{ name, inputSchema: { type: 'object' }, outputSchema: schema }] })],
      'tools/call': [JSON.stringify({ content: [], structuredContent })],
    });

  test('a pattern that backtracks without end is given up, and the next check works', async () => {
    const { server, api } = await connectTo(serving('t', endless));
    const gaveUp = { state: 'unchecked', reason: expect.stringContaining('too long') };
    expect((await server.call('t')).outcome.validation).toEqual(gaveUp);
    expect(await api.validate(JSON.stringify(schema), JSON.stringify(endless))).toEqual(gaveUp);
    expect(await api.validate(JSON.stringify(schema), '{"word":"aa"}')).toEqual({ state: 'valid' });
  });

  test.each(['n'.repeat(2000), 'tool-s3cr3t-9f2c'])(
    'a long or masked tool name gets its validation (%#)',
    async (name) => {
      const env = [{ name: 'API_KEY', value: 's3cr3t-9f2c' }];
      const { server, api } = await connectTo({ ...serving(name, { word: 1 }), env });
      const [{ key }] = api.entries(server.id, 'tools');
      expect(key).not.toContain('s3cr3t');
      expect((await server.call(key)).outcome.validation.state).toBe('invalid');
    },
  );
});

test('reports a refused subscription in 2026-07-28, and does not keep it', async () => {
  const { api, server } = await connectTo(scripted(MODERN, {}));
  await expect(api.setSubscribed(server.id, 'notes://1', true)).rejects.toThrow('refused subscriptions/listen');
  expect(server.state().subscriptions).toEqual([]);
});
