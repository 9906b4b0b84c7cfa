import { describe, expect, test } from 'vitest';
import { limits } from '#shared/limits';
import { node, until } from '../../../e2e/support/engine';
import { EVERYTHING } from '../../../e2e/support/processes';
import { ASKING, connectTo, EVERY_WAY, LEGACY, MODERN, scripted, targetOver } from '../../../e2e/support/protocol';

const roots = [{ uri: 'file:///project', name: 'project' }];
const NAME = { action: 'accept', content: { name: 'Ada' } };
const HELLO = { role: 'assistant', model: 'person', content: { type: 'text', text: 'Hello.' } };
const FORM = { method: 'elicitation/create', params: { message: 'Go on?', requestedSchema: { type: 'object' } } };
const DONE = '{"resultType":"complete","content":[]}';
const asks = (inputRequests) => JSON.stringify({ resultType: 'input_required', inputRequests });

describe.each(EVERY_WAY)('$protocol over $transport', ({ protocol, transport }) => {
  const start = async () => connectTo(await targetOver(transport, [ASKING]), { protocol, roots });

  test('a form, a URL, sampling and roots in one round are answered, and grouped with the call', async () => {
    const { server, api, reply, answerOf, methodsUnder } = await start();
    const called = server.call('ask', '{"kinds":["form","url","sampling","roots"]}');
    expect((await reply(NAME)).params.message).toBe('Your name?');
    expect((await reply({ action: 'accept' })).params).toMatchObject({ mode: 'url' });
    expect((await reply(HELLO)).method).toBe('sampling/createMessage');
    const result = await called;
    const answers = { form: NAME, url: { action: 'accept' }, sampling: HELLO, roots: { roots } };
    expect(answerOf(result).structuredContent).toEqual(answers);
    expect(await api.result(result.rowId)).toEqual(result);
    expect(api.runs(server.id, 'tools/call', 'ask')).toMatchObject([{ id: result.rowId, state: 'ok' }]);
    const asked = ['elicitation/create', 'elicitation/create', 'sampling/createMessage', 'roots/list'];
    expect(methodsUnder(result)).toEqual(protocol === MODERN ? ['tools/call'] : expect.arrayContaining(asked));

    await api.setRoots(server.id, []);
    expect(answerOf(await server.call('ask', '{"kinds":["roots"]}')).structuredContent.roots).toEqual({ roots: [] });
  });

  test('cancelling or disconnecting withdraws the question and ends the call', async () => {
    const { server, api, nextQuestion, questions } = await start();
    for (const stop of [async () => api.cancel('call'), () => api.disconnect(server.id)]) {
      const called = server.call('ask', '{"kinds":["form"]}', 'call');
      const { id } = await nextQuestion();
      await stop();
      expect((await called).outcome).toMatchObject({ failure: { message: expect.stringMatching(/cancelled|closed/) } });
      await expect.poll(questions).toEqual([]);
      expect(() => api.answer(id, { result: '{}' })).toThrow('no longer waits');
    }
  });
});

test('requestState is echoed byte for byte, and only in the round that follows it', async () => {
  const state = String.raw`"\u00e9\/ \ud83d é"`;
  const steps = [
    `{"resultType":"input_required","requestState":${state}}`,
    asks({ a: { method: 'roots/list' } }),
    DONE,
  ];
  const { server, sentParams, methodsUnder } = await connectTo(scripted(MODERN, { 'tools/call': steps }));
  const result = await server.request('tools/call', '{"name":"t","arguments":{"n":1.10},"requestState":"own"}');
  const [, second, third] = sentParams('tools/call');
  expect(second).toContain(`"arguments":{"n":1.10},"requestState":${state}`);
  expect(second).not.toContain('inputResponses');
  expect(third).toContain('"inputResponses":{"a":{"roots":[]}}');
  expect(third).not.toContain('requestState');
  expect(methodsUnder(result)).toEqual(['tools/call', 'tools/call']);
  expect(result.outcome.type).toBe('result');
});

test('a server that asks without end is stopped', async () => {
  const { server, rows } = await connectTo(
    scripted(MODERN, { 'prompts/get': [asks({ a: { method: 'roots/list' } })] }),
  );
  const { outcome } = await server.request('prompts/get', { name: 'p' });
  expect(outcome.failure.message).toContain(`${limits.inputRounds} times`);
  expect(rows('method:prompts/get')).toHaveLength(limits.inputRounds + 1);
});

test('the timeout stands still while a person is asked, and runs again afterwards', async () => {
  const question = { jsonrpc: '2.0', id: 'q', ...FORM };
  const target = scripted(LEGACY, { 'tools/call': [{ before: [question] }] });
  const { server, connect, api, nextQuestion, reply, running } = await connectTo(target, { timeoutMs: 1000 });
  const called = server.call('t');
  await nextQuestion();
  // A later request with the same timeout is the clock.
  const clock = await connect(scripted(LEGACY, { ping: [null] }), { timeoutMs: 1000 });
  expect((await clock.request('ping', {})).answer.state).toBe('timeout');
  expect((await api.result(running().rowId)).outcome.type).toBe('pending');
  await reply({ action: 'decline' });
  expect((await called).answer.state).toBe('timeout');
});

