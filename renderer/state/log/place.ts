// Where the person was in the log, which is kept with the session.
import { useLogState, useWorkspace } from '../engine';
import { toastError } from '../../ui';
import { chosenRow, followTail, scrollToRow, selectRow, setQuery, useLog } from './view';

export interface Place {
  query?: string;
  /** The row that the person chose. */
  activeId?: number;
  /** Whether the list was at its tail. */
  following?: boolean;
}

/** The place that is being restored, while the file is read. */
let awaited: Place | undefined;
let stopWaiting = () => {};

useWorkspace.subscribe(({ session }, before) => {
  if (session?.id === before.session?.id) return;
  stopWaiting();
  awaited = undefined;
});

export function currentPlace(): Place {
  const { query, following } = useLog.getState();
  return { activeId: chosenRow(), following, ...awaited, query };
}

/** Runs `action` once, as soon as `isDue`. Only one thing is awaited at a time. */
function when(isDue: () => boolean, action: () => void): void {
  const check = () => {
    if (!isDue()) return;
    stopWaiting();
    action();
  };
  stopWaiting();
  const stops = [useLog, useLogState].map((store) => store.subscribe(check));
  stopWaiting = () => stops.forEach((stop) => stop());
  check();
}

/** Positions are right only once the whole file has been read and filtered. */
function isSettled(): boolean {
  const { total, progress, query } = useLogState.getState();
  const view = useLog.getState();
  return total > 0 && progress === undefined && (query === view.query || view.filterError !== undefined);
}

/** A place from an earlier run is a reminder. Unless the person takes it up, it gives way when the work goes on. */
function giveWayToNewRows(): void {
  const { session, servers } = useWorkspace.getState();
  // After a mere reload of the page, the person is still reading.
  if (session?.following || servers.some(({ status }) => status.state === 'connected')) return;
  const { total } = useLogState.getState();
  const { selection, top } = useLog.getState();
  when(
    () => useLogState.getState().total > total,
    () => {
      const now = useLog.getState();
      if (now.selection !== selection || now.top !== top) return;
      useLog.setState({ chosen: false });
      followTail();
    },
  );
}

/** What the person does while a large file is being read wins. */
export function restorePlace({ query, activeId, following = false }: Place): void {
  if (query && !useLog.getState().query) setQuery(query);
  if (activeId === undefined) return;
  awaited = { activeId, following };
  const movedOn = () => useLog.getState().chosen || !useLog.getState().following;
  when(
    () => movedOn() || isSettled(),
    () => {
      awaited = undefined;
      if (movedOn() || activeId > useLogState.getState().total) return;
      selectRow(activeId);
      if (following) giveWayToNewRows();
      else scrollToRow(activeId).then(giveWayToNewRows, toastError);
    },
  );
}
