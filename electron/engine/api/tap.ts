import type { TapApi } from '#shared/api/tap';
import type { LogView } from './log';

export const tapApi = (_view: LogView): TapApi => ({});
