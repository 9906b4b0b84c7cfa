import type { StatsApi } from '#shared/api/stats';
import type { LogView } from './log';

export const statsApi = (_view: LogView): StatsApi => ({});
