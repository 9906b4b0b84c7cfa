import type { FindingsApi } from '#shared/api/findings';
import type { LogView } from './log';

export const findingsApi = (_view: LogView): FindingsApi => ({});
