// The desk is kept with its session. Restoring it only fills stores, and never calls or connects.
import { engine, useLink, useWorkspace } from '../engine';
import { currentPlace, restorePlace } from '../../features/log/place';
import { useLog } from '../../features/log/store';
import { toastError } from '../../ui';
import { readDesk } from './read-desk';
import { useDesk } from './store';

const SAVE_WITHIN_MS = 250;

/** Absent until the session's desk has been read, so that an empty one never replaces it. */
let restoredId: string | undefined;
let timer: number | undefined;

export function saveDeskNow(): void {
  if (timer === undefined) return;
  clearTimeout(timer);
  timer = undefined;
  if (restoredId === undefined || useLink.getState().lost) return;
  engine.saveWindowState(restoredId, JSON.stringify({ ...useDesk.getState(), log: currentPlace() })).catch(report);
}

function saveSoon() {
  if (restoredId !== undefined) timer ??= window.setTimeout(saveDeskNow, SAVE_WITHIN_MS);
}

/** A lost link has its own banner, and its return tries again. */
function report(error: unknown) {
  if (!useLink.getState().lost) toastError(error);
}

async function restore(sessionId: string): Promise<void> {
  const { desk, log } = readDesk(await engine.loadWindowState());
  if (useWorkspace.getState().session?.id !== sessionId) return;
  // What the person did while a large file was being read wins.
  const touched = useDesk.getState() !== useDesk.getInitialState();
  useDesk.setState(({ selection = desk.selection, drafts }) => ({
    ...desk,
    selection,
    drafts: { ...desk.drafts, ...drafts },
  }));
  restorePlace(log);
  restoredId = sessionId;
  if (touched) saveSoon();
}

export function keepDesk(): void {
  useWorkspace.subscribe(({ session }, before) => {
    if (!session || session.id === before.session?.id) return;
    restoredId = undefined;
    restore(session.id).catch(report);
  });
  useLink.subscribe(({ lost }) => {
    const { session } = useWorkspace.getState();
    if (lost || !session) return;
    if (restoredId === undefined) restore(session.id).catch(report);
    else saveSoon();
  });
  useDesk.subscribe(saveSoon);
  let place = JSON.stringify(currentPlace());
  useLog.subscribe(() => {
    const before = place;
    place = JSON.stringify(currentPlace());
    if (place !== before) saveSoon();
  });
  addEventListener('pagehide', saveDeskNow);
}
