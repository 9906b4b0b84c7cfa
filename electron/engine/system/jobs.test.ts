import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openEngine, scratch, unruly, until } from '../../../e2e/support/engine';
import { Jobs } from './jobs';

test('endless work leaves the engine its turns, tells how far it is, and stops when cancelled', async () => {
  const jobs = new Jobs();
  function* endless() {
    for (;;) yield 0.5;
  }
  const running = jobs.run('mock', (job) => job.pace(endless()));
  await until(() => jobs.progressOf('mock') === 0.5);
  expect(jobs.progressOf('export')).toBeUndefined();
  jobs.cancel('export');
  jobs.cancel('mock');
  await expect(running).rejects.toThrow('cancelled');
  expect(jobs.progressOf('mock')).toBeUndefined();
});

test('cancelled work changes nothing', async () => {
  const { api, connect } = openEngine();
  await (await connect(unruly())).call('echo');
  const fixtures = scratch();
  const fixtureOf = (count) => {
    const path = join(fixtures, `${count}.json`);
    writeFileSync(path, JSON.stringify(Array(count).fill({ request: { body: { method: 'notifications/a' } } })));
    return path;
  };
  await api.openFixture(fixtureOf(1));
  const folder = scratch();
  const work = {
    fixture: () => api.openFixture(fixtureOf(2)),
    mock: () => api.startMock({ query: '' }),
    session: () => api.saveSessionAs(join(folder, 'a.wirelens')),
  };
  for (const [kind, begin] of Object.entries(work)) {
    const running = begin();
    expect(api.jobProgress(kind)).toBe(0);
    api.cancelJob(kind);
    await expect(running).rejects.toThrow('cancelled');
  }
  expect([api.replayState().total, api.runningMocks(), readdirSync(folder)]).toEqual([1, [], []]);
});
