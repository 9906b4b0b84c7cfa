import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Backlog } from './backlog';

test('no check runs while something is being timed', async () => {
  const backlog = new Backlog();
  const order = [];
  backlog.add(async (pause) => {
    await pause();
    order.push('checked');
  });
  async function timed() {
    for (let turn = 0; turn < 20; turn++) await setImmediate();
    order.push('timed');
  }
  await Promise.all([backlog.quietDuring(timed()), backlog.finish()]);
  expect(order).toEqual(['timed', 'checked']);
});
