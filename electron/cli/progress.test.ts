import { expect, onTestFinished, test, vi } from 'vitest';
import { ERASE_LINE } from './output';
import { finishShowing } from './progress';

async function drawnFor(isTTY, msPerStep) {
  let now = 0;
  const write = vi.fn();
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  vi.spyOn(process, 'stderr', 'get').mockReturnValue({ isTTY, write });
  onTestFinished(() => vi.restoreAllMocks());
  function* steps() {
    for (const share of [0.25, 0.5, 0.75]) {
      now += msPerStep;
      yield share;
    }
    return 'done';
  }
  expect(await finishShowing('Reading', steps())).toBe('done');
  return write.mock.calls.flat();
}

test('long work draws a line on a terminal, and erases it', async () => {
  expect(await drawnFor(true, 300)).toEqual([`${ERASE_LINE}Reading: 50%`, `${ERASE_LINE}Reading: 75%`, ERASE_LINE]);
});

test.each([
  ['quick work', true, 10],
  ['a script', false, 300],
])('%s gets no line', async (_what, isTTY, msPerStep) => expect(await drawnFor(isTTY, msPerStep)).toEqual([]));
