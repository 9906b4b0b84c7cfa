import type { ReplayApi } from '#shared/api/replay';
import type { LogView } from './log';

export const replayApi = (_view: LogView): ReplayApi => ({});
