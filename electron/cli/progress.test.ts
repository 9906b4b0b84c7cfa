import { expect, onTestFinished, test, vi } from 'vitest';
import { ERASE_LINE } from './output';
import { showing } from './progress';

async function drawnFor(isTTY, msPerStep) {
  vi.useFakeTimers();
  const write = vi.fn();
  vi.spyOn(process, 'stderr', 'get').mockReturnValue({ isTTY, write });
  onTestFinished(() => void vi.useRealTimers().restoreAllMocks());
  let progress;
  async function work() {
    for (const share of [0.25, 0.5]) {
      progress = { progress: share, total: 1, message: 'Reading' };
      await vi.advanceTimersByTimeAsync(msPerStep);
    }
    return 'done';
  }
  expect(await showing({ progress: () => progress }, Promise.resolve().then(work))).toBe('done');
  return write.mock.calls.flat();
}

test('long work draws a line on a terminal, and erases it', async () => {
  expect(await drawnFor(true, 300)).toEqual([`${ERASE_LINE}Reading: 50%`, `${ERASE_LINE}Reading: 50%`, ERASE_LINE]);
});

test.each([
  ['quick work', true, 10],
  ['a script', false, 300],
])('%s gets no line', async (_what, isTTY, msPerStep) => expect(await drawnFor(isTTY, msPerStep)).toEqual([]));
