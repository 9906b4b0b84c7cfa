import { ChevronDown, ChevronUp, Download } from 'lucide-react';
import { useEffect } from 'react';
import { formatCount } from '#shared/format';
import { useLogState } from '../../../state/engine';
import { Badge, Button, EmptyState, IconButton, Pane, PaneHeader, QuietButton, useEnlarged } from '../../../ui';
import { openExport } from '../exports/scope';
import { chosenRow, setQuery, useLog } from '../../../state/log/view';
import { Canvas } from './Canvas';
import styles from './diagram.module.css';
import { StepPane } from './StepPane';
import { moveBy, useSteps } from './steps';

const exportDiagram = () => openExport(useLogState.getState().query.trim() ? 'filter' : 'log', 'svg');

export default function DiagramView() {
  const rowId = useLog((log) => log.activeId ?? 1);
  const query = useLogState((log) => log.query.trim());
  const total = useLogState((log) => log.total);
  // Otherwise the log's details show the step.
  const hidesLog = useEnlarged((id) => id !== undefined);
  const stretch = useSteps(rowId);
  const current = stretch?.steps.find(({ lastId }) => lastId >= rowId) ?? stretch?.steps.at(-1);
  useEffect(() => {
    // Looking chooses no row, so the details go on following new calls.
    if (chosenRow() !== undefined) moveBy(0);
  }, []);

  return (
    <Pane label="Sequence diagram">
      <PaneHeader
        title="Sequence"
        actions={
          <>
            <IconButton data-repeats icon={ChevronUp} label="Previous step" onClick={() => moveBy(-1)} />
            <IconButton data-repeats icon={ChevronDown} label="Next step" onClick={() => moveBy(1)} />
            <QuietButton data-chrome icon={Download} disabled={!current} onClick={exportDiagram}>
              Export…
            </QuietButton>
          </>
        }
      >
        {current && (
          <span className={styles.aside}>
            Row {formatCount(current.row.id)} of {formatCount(total)}
          </span>
        )}
        {query && (
          <Badge tone="accent" title="The log’s filter">
            {query}
          </Badge>
        )}
      </PaneHeader>
      {stretch && current && (
        <div className={styles.columns}>
          <Canvas stretch={stretch} current={current} />
          {hidesLog && <StepPane step={current} />}
        </div>
      )}
      {stretch && !current && (
        <EmptyState
          title="No row matches the filter"
          action={
            <Button autoFocus onClick={() => setQuery('')}>
              Clear the filter
            </Button>
          }
        >
          The diagram draws the rows that the log shows.
        </EmptyState>
      )}
    </Pane>
  );
}
