import { describe, expect, test } from 'vitest';
import { asArguments, node, until, wirelens } from '../../../e2e/support/engine';
import { EVERYTHING } from '../../../e2e/support/processes';
import { ASKING, connectTo, LEGACY, MODERN, scripted, targetOver, TRANSPORTS } from '../../../e2e/support/protocol';

const NAME = { action: 'accept', content: { name: 'Ada' } };
const CANCELLED = { type: 'no-answer', failure: { message: 'The task ended as cancelled.' } };
const GONE = { error: { code: -32602, message: 'The task has expired.' } };
const RESULT = '{"content":[],"structuredContent":{"n":9007199254740993}}';

describe.each(TRANSPORTS)('the 2026 extension over %s', (transport) => {
  const start = async (options) => connectTo(await targetOver(transport, [ASKING]), options);

  test('a result, a tool error and a failure each read back from the recording', async () => {
    const { server, api } = await start();
    for (const [work, outcome] of Object.entries({
      result: { type: 'result', isError: false, structuredPath: ['result', 'result', 'structuredContent'] },
      'tool-error': { type: 'result', isError: true, blocks: [{ text: 'No luck.' }] },
      failure: { type: 'protocol-error', code: -32603, message: 'The disk is full.' },
    })) {
      const result = await server.call('task', JSON.stringify({ work }));
      expect(result).toMatchObject({ outcome, answer: { method: 'tasks/get', parent: result.rowId } });
      expect(await api.result(result.rowId)).toEqual(result);
    }
  });

  test('its questions are answered with tasks/update', async () => {
    const { server, reply, nextQuestion, running, answerOf, methodsUnder } = await start();
    const called = server.call('task', '{"work":"input"}');
    await nextQuestion();
    expect(running().task.status).toBe('input_required');
    await reply(NAME);
    expect(answerOf(await called).structuredContent).toEqual({ form: NAME, roots: { roots: [] } });
    expect(methodsUnder(await called)).toEqual(['tasks/get', 'tasks/update', 'tasks/get']);
  });

  test('it is cancelled with tasks/cancel, while it works or asks', async () => {
    const { server, api, rows, running, questions } = await start();
    for (const [work, ready] of Object.entries({
      endless: () => running()?.task?.message === 'Still at it.',
      input: () => questions().length > 0,
    })) {
      const called = server.call('task', JSON.stringify({ work }), 'call');
      await until(ready);
      api.cancel('call');
      expect(await called).toMatchObject({ outcome: CANCELLED, answer: { method: 'tasks/cancel', state: 'ok' } });
    }
    expect([questions(), rows('method:notifications/cancelled')]).toEqual([[], []]);
  });

  test('a disconnect ends the call', async () => {
    const { server, api, running } = await start();
    const called = server.call('task', '{"work":"endless"}');
    await until(() => running()?.task);
    await api.disconnect(server.id);
    expect((await called).outcome.failure.message).toContain('closed');
  });

  test('the server refuses a client that does not declare it', async () => {
    const { server } = await start({ capabilities: [] });
    expect((await server.call('task', '{"work":"result"}')).outcome).toMatchObject({ code: -32021 });
  });
});

test('a refused tasks/update is the answer', async () => {
  const task = '"taskId":"t","status":"input_required"';
  const { server } = await connectTo(
    scripted(MODERN, {
      'tools/call': [`{"resultType":"task",${task}}`],
      'tasks/get': [`{${task},"inputRequests":{"a":{"method":"roots/list"}}}`],
      'tasks/update': [GONE],
    }),
  );
  expect((await server.call('t')).outcome).toMatchObject(GONE.error);
});

