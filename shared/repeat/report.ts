import type { RepeatReport } from '../api/stats';
import { formatCount, formatDuration, plural } from '../format';

export const formatRate = (perSecond: number): string =>
  perSecond < 100 ? String(Number(perSecond.toPrecision(3))) : formatCount(Math.round(perSecond));

export const describeRun = ({ succeeded, failed, concurrency, elapsedMs }: RepeatReport): string =>
  `${plural(succeeded + failed, 'call')} in ${formatDuration(elapsedMs)}, ${concurrency} at a time`;

export function describeStop({ stopped, succeeded, failed, count }: RepeatReport): string | undefined {
  const cause = stopped === 'cancelled' ? 'The run was cancelled' : 'The connection closed';
  return stopped && `${cause} after ${formatCount(succeeded + failed)} of ${plural(count, 'call')}.`;
}
