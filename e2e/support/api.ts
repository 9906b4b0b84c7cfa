import { coreApi } from '../../electron/engine/api/core';
import { extrasApi } from '../../electron/engine/api/extras';
import { LogView } from '../../electron/engine/api/log';
import type { App } from '../../electron/engine/workspace/app';

/** The engine's whole API, to be called with no window between. */
export function apiOf(app: App) {
  const view = new LogView(app.workspace);
  return { ...coreApi(app, view), ...extrasApi(view) };
}
