// The window's state is kept with its session. Restoring it only fills stores, and never calls or connects.
import { engine, useWorkspace } from './engine';
import { currentPlace, restorePlace } from './log/place';
import { useLog } from './log/view';
import { toastError } from '../ui';
import { readWindowState } from './read-window-state';
import { tabId, useWindowState } from './window-state';

const SAVE_WITHIN_MS = 250;

/** Absent until the session's state has been read, so that an empty one never replaces it. */
let restoredId: string | undefined;
let timer: number | undefined;

export function saveWindowStateNow(): void {
  if (timer === undefined) return;
  clearTimeout(timer);
  timer = undefined;
  if (restoredId === undefined || useWorkspace.getState().lost) return;
  engine
    .saveWindowState(restoredId, JSON.stringify({ ...useWindowState.getState(), log: currentPlace() }))
    .catch(report);
}

function saveSoon() {
  if (restoredId !== undefined) timer ??= window.setTimeout(saveWindowStateNow, SAVE_WITHIN_MS);
}

/** A lost link has its own banner, and its return tries again. */
function report(error: unknown) {
  if (!useWorkspace.getState().lost) toastError(error);
}

async function restore(sessionId: string): Promise<void> {
  const { state, log } = readWindowState(await engine.loadWindowState());
  if (useWorkspace.getState().session?.id !== sessionId) return;
  // What the person did while a large file was being read wins.
  const touched = useWindowState.getState() !== useWindowState.getInitialState();
  useWindowState.setState(({ selection, drafts, tabs, activeTab }) => ({
    ...state,
    selection: selection ?? state.selection,
    drafts: { ...state.drafts, ...drafts },
    tabs: [...state.tabs.filter((tab) => !tabs.some((own) => tabId(own) === tabId(tab))), ...tabs],
    activeTab: activeTab ?? (selection ? undefined : state.activeTab),
  }));
  restorePlace(log);
  restoredId = sessionId;
  if (touched) saveSoon();
}

export function keepWindowState(): void {
  useWorkspace.subscribe(({ session }, before) => {
    if (!session || session.id === before.session?.id) return;
    restoredId = undefined;
    restore(session.id).catch(report);
  });
  useWorkspace.subscribe(({ lost, session }, before) => {
    if (lost || !before.lost || !session || session.id !== before.session?.id) return;
    if (restoredId === undefined) restore(session.id).catch(report);
    else saveSoon();
  });
  useWindowState.subscribe(saveSoon);
  let place = JSON.stringify(currentPlace());
  useLog.subscribe(() => {
    const before = place;
    place = JSON.stringify(currentPlace());
    if (place !== before) saveSoon();
  });
  addEventListener('pagehide', saveWindowStateNow);
}
