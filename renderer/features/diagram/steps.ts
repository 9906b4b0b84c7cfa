import { useEffect, useState, type KeyboardEvent } from 'react';
import type { DiagramWindow } from '#shared/api/diagram';
import { engine, useLogState } from '../../state/engine';
import { useNoteEdits } from '../log/notes';
import { revealRow, useLog } from '../log/store';
import { toastError } from '../../ui';

const MIN_REST_MS = 150;
/** Rests this many times as long as the last answer took, so that folding a flood cannot keep the engine busy. */
const REST_FACTOR = 10;
const PAGE = 10;

/** The steps round a row, kept fresh a few times a second at most. */
export function useSteps(rowId: number): DiagramWindow | undefined {
  const [stretch, setStretch] = useState<DiagramWindow>();
  const query = useLogState((log) => log.query);
  const noteEdits = useNoteEdits();
  useEffect(() => {
    let wanted = true;
    let seen: string | undefined;
    let timer: number | undefined;
    async function refresh() {
      const { version, matched } = useLogState.getState();
      const askedAt = performance.now();
      if (seen !== `${version} ${matched}`) {
        // A lost link has its own banner, and the next turn tries again.
        const next = await engine.diagramAround(rowId).catch(() => undefined);
        if (!wanted) return;
        if (next) {
          seen = `${version} ${matched}`;
          setStretch(next);
        }
      }
      timer = window.setTimeout(
        () => void refresh(),
        Math.max(MIN_REST_MS, REST_FACTOR * (performance.now() - askedAt)),
      );
    }
    void refresh();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [rowId, query, noteEdits]);
  return stretch;
}

// Each move starts from the step that the one before it reached, however fast the keys come.
let pending = Promise.resolve();

/** Without `from`, it counts from the log's selected row. */
export function moveBy(distance: number, from?: number): void {
  pending = pending
    .then(async () => {
      const rowId = await engine.stepFrom(from ?? useLog.getState().activeId ?? 1, distance);
      if (rowId !== undefined) revealRow(rowId);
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
