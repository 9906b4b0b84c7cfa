import { errorMessage } from '#shared/format';
import type { RowScope } from '#shared/log/rows';
import { restorePanes, toastError } from '../../ui';
import { engine, sessionStore, useLogState, useWorkspace } from '../engine';
import { clamp, lastTop, topOf, type View } from './geometry';
import { between, toggled, type Selection } from './selection';

interface LogStore extends View {
  /** The text in the filter box. */
  query: string;
  filterError?: string;
  /** How many rows matched when the list left its tail. */
  seen: number;
  /** The row that the detail pane shows and the keys move from. */
  activeId?: number;
  /** Whether the person chose that row. If not, the next call takes its place. */
  chosen: boolean;
  /** Where a range made with Shift begins. */
  anchorId?: number;
  selection: Selection;
  /** Whether the statistics stand in for the rows. */
  showsStats?: boolean;
  showsFindings?: boolean;
}

export const useLog = sessionStore<LogStore>(() => ({
  query: '',
  top: 0,
  following: true,
  height: 0,
  seen: 0,
  chosen: false,
  selection: [],
}));

export function scrollTo(position: number): void {
  const { matched } = useLogState.getState();
  useLog.setState((view) => {
    const end = lastTop(view, matched);
    return { top: clamp(position, 0, end), following: position >= end, seen: view.following ? matched : view.seen };
  });
}

const currentTop = () => topOf(useLog.getState(), useLogState.getState().matched);

export const scrollBy = (rows: number): void => scrollTo(currentTop() + rows);

export const followTail = (): void => scrollTo(Infinity);

export function scrollIntoView(position: number, align: 'nearest' | 'center'): void {
  const { height } = useLog.getState();
  const top = currentTop();
  const nearest = clamp(top, position + 1 - height, position);
  if (nearest !== top) scrollTo(align === 'nearest' ? nearest : position - Math.floor(height / 2));
}

export type SelectMode = 'only' | 'range' | 'toggle';

export function selectRow(id: number, mode: SelectMode = 'only'): void {
  useLog.setState(({ anchorId = id, selection }) =>
    mode === 'range'
      ? { activeId: id, chosen: true, anchorId, selection: between(anchorId, id) }
      : {
          activeId: id,
          chosen: true,
          anchorId: id,
          selection: mode === 'toggle' ? toggled(selection, id) : between(id, id),
        },
  );
}

/** The row that the person chose, as opposed to the latest call that the details pane shows by itself. */
export const chosenRow = ({ chosen, activeId } = useLog.getState()): number | undefined =>
  chosen ? activeId : undefined;

export const selectAll = (): void =>
  useLog.setState({ chosen: true, selection: between(1, useLogState.getState().total) });

export const clearSelection = (): void =>
  useLog.setState({ activeId: undefined, chosen: false, anchorId: undefined, selection: [] });

export function setQuery(query: string): void {
  useLog.setState({ query });
  const settle = (filterError?: string) => {
    if (useLog.getState().query === query) useLog.setState({ filterError });
  };
  engine.setFilter(query).then(
    () => settle(),
    (error: unknown) => settle(errorMessage(error)),
  );
}

/** Resolves to false if the filter hides the row. */
export async function scrollToRow(id: number): Promise<boolean> {
  const position = await engine.positionOf(id);
  // The engine's count may be a frame ahead of the window's, and then the row is at the tail.
  if (position >= 0 && useLog.getState().activeId === id) scrollIntoView(position, 'center');
  return position >= 0;
}

export const selectedRows = (): RowScope => ({
  query: useLogState.getState().query,
  ranges: useLog.getState().selection,
});

export const closeStats = (): void => useLog.setState({ showsStats: false });

/** Brings the log into view too. */
export function revealRow(rowId: number): void {
  restorePanes();
  goToRow(rowId);
}

/** Selects a row and scrolls to it, clearing the filter if that hides it. */
export function goToRow(rowId: number): void {
  closeStats();
  selectRow(rowId);
  scrollToRow(rowId).then((found) => found || setQuery(''), toastError);
}

// Positions and ranges mean other rows under a new filter. The chosen row stays, and comes into view if it matches.
let seekingActiveRow = false;
useLogState.subscribe(({ query, progress }, before) => {
  const activeId = chosenRow();
  if (query !== before.query) {
    followTail();
    if (activeId !== undefined) selectRow(activeId);
    seekingActiveRow = true;
  }
  if (!seekingActiveRow || progress !== undefined) return;
  seekingActiveRow = false;
  if (activeId !== undefined) scrollToRow(activeId).catch(toastError);
});

// The engine forgets a window's filter with its link.
useWorkspace.subscribe(({ lost }, before) => {
  if (before.lost && !lost) setQuery(useLog.getState().query);
});
