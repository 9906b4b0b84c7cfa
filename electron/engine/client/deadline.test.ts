import { expect, it, onTestFinished, vi } from 'vitest';
import { conversation } from '../../../e2e/support/conversation';
import { Deadline } from './deadline';

const HOUR = 3_600_000;

function start(timeoutMs) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const expired = vi.fn();
  return { expired, deadline: new Deadline({ timeoutMs, maxTimeoutMs: timeoutMs }, expired) };
}

it('does not count the time that the machine slept', () => {
  const { expired } = start(5000);
  vi.advanceTimersByTime(2000);
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + HOUR);
  vi.advanceTimersByTime(3500);
  expect(expired).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1000);
  expect(expired).toHaveBeenCalledOnce();
});

it('lets waiting input be read before it expires', () => {
  const { expired, deadline } = start(100);
  setTimeout(() => deadline.clear(), 100);
  vi.runAllTimers();
  expect(expired).not.toHaveBeenCalled();
});

it('stamps records with the time of day after a sleep, and never goes back', () => {
  const { recorder, log } = conversation('2025-11-25');
  const woke = Date.now() + HOUR;
  const clock = vi.spyOn(Date, 'now').mockReturnValue(woke);
  recorder.note('awake');
  clock.mockRestore();
  recorder.note('set back');
  for (const row of [1, 2]) expect(log.index.rows.time.get(row)).toBeGreaterThan(woke - 1);
});
