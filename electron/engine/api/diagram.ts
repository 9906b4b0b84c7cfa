import type { DiagramApi } from '#shared/api/diagram';
import type { LogView } from './log';

export const diagramApi = (_view: LogView): DiagramApi => ({});
