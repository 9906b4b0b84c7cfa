import { create } from 'zustand';
import type { OperationKind } from '#shared/api/operations';
import { engine, useWorkspace } from '../engine';
import { host } from '../host';

/** Also how long work may take before anything is shown. */
const POLL_MS = 200;

export type JobKind = OperationKind | 'upload';

interface ShownJob {
  title: string;
  /** Absent while the engine cannot tell, as during an upload. */
  progress?: number;
}

export const useJobs = create<Partial<Record<JobKind, ShownJob>>>(() => ({}));

const running = new Map<AbortController, JobKind>();

/** Stops all work of this kind, whether it is shown yet or not. */
export function cancelJob(kind: JobKind): void {
  for (const [stop, its] of running) if (its === kind) stop.abort();
  engine.cancel(kind).catch(() => {});
}

/**
 * Shows `work` in the `JobBar` of its kind, if it lasts. Resolves to `undefined` at once if the person cancels it.
 * `signal` then tells a step that comes before the engine's own not to go on.
 */
export function runJob<Result>(
  kind: JobKind,
  title: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | undefined> {
  const stop = new AbortController();
  running.set(stop, kind);
  const show = (progress?: number) => running.has(stop) && useJobs.setState({ [kind]: { title, progress } });
  const timer = setInterval(
    () => show(useWorkspace.getState().operations.findLast(({ id }) => id === kind)?.progress?.progress),
    POLL_MS,
  );
  const cancelled = new Promise<undefined>((resolve) =>
    stop.signal.addEventListener('abort', () => resolve(undefined)),
  );
  return Promise.race([work(stop.signal), cancelled]).finally(() => {
    running.delete(stop);
    clearInterval(timer);
    useJobs.setState({ [kind]: undefined });
  });
}

/** Like `host.saveFile`. The job begins once the person has chosen the place. */
export async function saveAsJob(
  kind: JobKind,
  title: string,
  fileName: string,
  write: (path: string) => Promise<void>,
): Promise<boolean> {
  let cancelled = false;
  async function writeOrStop(path: string) {
    cancelled = !(await runJob(kind, title, () => write(path).then(() => true)));
    // Or the browser would download a file that is not there.
    if (cancelled) throw new Error('The saving was cancelled.');
  }
  return host.saveFile(fileName, writeOrStop).catch((error: unknown) => (cancelled ? false : Promise.reject(error)));
}
