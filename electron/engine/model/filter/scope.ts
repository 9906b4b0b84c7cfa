import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { parseFilter } from '#shared/log/filter';
import type { RowScope } from '#shared/log/selection';
import type { Log } from '../log';
import { FilteredLog } from './filtered-log';

const SLICE_MS = 30;

/**
 * The ids of the rows in `scope`, in order. What is not a server's ordinary traffic is left out, unless it was
 * selected, the filter names an origin, or nothing else matches. Throws a `FilterError`.
 */
export async function rowsInScope(log: Log, { query, ranges }: RowScope): Promise<number[]> {
  const filtered = new FilteredLog(log, query);
  await filtered.settled();
  for (filtered.update(SLICE_MS); filtered.progress !== undefined; filtered.update(SLICE_MS)) await yieldToEvents();
  const rows = [...filtered];
  if (ranges) return rows.filter((row) => ranges.some(([first, last]) => first <= row && row <= last));
  if (parseFilter(query).some(({ tests }) => tests.some(({ field }) => field === 'origin'))) return rows;
  const ordinary = rows.filter((row) => log.index.conversationOf(row)?.isOrdinary);
  return ordinary.length > 0 ? ordinary : rows;
}
