import { GitCompareArrows, Undo2 } from 'lucide-react';
import { clamp } from '../../state/log/geometry';
import { useEngineQuery } from '../../state/queries';
import { openTab } from '../../state/tabs';
import type { EntryRef } from '../../state/window-state';
import { IconButton, toastError, PaneFooter } from '../../ui';
import { refill } from '../../state/entries/open';
import { RunChoice } from './RunChoice';
import { runsOf, showRun, type Run } from '../../state/entries/runs';
import styles from './entry.module.css';

/** The entry's runs in the recording: shows one, refills the form from it, or compares it with another. */
export function RunBar({ at, run: { result, running, active } }: { at: EntryRef; run: Run }) {
  const rowId = (running ? active?.rowId : undefined) ?? result?.rowId;
  const { data: runs = [] } = useEngineQuery(['runs', at, rowId, running], () => runsOf(at));
  if (runs.length === 0) return null;

  function compare() {
    // The shown run and the one before it, or the oldest two.
    const shown = runs.findIndex(({ id }) => id === rowId);
    const [after, before] = runs.slice(clamp(shown, 0, runs.length - 2));
    if (before && after) openTab({ kind: 'runs', serverId: at.serverId, entry: at, rows: [before.id, after.id] });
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
          onClick={() => rowId !== undefined && refill(at, rowId)}
        />
        <IconButton icon={GitCompareArrows} label="Compare two runs" disabled={runs.length < 2} onClick={compare} />
      </div>
    </PaneFooter>
  );
}
