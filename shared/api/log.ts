import type { FilterVocabulary } from '../log/filter';
import type { Row, RowDetail, RowRaw, StreamEvent } from '../log/rows';
import type { Level } from '../rules/rule';

/** All that a window is told of the log, at most once a frame. */
export interface LogState {
  /** Changes whenever `rows` might give another answer. */
  version: number;
  /** Rows in the whole log. */
  total: number;
  /** Rows that pass this window's filter. */
  matched: number;
  /** The filter that `matched` is for. */
  query: string;
  /** From 0 to 1 while a file is being indexed or searched. */
  progress?: number;
  /** The longest duration of any row, which scales the timing bars. */
  slowestMs: number;
  /** Absent while there are none. Muted ones are not counted. */
  findings?: { version: number; count: number; level?: Level };
  /** Why the recording cannot be written. */
  writeError?: string;
}

/** `connectMs` includes the name lookup, and `tlsMs` follows it. Both are part of `firstByteMs`. */
export interface ExchangeTiming {
  connectMs?: number;
  tlsMs?: number;
  /** From the start of the request to the head of its response. */
  firstByteMs: number;
}

export interface LogApi {
  /** Cancels any earlier search. Throws for a query that cannot be read, and keeps the old filter. */
  setFilter(query: string): void;
  /** Rows that pass the filter, by position from 0. */
  rows(start: number, count: number): Row[];
  /** Where a row is among those that pass the filter, or -1. */
  positionOf(rowId: number): number;
  vocabulary(): FilterVocabulary;
  detail(rowId: number): RowDetail;
  raw(rowId: number): RowRaw;
  streamEvents(rowId: number, start: number, count: number): StreamEvent[];
  /** Nothing unless the row has an HTTP response. */
  exchangeTiming(rowId: number): ExchangeTiming | undefined;
  /** Writes the row's whole message or response, as recorded, to a path from `Host.saveFile`. */
  savePayload(rowId: number, part: 'message' | 'response', path: string): Promise<void>;
}