describe('the 2025-11-25 form', () => {
  const task = (status) => JSON.stringify({ taskId: 't', status, pollInterval: 50 });
  const start = (replies, options) =>
    connectTo(scripted(LEGACY, { 'tools/call': [`{"task":${task('working')}}`], ...replies }), options);

  test('server-everything asks its question in the task, and the answer names the task', async () => {
    const { server, api, rows, reply, answerOf, methodsUnder } = await connectTo(node(EVERYTHING));
    const params = { name: 'simulate-research-query', arguments: { topic: 'python', ambiguous: true }, task: {} };
    await until(() => api.entries(server.id, 'tools').some(({ key }) => key === params.name));
    const called = server.request('tools/call', params);
    await reply({ action: 'accept', content: { interpretation: 'snake' } });
    const result = await called;
    expect(answerOf(result).content[0].text).toContain('snake');
    expect(methodsUnder(result)).toEqual(expect.arrayContaining(['tasks/get', 'tasks/result', 'elicitation/create']));
    expect(api.detail(rows('method:elicitation/create')[0].id).response.text).toContain('related-task');
    expect(await api.result(result.rowId)).toEqual(result);
  });

  test.each([
    ['fails with an error', { 'tasks/get': [task('failed')], 'tasks/result': [GONE] }, GONE.error],
    ['fails with a result', { 'tasks/get': [task('failed')], 'tasks/result': ['{"isError":true}'] }, { isError: true }],
    ['is cancelled by the server', { 'tasks/get': [task('input_required'), task('cancelled')] }, CANCELLED],
    ['expires', { 'tasks/get': [task('input_required'), GONE] }, GONE.error],
  ])('a task that %s says so, and leaves nothing waiting', async (_name, replies, outcome) => {
    const { server, rows } = await start({ 'tasks/result': [null], ...replies });
    expect((await server.call('t')).outcome).toMatchObject(outcome);
    expect(rows().filter(({ state }) => state === 'pending')).toEqual([]);
  });

  test('a task may outlast the timeout after its question', async () => {
    const polls = [task('input_required'), ...Array(25).fill(task('working')), task('completed')];
    const { server, rows } = await start({ 'tasks/get': polls, 'tasks/result': [null, RESULT] }, { timeoutMs: 1000 });
    expect((await server.call('t')).outcome.type).toBe('result');
    expect(rows().filter(({ state }) => state === 'timeout')).toEqual([]);
  });

  test('progress goes on after the task is created, and a cancel does not wait for a poll', async () => {
    const progress = { jsonrpc: '2.0', method: 'notifications/progress', params: { progressToken: 'p', progress: 2 } };
    const { server, api, running } = await start({
      'tasks/get': [{ before: [progress] }],
      'tasks/cancel': [task('cancelled')],
    });
    const called = server.request('tools/call', { name: 't', task: {}, _meta: { progressToken: 'p' } }, 'call');
    await until(() => running()?.progress?.progress === 2);
    api.cancel('call');
    expect((await called).outcome).toMatchObject(CANCELLED);
  });

  test('asking about a finished task again does not change its result', async () => {
    const { server, api } = await start({ 'tasks/get': [task('completed')], 'tasks/result': [RESULT, GONE] });
    const result = await server.call('t');
    expect((await server.request('tasks/result', { taskId: 't' })).outcome).toMatchObject(GONE.error);
    expect(await api.result(result.rowId)).toEqual(result);
    expect(api.callAnswer(result.rowId).text).toContain('9007199254740993');
  });
});

const needsTask = scripted(LEGACY, {
  initialize: [
    `{"protocolVersion":"${LEGACY}","capabilities":{"tools":{},"tasks":{"requests":{"tools":{"call":{}}}}}}`,
  ],
  'tools/list': ['{"tools":[{"name":"t","inputSchema":{"type":"object"},"execution":{"taskSupport":"required"}}]}'],
  'tools/call': ['{"task":{"taskId":"t","status":"completed"}}'],
  'tasks/result': [RESULT],
});

test.each([
  ['task', '{"work":"result"}', node(ASKING), 0, '"done": true'],
  ['task', '{"work":"failure"}', node(ASKING), 1, 'The disk is full.'],
  ['t', '{}', needsTask, 0, '9007199254740993'],
])('wirelens call %s %s follows the task', async (tool, args, target, code, output) => {
  const ended = await wirelens(['call', tool, args, ...asArguments(target)]);
  expect(ended).toMatchObject({ code, stdout: expect.stringContaining(output) });
});
