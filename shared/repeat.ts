import type { RepeatPlan, RepeatReport } from './api/stats';
import { formatCount, formatDuration, plural } from './format';
import { limits } from './limits';

const MOST: RepeatPlan = { count: limits.repeatCount, concurrency: limits.repeatConcurrency };

export const planProblem = (part: keyof RepeatPlan, value: number): string | undefined =>
  Number.isInteger(value) && value >= 1 && value <= MOST[part]
    ? undefined
    : `Give a whole number from 1 to ${formatCount(MOST[part])}.`;

export const formatRate = (perSecond: number): string =>
  perSecond < 100 ? String(Number(perSecond.toPrecision(3))) : formatCount(Math.round(perSecond));

export const describeRun = ({ succeeded, failed, concurrency, elapsedMs }: RepeatReport): string =>
  `${plural(succeeded + failed, 'call')} in ${formatDuration(elapsedMs)}, ${concurrency} at a time`;

export function describeStop({ stopped, succeeded, failed, count }: RepeatReport): string | undefined {
  const cause = stopped === 'cancelled' ? 'The run was cancelled' : 'The connection closed';
  return stopped && `${cause} after ${formatCount(succeeded + failed)} of ${plural(count, 'call')}.`;
}
