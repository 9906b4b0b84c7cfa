import type { Latency } from '../stats/latency';
import type { CallRequest } from './calls';

/** `name` gives a line to each tool, prompt or URI of each method and server. */
export type Grouping = 'name' | 'method' | 'server';

/** Of `server`, `method` and `name`, it has those that its grouping tells apart. */
export interface StatsLine {
  server?: string;
  method?: string;
  name?: string;
  count: number;
  errors: number;
  bytes: number;
  /** Absent if the server answered none of the rows. */
  latency?: Latency;
}

export interface Statistics {
  total: StatsLine;
  /** Those with the most rows, up to `limits.statsLines`. */
  lines: StatsLine[];
  moreLines: number;
}

/** The whole log in buckets. Bucket `i` runs from `edges[i]` to just before `edges[i + 1]`. */
export interface Timeline {
  /** Microseconds since the first row. The buckets are wider where nothing happened. */
  edges: number[];
  counts: number[];
  errors: number[];
  /** The buckets that lie wholly in a pause that was shortened. */
  idle: number[];
}

/** An answer with what it cost the engine, by which a live view paces itself. */
export interface Timed<Answer> {
  answer: Answer;
  costMs: number;
}

export interface RepeatPlan {
  count: number;
  concurrency: number;
}

export interface ErrorGroup {
  kind: string;
  count: number;
  /** What the first of them said, and its row. */
  message: string;
  row: number;
}

export interface RepeatReport extends RepeatPlan {
  succeeded: number;
  failed: number;
  /** Those that were in flight when the run was cancelled. */
  cancelled: number;
  /** Why fewer than `count` calls ran to their end. */
  stopped?: 'cancelled' | 'disconnected';
  elapsedMs: number;
  /** JSON-RPC responses a second. */
  throughput: number;
  /** Of the calls that got a JSON-RPC response or an HTTP error status. */
  latency?: Latency;
  errors: ErrorGroup[];
  /** The rows of the log from the first call to the last. */
  rows: { first: number; last: number };
}

export interface RepeatResult {
  report: RepeatReport;
  /** The row of the call that ended last. */
  rowId: number;
}

export interface StatsApi {
  /** Over the rows that pass this window's filter. */
  statistics(grouping: Grouping): Timed<Statistics>;
  timeline(): Timed<Timeline>;
  /** Is followed and cancelled as one call, by its `callId`. */
  repeat(request: CallRequest, plan: RepeatPlan): Promise<RepeatResult>;
  /** What the latest call with this id gave, if that was a repeat. */
  repeatResult(callId: string): RepeatResult | undefined;
}