test('what was not declared is refused, and nobody is asked', async () => {
  const before = [
    { method: 'elicitation/create', params: { mode: 'url' } },
    { method: 'sampling/createMessage' },
    { method: 'roots/list' },
  ].map((request, id) => ({ jsonrpc: '2.0', id, ...request }));
  const target = scripted(LEGACY, { 'tools/call': [{ before, result: DONE }] });
  const { server, rows, sentParams } = await connectTo(target, { capabilities: ['elicitation-form'] });
  expect(JSON.parse(sentParams('initialize')[0]).capabilities).toEqual({ elicitation: { form: {} } });
  const { rowId } = await server.call('t');
  const codes = () => rows().flatMap((row) => (row.parent === rowId ? [row.errorCode] : []));
  await expect.poll(codes).toEqual([-32602, -32601, -32601]);
});

test('server-everything gets its form, its sample and the roots as they change', async () => {
  const { server, api, rows, reply, answerOf, methodsUnder } = await connectTo(node(EVERYTHING), { roots });
  await until(() => api.entries(server.id, 'tools').some(({ key }) => key === 'get-roots-list'));
  for (const [tool, args, answer, echo] of [
    ['trigger-elicitation-request', '{}', NAME, 'Ada'],
    ['trigger-sampling-request', '{"prompt":"Hi"}', HELLO, 'Hello.'],
  ]) {
    const called = server.call(tool, args);
    const { method } = await reply(answer);
    expect(JSON.stringify(answerOf(await called))).toContain(echo);
    expect(methodsUnder(await called)).toContain(method);
  }
  await until(() => rows('method:roots/list').length > 0);
  await api.setRoots(server.id, [{ uri: 'file:///other' }]);
  await expect
    .poll(async () => JSON.stringify(answerOf(await server.call('get-roots-list'))))
    .toContain('file:///other');
});

describe('a cancelled call', () => {
  const question = (id, request = FORM) => ({ jsonrpc: '2.0', id, ...request });

  test.each(EVERY_WAY)(
    'says so, and leaves no row waiting: $protocol over $transport',
    async ({ protocol, transport }) => {
      const { server, api, rows, nextQuestion } = await connectTo(await targetOver(transport, [ASKING]), { protocol });
      const called = server.call('ask', '{"kinds":["form"]}', 'call');
      await nextQuestion();
      api.cancel('call');
      const { rowId, answer } = await called;
      expect(answer.state).toBe('cancelled');
      expect((await api.result(rowId)).outcome.failure.message).toMatch(/was cancelled/);
      expect(api.runs(server.id, 'tools/call', 'ask')).toMatchObject([{ state: 'cancelled' }]);
      await expect.poll(() => rows('method:elicitation is:pending')).toEqual([]);
    },
  );

  test('in a later round marks that round', async () => {
    const { server, api, rows, reply, nextQuestion } = await connectTo(
      scripted(MODERN, { 'tools/call': [asks({ a: FORM })] }),
    );
    const called = server.call('t', '{}', 'call');
    await reply(NAME);
    await nextQuestion();
    api.cancel('call');
    expect((await called).answer.state).toBe('cancelled');
    expect(rows('method:tools/call').map(({ state }) => state)).toEqual(['input-required', 'cancelled']);
  });

  test('closes the questions that a server leaves open, and tells it', async () => {
    const before = [
      question('form'),
      question('sample', { method: 'sampling/createMessage', params: {} }),
      question('task', { ...FORM, params: { ...FORM.params, task: {} } }),
    ];
    const { server, api, rows, questions } = await connectTo(scripted(LEGACY, { 'tools/call': [{ before }] }));
    const called = server.call('t', '{}', 'call');
    await until(() => questions().length === 3);
    api.cancel('call');
    await called;
    await expect.poll(questions).toEqual([]);
    await expect.poll(() => rows('dir:in is:pending')).toEqual([]);
    const [form, sample] = rows('dir:in is:request').map(({ id }) => JSON.parse(api.detail(id).response.text));
    expect([form.result, sample.error.code]).toEqual([{ action: 'cancel' }, -1]);
  });

  test('leaves a question that another call may have asked', async () => {
    const steps = [null, { before: [question('q')] }, null];
    const target = scripted(LEGACY, { 'tools/call': steps, ping: ['{}'] });
    const { server, api, questions, nextQuestion } = await connectTo(target);
    const calls = { a: server.call('t', '{}', 'a'), b: server.call('t', '{}', 'b') };
    await nextQuestion();
    calls.later = server.call('t', '{}', 'later');
    for (const [id, open] of [
      ['later', 1],
      ['a', 1],
      ['b', 0],
    ]) {
      api.cancel(id);
      await calls[id];
      await server.request('ping', {});
      expect(questions()).toHaveLength(open);
    }
  });
});
