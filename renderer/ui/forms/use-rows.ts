import { useCallback, useLayoutEffect, useRef, useState, type RefObject } from 'react';
import { flushSync } from 'react-dom';
import type { Draft } from '#shared/forms/draft';
import { rowsOf, withRowAdded, withRowEdited, withRowRestored } from '#shared/forms/rows';
import type { GroupShape, FormRow, RowEdit } from '#shared/forms/rows';
import { offerUndo } from '../toast';

const ROWS_PER_STEP = 30;
const CONTROLS = 'input, textarea, select, button';

export interface RowsState {
  /** The rows to draw before and after the `hidden` ones. */
  head: FormRow[];
  tail: FormRow[];
  hidden: number;
  all: FormRow[];
  /** Changes when a row is removed or put back, so that no row inherits the state of its neighbour. */
  generation: number;
  showMore: () => void;
  add: () => void;
  /** Keeps its identity, so that typing in one row draws no other. */
  edit: (key: string, edit: RowEdit) => void;
}

/** The rows of a group, drawn a few at a time as they scroll into view. */
export function useRows(
  element: RefObject<HTMLElement | null>,
  shape: GroupShape | undefined,
  { value, onChange, room }: { value: Draft | undefined; onChange: (value: Draft) => void; room: number },
): RowsState {
  const all = shape ? rowsOf(shape, value) : [];
  const [shown, setShown] = useState(room);
  const [added, setAdded] = useState(0);
  const [generation, setGeneration] = useState(0);
  const latest = useRef({ shape, value, onChange, all });
  useLayoutEffect(() => void (latest.current = { shape, value, onChange, all }));

  const edit = useCallback(
    (key: string, change: RowEdit) => {
      const now = latest.current;
      const row = now.all.find((candidate) => candidate.key === key);
      if (!now.shape || !row) return;
      now.onChange(withRowEdited(now.shape, now.value, row, change));
      if (change !== 'remove') return;
      setGeneration((count) => count + 1);
      offerUndo('The row was removed.', () => {
        const later = latest.current;
        if (later.shape) later.onChange(withRowRestored(later.shape, later.value, row));
        setGeneration((count) => count + 1);
      });
      element.current?.querySelector<HTMLElement>(CONTROLS)?.focus({ preventScroll: true });
    },
    [element],
  );

  function add() {
    if (!shape) return;
    flushSync(() => {
      setAdded(added + 1);
      onChange(withRowAdded(shape, value));
    });
    const lastRow = element.current?.querySelector(':scope > [data-rows] > [data-pointer]:last-of-type');
    lastRow?.querySelector<HTMLElement>('input, textarea, select')?.focus();
  }

  const tailStart = Math.max(shown, all.length - added);
  return {
    head: all.slice(0, shown),
    tail: all.slice(tailStart),
    hidden: tailStart - shown,
    all,
    generation,
    showMore: () => setShown(shown + ROWS_PER_STEP),
    add,
    edit,
  };
}
