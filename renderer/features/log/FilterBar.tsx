import { BellOff, ChartColumn, CircleX, Download, Workflow, Wrench } from 'lucide-react';
import { formatCount, plural } from '#shared/format';
import { diagramCommands } from '../diagram/commands';
import { useLogState } from '../../state/engine';
import { exportCommand } from '../exports/commands';
import { toggleStats, useStats } from '../stats/store';
import { IconButton, PaneHeader } from '../../ui';
import styles from './filter.module.css';
import { FilterBox } from './FilterBox';
import { setQuery, useLog } from './store';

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

function ExportButton() {
  const empty = useLogState(({ total }) => total === 0);
  const { shortcut, run } = exportCommand;
  return <IconButton icon={Download} label="Export" shortcut={shortcut} disabled={empty} onClick={run} />;
}

export function FilterBar() {
  const showsStats = useStats((stats) => stats.open);
  return (
    <div className={styles.bar}>
      <PaneHeader
        title="Wire"
        actions={
          <>
            <QuickToggles />
            <IconButton icon={ChartColumn} label="Statistics" aria-pressed={showsStats} onClick={toggleStats} />
            {diagramCommands.map(({ id, shortcut, run }) => (
              <IconButton key={id} icon={Workflow} label="Sequence diagram" shortcut={shortcut} onClick={run} />
            ))}
            <ExportButton />
          </>
        }
      >
        <FilterBox />
        <RowCount />
      </PaneHeader>
    </div>
  );
}
