import type { Grouping, Statistics, Timed } from '#shared/api/stats';
import { engine, sessionStore, useLogState } from '../../../state/engine';
import { rowsVersion, useEngineQuery } from '../../../state/queries';

export type SortKey = 'label' | 'count' | 'errors' | 'bytes' | 'p50' | 'p95' | 'p99';

interface StatsStore {
  grouping: Grouping;
  sort: { by: SortKey; descending: boolean };
  /** The key of the line whose histogram is shown large. */
  chosen?: string;
}

export const useStats = sessionStore<StatsStore>(() => ({ grouping: 'name', sort: { by: 'count', descending: true } }));

/** Resting 32 times as long as an answer took keeps a live view to 3% of the engine's time. */
export const SPARINGLY = { versionOf: rowsVersion, restMs: ({ costMs }: Timed<unknown>) => Math.max(250, costMs * 32) };

export function useStatistics(): Statistics | undefined {
  const grouping = useStats((stats) => stats.grouping);
  // Starting afresh on a new filter spares the person the rest that a flood would impose.
  const query = useLogState((log) => log.query);
  return useEngineQuery(['statistics', grouping, query], () => engine.statistics(grouping), SPARINGLY).data?.answer;
}
