import { BellOff, ChartColumn, CircleX, Download, Workflow, Wrench } from 'lucide-react';
import { formatCount, plural } from '#shared/format';
import { buttonFor } from '../../state/command';
import { useLogState } from '../../state/engine';
import { IconButton, PaneHeader } from '../../ui';
import { diagramCommand, exportCommand, statsCommand } from './commands';
import styles from './filter.module.css';
import { FilterBox } from './FilterBox';
import { setQuery, useLog } from '../../state/log/view';

const QUICK_TERMS = [
  { term: 'is:error', label: 'Only errors', icon: CircleX },
  { term: 'method:tools/call', label: 'Only tool calls', icon: Wrench },
  { term: '-is:notification', label: 'Hide notifications', icon: BellOff },
];

/** Each writes its term into the box, which stays the whole truth about the filter. */
function QuickToggles() {
  const words = useLog((log) => log.query).split(' ');
  return QUICK_TERMS.map(({ term, label, icon }) => {
    const pressed = words.includes(term);
    const toggled = pressed ? words.filter((word) => word !== term) : [term, ...words];
    return (
      <IconButton
        key={term}
        icon={icon}
        label={label}
        aria-pressed={pressed}
        onClick={() => setQuery(toggled.join(' ').trim())}
      />
    );
  });
}

function RowCount() {
  const { matched, total, query, progress } = useLogState();
  return (
    <>
      <span className={styles.count} data-testid="log-count">
        {query.trim() && `${formatCount(matched)} of `}
        {plural(total, 'row')}
      </span>
      {progress !== undefined && <progress className={styles.progress} aria-label="Reading the log" value={progress} />}
    </>
  );
}

export function FilterBar() {
  const showsStats = useLog((log) => log.showsStats === true);
  const empty = useLogState(({ total }) => total === 0);
  return (
    <div className={styles.bar}>
      <PaneHeader
        title="Wire"
        actions={
          <>
            <QuickToggles />
            <IconButton icon={ChartColumn} label="Statistics" aria-pressed={showsStats} onClick={statsCommand.run} />
            <IconButton
              icon={Workflow}
              label="Sequence diagram"
              shortcut={diagramCommand.shortcut}
              onClick={diagramCommand.run}
            />
            <IconButton icon={Download} label="Export" disabled={empty} {...buttonFor(exportCommand)} />
          </>
        }
      >
        <FilterBox />
        <RowCount />
      </PaneHeader>
    </div>
  );
}
