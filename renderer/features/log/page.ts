import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { Row } from '#shared/log/rows';
import { engine, useLogState, useWorkspace } from '../../state/engine';
import { clamp, topOf } from '../../state/log/geometry';
import { useLog } from '../../state/log/view';
import { queries } from '../../state/queries';
import { toastError } from '../../ui';

/** Rows held on each side of the view, so that ordinary scrolling needs no wait. */
const MARGIN = 40;

/** The only rows that the window holds. */
interface Page {
  start: number;
  rows: Row[];
  /** The log's version when the rows were asked for. */
  version?: number;
}

const pageKey = () => ['rows', useWorkspace.getState().session?.id];
const NO_PAGE: Page = { start: 0, rows: [] };
const heldPage = (): Page => queries.getQueryData(pageKey()) ?? NO_PAGE;

function rowsAroundView(margin: number) {
  const view = useLog.getState();
  const { matched } = useLogState.getState();
  const top = topOf(view, matched);
  return {
    start: Math.max(Math.floor(top) - margin, 0),
    end: Math.min(Math.ceil(top + view.height) + margin, matched),
  };
}

async function loadPage(): Promise<Page> {
  const { version } = useLogState.getState();
  const { start, end } = rowsAroundView(MARGIN);
  const rows = await engine.rows(start, end - start);
  // The filter narrowed meanwhile. Its count is on the way, and the old rows stand until then.
  return rows.length > 0 || start === 0 ? { start, rows, version } : { ...heldPage() };
}

function coversView({ start, rows, version }: Page): boolean {
  const needed = rowsAroundView(MARGIN / 2);
  return version === useLogState.getState().version && start <= needed.start && needed.end <= start + rows.length;
}

/** The rows to draw. Until new ones arrive the view stays on those it has, so it is never blank. */
export function useVisibleRows(): { first: number; hiddenPart: number; rows: Row[] } {
  const { data = heldPage(), refetch, error } = useQuery({ queryKey: pageKey(), queryFn: loadPage });
  // The key leaves out the view and one request is in flight at most, so a flood or a fast drag skips views. It goes
  // out before the render, so that the engine works meanwhile.
  useEffect(() => {
    const refresh = () => void (coversView(heldPage()) || refetch({ cancelRefetch: false }));
    refresh();
    const stops = [useLog, useLogState].map((store) => store.subscribe(refresh));
    return () => stops.forEach((stop) => stop());
  }, [data, refetch]);
  useEffect(() => {
    if (error && !useWorkspace.getState().lost) toastError(error);
  }, [error]);
  const { start, rows } = data;
  const end = start + rows.length;
  const height = useLog((view) => view.height);
  const top = useLog((view) => clamp(topOf(view, end), start, end));
  const first = Math.floor(top);
  return { first, hiddenPart: top - first, rows: rows.slice(first - start, Math.ceil(top + height) - start) };
}

export const heldRow = (id: number | undefined): Row | undefined => heldPage().rows.find((row) => row.id === id);
