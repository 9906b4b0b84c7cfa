import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { newServer } from '#shared/servers/target';
import { apiOf } from '../../../e2e/support/api';
import { CLI, openEngine, scratch, serveProgram, unruly, wirelens } from '../../../e2e/support/engine';
import { expectClean, methodsIn, saved } from '../../../e2e/support/replay';
import { oncePerFrame } from './frame-throttle';

const ALL = { query: '' };
const echo = (serverId) => ({ callId: 'echo', serverId, method: 'tools/call', params: '{"name":"echo"}' });
const states = (service) => service.servers().map(({ status }) => status.state);

describe('several sessions', () => {
  async function twoWindows() {
    const engine = openEngine();
    const first = await engine.connect(unruly());
    const other = apiOf(engine.service);
    await other.newSession();
    const second = newServer(unruly());
    await other.connect(second);
    return { ...engine, other, first, second };
  }

  test('are open at once, each with its own servers and log', async () => {
    const { service, api, other, first, second } = await twoWindows();
    await Promise.all([api.call(echo(first.id)), other.call(echo(second.id)), other.call(echo(second.id))]);
    expect([
      api.runs(first.id, 'tools/call', 'echo').length,
      other.runs(second.id, 'tools/call', 'echo').length,
    ]).toEqual([1, 2]);
    await expect(other.call(echo(first.id))).rejects.toThrow('no longer in the list');
    expect(states(service)).toEqual(['connected', 'connected']);
  });

  test('one that is open already is shared, and the one that its last window left is closed', async () => {
    const { service, session, other, first } = await twoWindows();
    const left = service.latest.server([...service.latest.servers.keys()][0]);
    await other.openFile(session.log.recording.file.path, false);
    expect([[...service.sessions], left.status.state]).toEqual([[session], 'disconnected']);
    expect((await other.call(echo(first.id))).outcome.type).toBe('result');
  });

  test('a file that is opened again is read anew for every window that shows it', async () => {
    const { service, api, other } = await twoWindows();
    const path = join(scratch(), 'saved.wirelens');
    await api.saveSessionAs(path);
    await api.openFile(path, false);
    const earlier = service.latest;
    await other.openFile(path, false);
    expect([service.sessions.size, service.sessions.has(earlier)]).toEqual([1, false]);
    expect(new Set(Array.from(service.viewers, ({ session }) => session)).size).toBe(1);
  });

  test("deleting another window's session gives that window a new one", async () => {
    const { service, api, other, session } = await twoWindows();
    await other.deleteSession(session.store.id);
    expect([api.rows(0, 1), states(service), other.sessions().length]).toEqual([[], ['connected'], 1]);
  });
});

describe('after a check, a repeat and a replay', () => {
  async function worked() {
    const engine = openEngine();
    const { api } = engine;
    const server = await engine.connect(unruly());
    const repeated = await api.repeat(echo(server.id), { count: 2, concurrency: 1 });
    const fixture = await api.exportText('fixture', ALL);
    const vitest = await api.exportText('vitest', ALL);
    const path = join(scratch(), 'fixture.json');
    writeFileSync(path, fixture);
    const report = await api.runCheck(server.id);
    await api.openFixture(path);
    await api.replay(server.id);
    return { ...engine, server, repeated, report, fixture, vitest };
  }

  test('a window that comes later finds their reports, and no probe among the runs', async () => {
    const { service, server, repeated, report } = await worked();
    const reloaded = apiOf(service);
    expect(report.results.length).toBeGreaterThan(0);
    expect(reloaded.checkReport(server.id)).toEqual({ ...report, state: 'done' });
    expect(reloaded.repeatResult('echo')).toEqual(repeated);
    expect(reloaded.replayState(server.id)).toMatchObject({ running: false, total: 5, counts: { waiting: 0 } });
    expect(reloaded.runs(server.id, 'tools/call', 'echo')).toHaveLength(2);
    await reloaded.call(echo(server.id));
    expect(reloaded.repeatResult('echo')).toBeUndefined();
  });

  test("the default export holds the person's requests alone, in the window and on the command line", async () => {
    const { api, rows, session, fixture, vitest } = await worked();
    expect([await api.exportText('fixture', ALL), await api.exportText('vitest', ALL)]).toEqual([fixture, vitest]);
    const exported = await wirelens(['export', session.log.recording.file.path, '--format', 'fixture']);
    expect([exported.stdout, exported.stderr]).toEqual([fixture, expect.stringMatching(/Left out \d+ rows of checks/)]);
    expect(rows('origin:check is:request').length).toBeGreaterThan(5);
    expect(methodsIn(await api.exportText('fixture', { query: 'origin:replay method:call' }))).toEqual([
      'tools/call',
      'tools/call',
    ]);
  });
});

test('a replay that resumed the session stays in its export, since later calls saw what it did', async () => {
  const url = await serveProgram(CLI, 'demo', '--http', '0', '--stateful');
  const file = join(scratch(), 'session.wirelens');
  const add = (option) => wirelens(['call', 'add_task', '{"title":"a"}', url, option, file]);
  const exported = async (...more) => (await wirelens(['export', file, '--format', 'fixture', ...more])).stdout;
  await add('--record');
  await wirelens(['replay', saved(await exported('--filter', 'method:call')), url, '--resume', file]);
  await add('--resume');
  const fixture = await exported();
  expect(methodsIn(fixture).filter((method) => method === 'tools/call')).toHaveLength(3);
  await expectClean(saved(fixture), url);
});

test('a costly update is followed by a rest in proportion, and a cheap one by a frame', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const runs = [];
  const costs = [20, 0, 0];
  const trigger = oncePerFrame(() => {
    runs.push(performance.now());
    vi.advanceTimersByTime(costs[runs.length - 1]);
  });
  for (const _ of costs) {
    trigger();
    vi.runAllTimers();
  }
  expect([runs[1] - runs[0], runs[2] - runs[1]]).toEqual([100, 16]);
});

test('"wirelens log" masks a value that a later call showed to be secret', async () => {
  const { connect, session, service } = openEngine();
  const server = await connect(unruly());
  const late = 'Zq8-unremarkable-41';
  await server.call('echo', JSON.stringify({ text: late }));
  await server.call('echo', JSON.stringify({ password: late }));
  await service.close();
  for (const more of [[], ['--json']]) {
    const { stdout } = await wirelens(['log', session.log.recording.file.path, ...more]);
    expect([stdout.includes('"text":"{{secret:password}}"'), stdout.includes(late)]).toEqual([true, false]);
  }
  expect((await wirelens(['log', session.log.recording.file.path, '--unmask', `=${late}`])).stdout).toContain(late);
});
