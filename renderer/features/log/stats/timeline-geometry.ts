import type { Timeline } from '#shared/api/stats';
import type { TimeRange } from '#shared/stats/time-range';

const LOWEST_BAR = 0.2;
const HIGHEST_BAR = 0.78;

/** Heights follow the square root, so that one call still shows beside a flood. */
export const barsPath = (counts: number[], tallest: number): string =>
  counts
    .map((count, bucket) =>
      count ? `M${bucket} 1v-${Math.max(HIGHEST_BAR * Math.sqrt(count / tallest), LOWEST_BAR).toFixed(2)}h.85V1z` : '',
    )
    .join('');

/** Where a moment lies on the axis, in buckets. */
export function placeOf({ edges }: Timeline, at: number): number {
  const next = edges.findIndex((edge) => edge > at);
  const [from, to] = [edges[next - 1], edges[next]];
  if (from === undefined || to === undefined) return next === 0 ? 0 : edges.length - 1;
  return next - 1 + (at - from) / (to - from);
}

/** What two buckets and those between them hold. */
export function spanOf(timeline: Timeline, a: number, b: number): { range: TimeRange; count: number; errors: number } {
  const [start, end] = [Math.min(a, b), Math.max(a, b) + 1];
  const sum = (counts: number[]) => counts.slice(start, end).reduce((total, count) => total + count, 0);
  const range = { from: timeline.edges[start] ?? 0, to: timeline.edges[end] ?? 0 };
  return { range, count: sum(timeline.counts), errors: sum(timeline.errors) };
}

export function busyBucketFrom({ counts }: Timeline, start: number, step: 1 | -1): number | undefined {
  let bucket = start;
  while (counts[bucket] === 0) bucket += step;
  return counts[bucket] === undefined ? undefined : bucket;
}
