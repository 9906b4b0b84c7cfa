// The engine repeats a call by itself after a watched file changes, so the window learns of it from the log.
import { useEffect } from 'react';
import { entryId, useWindowState } from '../../state/window-state';
import { useLogState, useWorkspace } from '../../state/engine';
import { runsOf, showRun } from '../../state/entries/runs';
import { useSelectedServer } from '../../state/servers';
import { toastError } from '../../ui';

const REST_MS = 100;

/** The newest finished run of each entry that has been looked at, by session and entry. */
const newestRuns = new Map<string, number>();

async function showNewerRun(): Promise<void> {
  const at = useWindowState.getState().selection;
  const { session, operations } = useWorkspace.getState();
  if (!at?.kind || operations.some(({ id }) => id === entryId(at))) return;
  const key = `${session?.id}/${entryId(at)}`;
  const [newest] = await runsOf(at);
  if (newest?.state === 'pending') return;
  const known = newestRuns.get(key);
  newestRuns.set(key, newest?.id ?? 0);
  if (newest && known !== undefined && newest.id > known) await showRun(at, newest.id);
}

export function useRepeatedCalls(): void {
  const options = useSelectedServer()?.config.options;
  const repeats = options?.watch && options.repeatLastCall;
  useEffect(() => {
    if (!repeats) return undefined;
    let timer: number | undefined;
    const lookSoon = () => {
      timer ??= window.setTimeout(() => {
        timer = undefined;
        showNewerRun().catch(toastError);
      }, REST_MS);
    };
    showNewerRun().catch(toastError);
    const stops = [useLogState, useWorkspace, useWindowState].map((store) => store.subscribe(lookSoon));
    return () => {
      clearTimeout(timer);
      stops.forEach((stop) => stop());
    };
  }, [repeats]);
}
