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
EDGES.push(Number.MAX_VALUE);

const edgeAt = (bin: number) => EDGES[bin] as number;

const bits = new DataView(new ArrayBuffer(8));
const lastBins = new Uint8Array(1 << 16);

/** Starts from the bin of the last value with the same leading bits, which is far quicker than a binary search. */
function binOf(ms: number): number {
  bits.setFloat64(0, ms);
  const leading = bits.getUint16(0);
  let bin = lastBins[leading] as number;
  while (ms < edgeAt(bin)) bin--;
  while (bin < EDGES.length - 2 && ms >= edgeAt(bin + 1)) bin++;
  return (lastBins[leading] = bin);
}

/** Quickselect: finds what a sort would put at `rank`, and reorders `values`. */
function select(values: Float64Array, rank: number): number {
  for (let low = 0, high = values.length - 1; low < high;) {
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

/** The histogram says which bin holds a rank, so only the samples of that bin are searched. */
function percentile(durations: Float64Array, histogram: Latency['histogram'], percent: number): number {
  let rank = Math.ceil((percent * durations.length) / 100) - 1;
  for (const { from, to, count } of histogram) {
    if (rank < count) return select(within(durations, from, to, count), rank);
    rank -= count;
  }
  return NaN;
}

function within(durations: Float64Array, from: number, to: number, count: number): Float64Array {
  const found = new Float64Array(count);
  for (let index = 0, length = 0; length < count && index < durations.length; index++) {
    const ms = durations[index] as number;
    // Written without a branch, which the processor would guess wrong half of the time.
    found[length] = ms;
    length += Number(ms >= from) & Number(ms < to);
  }
  return found;
}

/** Takes time in proportion to the number of `durations`. */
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
  const at = (percent: number) => percentile(durations, histogram, percent);
  return { samples, min, p50: at(50), p95: at(95), p99: at(99), max, histogram };
}

/** A local server answers in a fraction of a millisecond, where one decimal would hide the differences. */
export const formatLatency = (ms: number): string => (ms < 0.995 ? `${ms.toFixed(2)} ms` : formatDuration(ms));

export const formatEdge = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${ms / 1000} s`);
