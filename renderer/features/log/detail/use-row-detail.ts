import { useEffect, useState } from 'react';
import { errorMessage } from '#shared/format';
import type { RowDetail } from '#shared/log/rows';
import { engine, useLogState } from '../../../state/engine';
import { useNoteEdits } from '../notes';

const MIN_REST_MS = 200;
/** Rests this many times as long as the last answer took, so that a huge row cannot keep the engine busy. */
const REST_FACTOR = 10;

/** A late answer can still reach a request that timed out, and a status a notification that was posted. */
const mayChange = ({ row, response }: RowDetail) =>
  row.state === 'pending' || row.kind === 'http' || (!response && (row.kind === 'request' || row.direction === 'out'));

/** The row's detail, kept fresh a few times a second at most. The row before it stands until the first answer. */
export function useRowDetail(rowId: number): { detail?: RowDetail; error?: string } {
  const [answer, setAnswer] = useState<{ detail?: RowDetail; error?: string }>({});
  const noteEdits = useNoteEdits();
  useEffect(() => {
    let wanted = true;
    let stopWaiting: (() => void) | undefined;
    async function load() {
      stopWaiting?.();
      const { version } = useLogState.getState();
      const askedAt = performance.now();
      const next: typeof answer = await engine.detail(rowId).then(
        (detail) => ({ detail }),
        (error: unknown) => ({ error: errorMessage(error) }),
      );
      if (!wanted) return;
      setAnswer(next);
      if (next.detail && !mayChange(next.detail)) return;
      const restMs = Math.max(MIN_REST_MS, REST_FACTOR * (performance.now() - askedAt));
      const loadIfChanged = () => useLogState.getState().version !== version && void load();
      const timer = setTimeout(() => {
        stopWaiting = useLogState.subscribe(loadIfChanged);
        loadIfChanged();
      }, restMs);
      stopWaiting = () => clearTimeout(timer);
    }
    void load();
    return () => {
      wanted = false;
      stopWaiting?.();
    };
  }, [rowId, noteEdits]);
  return answer;
}
