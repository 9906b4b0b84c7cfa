import { create } from 'zustand';
import type { OperationKind } from '#shared/api/operations';
import { engine } from './engine';
import { host } from './host';

/** How long work may take before anything is shown. */
const QUIET_MS = 200;

/** An upload is the page's own work, which the engine does not know of. */
export type WorkKind = OperationKind | 'upload';

/** The titles of the operations that this page has waited for long enough to show them. */
export const useAwaited = create<Partial<Record<WorkKind, string>>>(() => ({}));

const running = new Map<AbortController, WorkKind>();

/** Stops all work of this kind, whether it is shown yet or not. */
export function cancelOperation(kind: WorkKind): void {
  for (const [stop, its] of running) if (its === kind) stop.abort();
  engine.cancel(kind).catch(() => {});
}

/**
 * Shows `work` in the `OperationBar` of its kind, if it lasts. Resolves to `undefined` at once if the person cancels it.
 * `signal` then tells a step that comes before the engine's own not to go on.
 */
export function runOperation<Result>(
  kind: WorkKind,
  title: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | undefined> {
  const stop = new AbortController();
  running.set(stop, kind);
  const timer = setTimeout(() => useAwaited.setState({ [kind]: title }), QUIET_MS);
  const cancelled = new Promise<undefined>((resolve) => (stop.signal.onabort = () => resolve(undefined)));
  return Promise.race([work(stop.signal), cancelled]).finally(() => {
    running.delete(stop);
    clearTimeout(timer);
    useAwaited.setState({ [kind]: undefined });
  });
}

/** Like `host.saveFile`. The operation begins once the person has chosen the place. */
export async function saveAsOperation(
  kind: WorkKind,
  title: string,
  fileName: string,
  write: (path: string) => Promise<void>,
): Promise<boolean> {
  let cancelled = false;
  async function writeOrStop(path: string) {
    cancelled = !(await runOperation(kind, title, () => write(path).then(() => true)));
    // Or the browser would download a file that is not there.
    if (cancelled) throw new Error('The saving was cancelled.');
  }
  return host.saveFile(fileName, writeOrStop).catch((error: unknown) => (cancelled ? false : Promise.reject(error)));
}
