import type { ExportApi } from '#shared/api/exports';
import type { LogView } from './log';

export const exportsApi = (_view: LogView): ExportApi => ({});
