import { formatDuration } from '../format';

/** In milliseconds. A percentile is the nearest rank: the smallest sample that at least that share do not exceed. */
export interface Latency {
  samples: number;
  min: number;
  p50: number;
  p95: number;
  p99: number;
  max: number;
  /** From the bin of `min` to that of `max`. Each counts the samples from `from` to just below `to`. */
  histogram: { from: number; to: number; count: number }[];
}

export const LATENCY_FIGURES = ['min', 'p50', 'p95', 'p99', 'max'] as const;

const STEPS = [1, 1.5, 2, 3, 5, 7];
/** Round numbers on a near-logarithmic scale, from 10 µs to past a year. */
const EDGES = [0];
for (let power = -2; power <= 10; power++) EDGES.push(...STEPS.map((step) => Number(`${step}e${power}`)));

const edgeAt = (bin: number) => EDGES[bin] as number;

function binOf(ms: number): number {
  let low = 0;
  for (let high = EDGES.length - 2; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (edgeAt(middle) <= ms) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Quickselect: puts at `rank` what a sort would, with nothing larger before it and nothing smaller after it. */
function select(values: Float64Array, rank: number, from: number): number {
  for (let low = from, high = values.length - 1; low < high;) {
    const pivot = values[low + Math.floor(Math.random() * (high - low + 1))] as number;
    let left = low;
    let right = high;
    while (left <= right) {
      while ((values[left] as number) < pivot) left++;
      while ((values[right] as number) > pivot) right--;
      if (left > right) break;
      const moved = values[left] as number;
      values[left++] = values[right] as number;
      values[right--] = moved;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
  return values[rank] as number;
}

/** Takes time in proportion to the number of `durations`, which it reorders. */
export function latencyOf(durations: Float64Array): Latency | undefined {
  const samples = durations.length;
  if (samples === 0) return undefined;
  const counts = new Int32Array(EDGES.length);
  let min = Infinity;
  let max = 0;
  for (let index = 0; index < samples; index++) {
    const ms = durations[index] as number;
    (counts[binOf(ms)] as number)++;
    if (ms < min) min = ms;
    if (ms > max) max = ms;
  }
  const first = binOf(min);
  const histogram = Array.from(counts.subarray(first, binOf(max) + 1), (count, offset) => ({
    from: edgeAt(first + offset),
    to: edgeAt(first + offset + 1),
    count,
  }));
  const rank = (percent: number) => Math.ceil((percent * samples) / 100) - 1;
  const p50 = select(durations, rank(50), 0);
  const p95 = select(durations, rank(95), rank(50));
  const p99 = select(durations, rank(99), rank(95));
  return { samples, min, p50, p95, p99, max, histogram };
}

/** A local server answers in a fraction of a millisecond, where one decimal would hide the differences. */
export const formatLatency = (ms: number): string => (ms < 0.995 ? `${ms.toFixed(2)} ms` : formatDuration(ms));

export const formatEdge = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${ms / 1000} s`);
