import type { KeyboardEvent } from 'react';
import type { DiagramWindow } from '#shared/api/diagram';
import { engine, useLogState } from '../../../state/engine';
import { goToRow, useLog } from '../../../state/log/view';
import { restAfter, rowsVersion, useEngineQuery } from '../../../state/queries';
import { toastError } from '../../../ui';

const PAGE = 10;

/** The steps round a row, kept fresh a few times a second at most. */
export function useSteps(rowId: number): DiagramWindow | undefined {
  const query = useLogState((log) => log.query);
  return useEngineQuery(['diagramAround', rowId, query], () => engine.diagramAround(rowId), {
    versionOf: rowsVersion,
    restMs: (_, tookMs) => restAfter(tookMs),
  }).data;
}

// Each move starts from the step that the one before it reached, however fast the keys come.
let pending = Promise.resolve();

/** Without `from`, it counts from the log's selected row. */
export function moveBy(distance: number, from?: number): void {
  pending = pending
    .then(async () => {
      const rowId = await engine.stepFrom(from ?? useLog.getState().activeId ?? 1, distance);
      if (rowId !== undefined) goToRow(rowId);
    })
    .catch(toastError);
}

export function onStepKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const distance = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1, ' ': 1, PageUp: -PAGE, PageDown: PAGE }[
    event.key
  ];
  if (distance !== undefined) moveBy(distance);
  else if (event.key === 'Home') moveBy(0, 1);
  else if (event.key === 'End') moveBy(0, Number.MAX_SAFE_INTEGER);
  else return;
  event.preventDefault();
}
