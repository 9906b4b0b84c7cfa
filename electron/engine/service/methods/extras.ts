import type { ExtrasApi } from '#shared/api/index';
import { checkApi } from './check';
import { contractApi } from './contract';
import { diagramApi } from './diagram';
import { exportsApi } from './exports';
import type { LogView } from './log';
import { mockApi } from './mock';
import { replayApi } from './replay';
import { secretsApi } from './secrets';

/** The features that are loaded when a window first asks for one. */
export const extrasApi = (view: LogView): ExtrasApi => ({
  ...diagramApi(view),
  ...checkApi(view),
  ...contractApi(view),
  ...mockApi(view),
  ...replayApi(view),
  ...exportsApi(view),
  ...secretsApi(view),
});
