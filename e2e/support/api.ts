import { coreApi } from '../../electron/engine/service/methods/core';
import { extrasApi } from '../../electron/engine/service/methods/extras';
import { LogView } from '../../electron/engine/service/methods/log';
import type { App } from '../../electron/engine/service/service';

/** The engine's whole API, to be called with no window between. */
export function apiOf(app: App) {
  const view = new LogView(app.workspace);
  return { ...coreApi(app, view), ...extrasApi(view) };
}
