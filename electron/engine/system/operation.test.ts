import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openEngine, scratch, unruly } from '../../../e2e/support/engine';
import { Operations } from './operation';

function* endless() {
  for (;;) yield 0.5;
}

test('endless work leaves the engine its turns, tells how far it is, and stops when cancelled', async () => {
  const operations = new Operations(() => {});
  const running = operations.run({ kind: 'mock' }, (operation) => operation.pace('Preparing', endless()));
  const state = { id: 'mock', kind: 'mock', progress: { progress: 0.5, total: 1, message: 'Preparing' } };
  await expect.poll(() => operations.states()).toEqual([state]);
  await operations.cancel('export');
  expect(operations.states()).toEqual([state]);
  await operations.cancel('mock');
  await expect(running).rejects.toThrow('cancelled');
  expect(operations.states()).toEqual([]);
});

test('work that replaces other work begins only when that has ended', async () => {
  const operations = new Operations(() => {});
  const order = [];
  const first = operations.run({ kind: 'report' }, (operation) =>
    operation.pace('', endless()).catch(() => order.push('first ended')),
  );
  await Promise.all([first, operations.replace({ kind: 'report' }, async () => order.push('second began'))]);
  expect(order).toEqual(['first ended', 'second began']);
});

test('cancelled work changes nothing', async () => {
  const { api, connect, session } = openEngine();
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
    expect(session.state().operations).toEqual([{ id: kind, kind }]);
    api.cancel(kind);
    await expect(running).rejects.toThrow('cancelled');
  }
  expect([api.replayState().total, api.runningMocks(), readdirSync(folder)]).toEqual([1, [], []]);
});
