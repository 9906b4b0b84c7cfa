import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asArguments, CLI, logOf, node, scratch, serveProgram, until, wirelens } from '../../../../e2e/support/engine';
import { ASKING, connectTo, EVERY_WAY, LEGACY, MODERN, scripted, targetOver } from '../../../../e2e/support/protocol';

async function settled({ session }) {
  await session.log.findings.settled();
  return [...session.log.findings];
}

async function useDemo(target, protocol) {
  const engine = await connectTo(target, { protocol, logLevel: 'debug' });
  const { server, api } = engine;
  await api.setSubscribed(server.id, 'tasks://task/T-2', true);
  await server.call('add_task', '{"title":"Tag the release"}');
  await server.call('complete_task', '{"task_id":"T-2"}');
  await server.call('complete_task', '{"task_id":"T-99"}');
  await server.call('list_tasks');
  await server.request('resources/read', { uri: 'tasks://task/T-2' });
  await server.request('resources/read', { uri: 'tasks://missing' });
  await api.disconnect(server.id);
  return settled(engine);
}

test.each([
  ...EVERY_WAY,
  { protocol: '2025-06-18', transport: 'http' },
  { protocol: '2024-11-05', transport: 'stdio' },
])('the demo breaks no rule in $protocol over $transport', async ({ protocol, transport }) => {
  expect(await useDemo(await targetOver(transport, [CLI, 'demo'], ['--http', '0']), protocol)).toEqual([]);
});

test('the demo breaks no rule in memory, or with sessions', async () => {
  for (const protocol of [MODERN, LEGACY]) {
    const file = join(scratch(), 'demo.wirelens');
    const { code } = await wirelens(['call', 'list_tasks', '{}', 'demo', '--protocol', protocol, '--record', file]);
    expect([code, ...(await logOf(file, 'is:finding'))]).toEqual([0]);
  }
  expect(
    await useDemo({ kind: 'url', url: await serveProgram(CLI, 'demo', '--http', '0', '--stateful') }, 'auto'),
  ).toEqual([]);
});

test.each(EVERY_WAY)('an SDK server breaks no MUST in $protocol over $transport', async ({ protocol, transport }) => {
  const engine = await connectTo(await targetOver(transport, [ASKING]), { protocol });
  await engine.server.call('grow');
  await engine.api.disconnect(engine.server.id);
  expect((await settled(engine)).filter(({ level }) => level === 'must')).toEqual([]);
});

test('a server that outlives its stdin is found out when it is disconnected', async () => {
  const [script, ...args] = scripted(MODERN, {}).args;
  const engine = await connectTo(node('--import', 'data:text/javascript,setInterval(()=>{},1000)', script, ...args));
  await engine.api.disconnect(engine.server.id);
  expect((await settled(engine)).map(({ rule }) => rule)).toContain('stdin-close-ignored');
});

const badTool = scripted(LEGACY, { 'tools/list': ['{"tools":[{"name":"a b","inputSchema":{"type":"object"}}]}'] });

test('a rule is filtered by, and muted for one server alone', async () => {
  const { api, rows, server, connect } = await connectTo(badTool);
  const other = await connect(badTool);
  await until(() => rows('rule:tool-name-format').length === 2);
  api.muteRule(server.id, 'tool-name-format', true);
  expect(api.rows(0, Infinity)).toMatchObject([{ serverId: other.id, rules: ['tool-name-format'], level: 'should' }]);
  expect(api.findingGroups().at(-1)).toMatchObject({ rule: 'tool-name-format', serverId: server.id, muted: true });
  api.muteRule(server.id, 'tool-name-format', false);
  expect(api.rows(0, Infinity)).toHaveLength(2);
});

test('the rows of `wirelens log --json` carry their rule ids', async () => {
  const file = join(scratch(), 'list.wirelens');
  await wirelens(['list', 'tools', '--record', file, ...asArguments(badTool)]);
  expect(await logOf(file, 'is:finding method:tools/list')).toMatchObject([{ rules: ['tool-name-format'] }]);
});
