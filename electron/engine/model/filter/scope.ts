import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { RowScope } from '#shared/log/selection';
import type { Log } from '../log';
import { FilteredLog } from './filtered-log';

const SLICE_MS = 30;

/** The ids of the rows in `scope`, in order. Throws a `FilterError`. */
export async function rowsInScope(recording: Log, { query, ranges }: RowScope): Promise<number[]> {
  const filtered = new FilteredLog(recording, query);
  await filtered.settled();
  for (filtered.update(SLICE_MS); filtered.progress !== undefined; filtered.update(SLICE_MS)) await yieldToEvents();
  return [...filtered].filter((row) => ranges?.some(([first, last]) => first <= row && row <= last) ?? true);
}
