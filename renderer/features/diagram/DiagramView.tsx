import { ChevronDown, ChevronUp, Download, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import { formatCount } from '#shared/format';
import { useLogState } from '../../state/engine';
import { openExport, useExport } from '../exports/store';
import { chosenRow, setQuery, useLog } from '../log/store';
import { Badge, Button, EmptyState, IconButton, Pane, PaneHeader } from '../../ui';
import { Split } from '../../ui/Split';
import { Canvas } from './Canvas';
import styles from './diagram.module.css';
import { StepPane } from './StepPane';
import { moveBy, useSteps } from './steps';
import { closeDiagram } from './store';

function exportDiagram() {
  useExport.setState({ format: 'svg' });
  openExport(useLogState.getState().query.trim() ? 'filter' : 'log');
}

/** Takes the place of the workbench, which stays as it was underneath. */
export default function DiagramView() {
  const [opener] = useState(document.activeElement);
  const rowId = useLog((log) => log.activeId ?? 1);
  const query = useLogState((log) => log.query.trim());
  const total = useLogState((log) => log.total);
  const stretch = useSteps(rowId);
  const current = stretch?.steps.find(({ lastId }) => lastId >= rowId) ?? stretch?.steps.at(-1);
  useEffect(() => {
    // Looking chooses no row, so the details go on following new calls.
    if (chosenRow() !== undefined) moveBy(0);
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, [opener]);
  return createPortal(
    <div
      className={styles.view}
      onKeyDown={({ key, defaultPrevented }) => key === 'Escape' && !defaultPrevented && closeDiagram()}
    >
      <Split id="diagram" label="Resize the step" defaultSize="62%" minSize="16rem" collapsible="second">
        <Pane label="Sequence diagram">
          <PaneHeader
            title="Sequence"
            actions={
              <>
                <IconButton data-repeats icon={ChevronUp} label="Previous step" onClick={() => moveBy(-1)} />
                <IconButton data-repeats icon={ChevronDown} label="Next step" onClick={() => moveBy(1)} />
                <Button
                  data-chrome
                  size="small"
                  variant="ghost"
                  icon={Download}
                  disabled={!current}
                  onClick={exportDiagram}
                >
                  Export…
                </Button>
                <IconButton icon={X} label="Close the diagram" shortcut="Esc" onClick={closeDiagram} />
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
          {stretch && current && <Canvas stretch={stretch} current={current} />}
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
        <Pane label="Step">{current && <StepPane step={current} />}</Pane>
      </Split>
    </div>,
    document.querySelector('main') ?? document.body,
  );
}
