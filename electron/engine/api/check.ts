import type { CheckApi } from '#shared/api/check';
import type { LogView } from './log';

export const checkApi = (_view: LogView): CheckApi => ({});
