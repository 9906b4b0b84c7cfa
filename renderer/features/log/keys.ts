import type { KeyboardEvent } from 'react';
import { isShortcut } from '../../ui/shortcuts';
import { engine, useLogState } from '../../state/engine';
import { toastError } from '../../ui';
import { copySelection } from './copy';
import { clamp, topOf } from '../../state/log/geometry';
import {
  clearSelection,
  followTail,
  scrollIntoView,
  selectAll,
  selectRow,
  useLog,
  type SelectMode,
} from '../../state/log/view';

async function move(distance: number, mode: SelectMode) {
  const view = useLog.getState();
  const from = view.activeId === undefined ? -1 : await engine.positionOf(view.activeId);
  const { matched } = useLogState.getState();
  const top = topOf(view, matched);
  const firstStep = distance > 0 ? Math.ceil(top) : Math.floor(top + view.height) - 1;
  const position = clamp(from < 0 && Number.isFinite(distance) ? firstStep : from + distance, 0, matched - 1);
  const [row] = await engine.rows(position, 1);
  if (!row) return;
  selectRow(row.id, mode);
  if (distance === Infinity) followTail();
  else scrollIntoView(position, 'nearest');
}

// Each move starts from the row that the one before it reached, however fast the keys come.
let pending = Promise.resolve();
const inTurn = (action: () => void | Promise<void>) => (pending = pending.then(action).catch(toastError));

export function onListKey(event: KeyboardEvent): void {
  const page = Math.max(Math.floor(useLog.getState().height) - 1, 1);
  const distance = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }[
    event.key
  ];
  if (distance !== undefined) void inTurn(() => move(distance, event.shiftKey ? 'range' : 'only'));
  else if (isShortcut(event.nativeEvent, 'Mod+A')) void inTurn(selectAll);
  else if (isShortcut(event.nativeEvent, 'Mod+C')) void inTurn(() => copySelection('message'));
  else if (event.key === 'Escape') void inTurn(clearSelection);
  else return;
  event.preventDefault();
}
