import { useEffect } from 'react';
import { create } from 'zustand';
import type { Row } from '#shared/log/rows';
import { engine, useLink, useLogState } from '../../state/engine';
import { resetWithSession } from '../sessions/lifetime';
import { toastError } from '../../ui';
import { clamp, topOf } from './geometry';
import { useLog } from './store';

/** Rows held on each side of the view, so that ordinary scrolling needs no wait. */
const MARGIN = 40;

interface Page {
  start: number;
  rows: Row[];
  /** The log's version when the rows were asked for. */
  version?: number;
}

/** The only rows that the window holds. */
const usePage = create<Page>(() => ({ start: 0, rows: [] }));
resetWithSession(usePage);

function rowsAroundView(margin: number) {
  const view = useLog.getState();
  const { matched } = useLogState.getState();
  const top = topOf(view, matched);
  return {
    start: Math.max(Math.floor(top) - margin, 0),
    end: Math.min(Math.ceil(top + view.height) + margin, matched),
  };
}

let asking = false;
let askAgain = false;

/** One request is in flight at most, so a flood or a fast drag skips views rather than queueing them. */
function refresh() {
  askAgain = asking;
  if (asking || useLink.getState().lost) return;
  const { version } = useLogState.getState();
  const held = usePage.getState();
  const needed = rowsAroundView(MARGIN / 2);
  if (held.version === version && held.start <= needed.start && needed.end <= held.start + held.rows.length) return;
  const { start, end } = rowsAroundView(MARGIN);
  asking = true;
  void engine
    .rows(start, end - start)
    .then((rows) => {
      // The filter narrowed meanwhile. Its count is on the way, and the old rows stand until then.
      if (rows.length > 0 || start === 0) usePage.setState({ start, rows, version });
    }, toastError)
    .finally(() => {
      asking = false;
      if (askAgain) refresh();
    });
}

/** The rows to draw. Until new ones arrive the view stays on those it has, so it is never blank. */
export function useVisibleRows(): { first: number; hiddenPart: number; rows: Row[] } {
  useEffect(() => {
    refresh();
    const stops = [useLog, useLogState, useLink].map((store) => store.subscribe(refresh));
    return () => stops.forEach((stop) => stop());
  }, []);
  const { start, rows } = usePage();
  const end = start + rows.length;
  const height = useLog((view) => view.height);
  const top = useLog((view) => clamp(topOf(view, end), start, end));
  const first = Math.floor(top);
  return { first, hiddenPart: top - first, rows: rows.slice(first - start, Math.ceil(top + height) - start) };
}

export const heldRow = (id: number | undefined): Row | undefined =>
  usePage.getState().rows.find((row) => row.id === id);
