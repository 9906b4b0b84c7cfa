import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { parseFilter } from '#shared/log/filter';
import type { RowScope } from '#shared/log/rows';
import type { Log } from '../log';
import { FilteredLog } from './filtered-log';

const SLICE_MS = 30;

/**
 * The ids of the rows in `scope`, in order. Probes and the traffic of Apps and models are left out, unless they were
 * selected, the filter names an origin, or nothing else matches. Throws a `FilterError`.
 */
export async function rowsInScope(log: Log, { query, ranges }: RowScope): Promise<{ rows: number[]; leftOut: number }> {
  const filtered = new FilteredLog(log, query);
  await filtered.settled();
  for (filtered.update(SLICE_MS); filtered.progress !== undefined; filtered.update(SLICE_MS)) await yieldToEvents();
  const all = [...filtered].filter((row) => ranges?.some(([first, last]) => first <= row && row <= last) ?? true);
  const namesOrigin = parseFilter(query).some(({ tests }) => tests.some(({ field }) => field === 'origin'));
  // A replay that shares a session has changed what the other calls in it see.
  const sessions = new Set(log.index.conversations.flatMap((one) => (one.isOrdinary ? one.sessionKey : [])));
  const kept =
    ranges || namesOrigin ? all : all.filter((row) => sessions.has(log.index.conversationOf(row)?.sessionKey ?? 0));
  const rows = kept.length > 0 ? kept : all;
  return { rows, leftOut: all.length - rows.length };
}
