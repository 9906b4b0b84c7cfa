import { GitCompareArrows, Undo2 } from 'lucide-react';
import { useState } from 'react';
import type { EntryRef } from '../../state/desk/store';
import { useEngineQuery } from '../../state/engine';
import { IconButton, toastError, PaneFooter } from '../../ui';
import { CompareDialog } from './CompareDialog';
import { refill } from './open';
import { RunChoice } from './RunChoice';
import { runsOf, showRun, type Run } from './runs';
import styles from './entry.module.css';

/** The entry's runs in the recording: shows one, refills the form from it, or compares it with another. */
export function RunBar({ at, run: { result, running, active } }: { at: EntryRef; run: Run }) {
  const rowId = (running ? active?.rowId : undefined) ?? result?.rowId;
  const { data: runs = [] } = useEngineQuery(() => runsOf(at), [at, rowId, running]);
  const [pair, setPair] = useState<[number, number]>();
  if (runs.length === 0) return null;

  function compare() {
    // The shown run and the one before it, or the oldest two.
    const position = Math.min(
      Math.max(
        runs.findIndex(({ id }) => id === rowId),
        0,
      ),
      runs.length - 2,
    );
    const [after, before] = runs.slice(position);
    if (before && after) setPair([before.id, after.id]);
  }

  return (
    <PaneFooter>
      <RunChoice
        label="Run"
        runs={runs}
        rowId={rowId}
        disabled={running}
        onChange={(id) => void showRun(at, id).catch(toastError)}
      />
      <div className={styles.aids}>
        <IconButton
          icon={Undo2}
          label="Refill the form from this run"
          disabled={rowId === undefined}
          onClick={() => rowId !== undefined && void refill(at, rowId).catch(toastError)}
        />
        <IconButton icon={GitCompareArrows} label="Compare two runs" disabled={runs.length < 2} onClick={compare} />
      </div>
      {pair && <CompareDialog runs={runs} pair={pair} onChange={setPair} />}
    </PaneFooter>
  );
}
