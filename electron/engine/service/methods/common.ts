// The methods that need only a session. A window and the command line call the same ones.
import type { CommonApi } from '#shared/api/index';
import type { LogView } from '../session/log-view';
import { callsApi } from './calls';
import { checkApi } from './check';
import { contractApi } from './contract';
import { exportsApi } from './exports';
import { logApi } from './log';
import { replayApi } from './replay';
import { statsApi } from './stats';

/** Each imports its feature when it is first called, so that starting costs only what is used. */
export const commonMethods = (view: LogView): CommonApi => ({
  cancel: (id) => void view.session.operations.cancel(id),
  ...logApi(view),
  ...statsApi(view),
  ...callsApi(view.session),
  ...checkApi(view.session),
  ...replayApi(view.session),
  ...contractApi(view.session),
  ...exportsApi(view.session),
});
