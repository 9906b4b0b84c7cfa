import { create } from 'zustand';
import type { Grouping, Statistics } from '#shared/api/stats';
import { resetWithSession } from '../sessions/lifetime';

export type SortKey = 'label' | 'count' | 'errors' | 'bytes' | 'p50' | 'p95' | 'p99';

interface StatsStore {
  /** Whether the statistics stand in for the log's rows. */
  open: boolean;
  grouping: Grouping;
  sort: { by: SortKey; descending: boolean };
  statistics?: Statistics;
  /** The key of the line whose histogram is shown large. */
  chosen?: string;
}

export const useStats = create<StatsStore>(() => ({
  open: false,
  grouping: 'name',
  sort: { by: 'count', descending: true },
}));
resetWithSession(useStats);

export const closeStats = (): void => useStats.setState({ open: false, statistics: undefined, chosen: undefined });

export const toggleStats = (): void => (useStats.getState().open ? closeStats() : useStats.setState({ open: true }));
