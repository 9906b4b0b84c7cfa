import type { MockApi } from '#shared/api/mock';
import type { LogView } from './log';

export const mockApi = (_view: LogView): MockApi => ({});
