import type { Timeline } from '#shared/api/stats';
import { isErrorState } from '#shared/log/rows';
import { microsSince, type TimeRange } from '#shared/stats/time-range';
import type { RowTable } from '../index/tables';

const BUCKETS = 200;
/** Times here are in microseconds. A longer silence is a pause, and is drawn short. */
const PAUSE = 1e6;
const SHORTEST_AXIS = 20_000;
/** The width of one pause, as a share of the busy time. All pauses together take no more than that time. */
const PAUSE_SHARE = 0.05;

/** Spreads the edges evenly over an axis on which every pause has the same short length. */
function edgesOver(end: number, pauses: TimeRange[]): number[] {
  const busy = pauses.reduce((left, { from, to }) => left - (to - from), end);
  const room = Math.max(busy, SHORTEST_AXIS);
  const pauseWidth = Math.min(PAUSE, room * Math.min(PAUSE_SHARE, 1 / pauses.length));
  const width = Math.max(busy + pauseWidth * pauses.length, SHORTEST_AXIS) / BUCKETS;
  // Edges end up in the filter box, so they carry no more digits than it takes to tell them apart.
  const grain = 10 ** Math.floor(Math.log10(width));
  const edges: number[] = [];
  let passed = 0;
  let skipped = 0;
  for (let bucket = 0; bucket <= BUCKETS; bucket++) {
    const along = bucket * width;
    let pause = pauses[passed];
    for (; pause && pause.from - skipped + pauseWidth <= along; pause = pauses[++passed])
      skipped += pause.to - pause.from - pauseWidth;
    const into = pause ? Math.max(0, along + skipped - pause.from) : 0;
    const stretch = pause ? into * ((pause.to - pause.from) / pauseWidth - 1) : 0;
    edges.push(Math.floor((along + skipped + stretch) / grain) * grain);
  }
  edges[BUCKETS] = Math.max(edges[BUCKETS] ?? 0, (Math.floor(end / grain) + 1) * grain);
  return edges;
}

/** Draws up the timeline of a growing log. */
export class TimelineBuilder {
  readonly #pauses: TimeRange[] = [];
  #seenRows = 0;
  #end = 0;

  constructor(private readonly rows: RowTable) {}

  #findPauses(): void {
    const { count, time } = this.rows;
    const first = time.get(1);
    while (this.#seenRows < count) {
      const at = microsSince(first, time.get(++this.#seenRows));
      if (at - this.#end > PAUSE) this.#pauses.push({ from: this.#end, to: at });
      this.#end = Math.max(this.#end, at);
    }
  }

  build(): Timeline {
    this.#findPauses();
    const { rows } = this;
    const edges = edgesOver(this.#end, this.#pauses);
    const edge = (bucket: number) => edges[bucket] as number;
    const counts = new Int32Array(BUCKETS);
    const errors = new Int32Array(BUCKETS);
    const first = rows.time.get(1);
    for (let row = 1, bucket = 0; row <= rows.count; row++) {
      const at = microsSince(first, rows.time.get(row));
      while (at >= edge(bucket + 1)) bucket++;
      // The clock can be set back between two commands that write one file.
      while (bucket > 0 && at < edge(bucket)) bucket--;
      (counts[bucket] as number)++;
      if (isErrorState(rows.state(row))) (errors[bucket] as number)++;
    }
    const idle = [...counts.keys()].filter(
      (bucket) =>
        counts[bucket] === 0 && this.#pauses.some(({ from, to }) => from <= edge(bucket) && edge(bucket + 1) <= to),
    );
    return { edges, counts: [...counts], errors: [...errors], idle };
  }
}
