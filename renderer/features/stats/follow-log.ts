import type { Timed } from '#shared/api/stats';
import { useLink, useLogState, useWorkspace } from '../../state/engine';
import { toastError } from '../../ui';

const SHORTEST_REST_MS = 250;
/** Resting this many times as long as an answer took keeps a live view to 3% of the engine's time. */
const REST_FACTOR = 32;

/** Asks now, and again after the log has changed. No timer runs while the log is still. Returns what stops it. */
export function followLog<Answer>(ask: () => Promise<Timed<Answer>>, show: (answer: Answer) => void): () => void {
  let stale = false;
  let busy = false;
  let stopped = false;
  let timer: number | undefined;

  async function refresh() {
    stale = true;
    if (busy || stopped || useLink.getState().lost) return;
    stale = false;
    busy = true;
    let restMs = SHORTEST_REST_MS;
    try {
      const { answer, costMs } = await ask();
      if (stopped) return;
      show(answer);
      restMs = Math.max(restMs, costMs * REST_FACTOR);
    } catch (error) {
      if (!useLink.getState().lost) toastError(error);
    }
    timer = window.setTimeout(() => {
      busy = false;
      if (stale) void refresh();
    }, restMs);
  }

  const subscriptions = [
    useLogState.subscribe((now, before) => {
      if (now.version !== before.version || now.matched !== before.matched) void refresh();
    }),
    useWorkspace.subscribe((now, before) => now.session?.id !== before.session?.id && void refresh()),
    useLink.subscribe(() => void refresh()),
  ];
  void refresh();
  return () => {
    stopped = true;
    clearTimeout(timer);
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}
