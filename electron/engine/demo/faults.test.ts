import { describe, expect, test } from 'vitest';
import { asArguments, CLI, node, openEngine, serveProgram, wirelens } from '../../../e2e/support/engine';

// The tour's test in the window has the same faults in memory.
const target = (fault?) => node(CLI, 'demo', ...(fault ? ['--fault', fault] : []));

describe('on stdio', () => {
  test('a stray print swallows the reply, and is blamed for it', async () => {
    const { connect, rows } = openEngine();
    const { outcome } = await (await connect(target('stray-print'))).call('add_task', '{"title":"Tag v1.2"}');
    expect(outcome.failure.message).toContain('printed other text on the same line');
    expect(rows('rule:stdout-not-protocol')).toMatchObject([
      { preview: expect.stringMatching(/^Adding Tag v1.2\.\.\. \{/) },
    ]);
  });

  test('a crash leaves its stack trace', async () => {
    const { connect, rows } = openEngine();
    const server = await connect(target('crash'));
    expect((await server.call('complete_task', '{"task_id":"T-1"}')).outcome.type).toBe('result');
    expect((await server.call('complete_task', '{"task_id":"T-9"}')).outcome.type).toBe('no-answer');
    expect(rows('TypeError').map(({ kind }) => kind)).toContain('stderr');
  });

  test('a result breaks its output schema', async () => {
    const { outcome } = await (await openEngine().connect(target('broken-schema'))).call('list_tasks');
    expect(outcome.validation.problems.map(({ pointer }) => pointer)).toContain('/tasks/0/priority');
  });

  test('a slow tool is logged as slow', async () => {
    const { connect, rows } = openEngine();
    await (await connect(target('slow-tool'))).call('list_tasks');
    expect(rows('method:tools/call dur:>2s')).toMatchObject([{ state: 'ok' }]);
  });

  test('a changed contract shows against the sound demo, and refuses the old arguments', async () => {
    const { connect, api } = openEngine();
    const server = await connect(target());
    await api.connect({ ...server.config, target: { ...server.config.target, ...target('changed-contract') } });
    expect(api.changes(server.id)).toEqual([{ kind: 'tools', key: 'add_task', change: 'changed' }]);
    expect((await server.call('add_task', '{"title":"Tag v1.2"}')).outcome.isError).toBe(true);
    expect((await server.call('add_task', '{"summary":"Tag v1.2","priority":"low"}')).outcome.isError).toBe(false);
  });
});

test('faults work over HTTP, but for the print', async () => {
  const url = await serveProgram(CLI, 'demo', '--http', '0', '--fault', 'broken-schema');
  const { outcome } = await (await openEngine().connect({ kind: 'url', url })).call('list_tasks');
  expect(outcome.validation.state).toBe('invalid');
  expect(await wirelens(['demo', '--http', '0', '--fault', 'stray-print'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs stdio'),
  });
});

test.each(['2026-07-28', '2025-11-25'])('in %s an invented cursor is refused', async (protocol) => {
  const server = await openEngine().connect(target(), { protocol });
  for (const list of ['tools', 'prompts', 'resources', 'resources/templates'])
    expect((await server.request(`${list}/list`, { cursor: 'invented' })).outcome.code).toBe(-32602);
});

test('without a switch, a check finds no broken MUST or SHOULD', async () => {
  const { code, stdout } = await wirelens(['check', ...asArguments(target())]);
  expect(code).toBe(0);
  expect(stdout).not.toContain('SHOULD');
});
