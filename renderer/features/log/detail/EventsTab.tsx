import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight } from 'lucide-react';
import { useState } from 'react';
import { formatCount, formatDuration } from '#shared/format';
import type { RowDetail } from '#shared/log/rows';
import { engine } from '../../../state/engine';
import { goToRow } from '../../../state/log/view';
import { useEngineQuery } from '../../../state/queries';
import { IconButton, Notice } from '../../../ui';
import { visibleLines } from '../../../ui/visible-text';
import styles from './detail.module.css';

const PAGE_SIZE = 50;

function Events({ row, eventCount }: RowDetail) {
  const [page, setPage] = useState(0);
  const lastPage = Math.ceil(eventCount / PAGE_SIZE) - 1;
  const start = page * PAGE_SIZE;
  const count = Math.min(PAGE_SIZE, eventCount - start);
  const { data = [], error } = useEngineQuery(['streamEvents', row.id, start, count], () =>
    engine.streamEvents(row.id, start, count),
  );
  const steps = [
    { label: 'First events', icon: ChevronsLeft, to: 0 },
    { label: 'Earlier events', icon: ChevronLeft, to: Math.max(page - 1, 0) },
    { label: 'Later events', icon: ChevronRight, to: Math.min(page + 1, lastPage) },
    { label: 'Last events', icon: ChevronsRight, to: lastPage },
  ];
  return (
    <>
      <header className={styles.sectionHeader}>
        <h3>Events</h3>
        <span>
          {formatCount(start + 1)}–{formatCount(start + count)} of {formatCount(eventCount)}
        </span>
        {lastPage > 0 &&
          steps.map(({ label, icon, to }) => (
            <IconButton key={label} icon={icon} label={label} aria-disabled={to === page} onClick={() => setPage(to)} />
          ))}
      </header>
      {error && <Notice message={error} />}
      <ol key={page} aria-label="Stream events" className={styles.events}>
        {data.map(({ time, raw, rowId }, index) => (
          <li key={index}>
            <div>
              <button type="button" aria-label={`Go to row ${rowId}`} onClick={() => goToRow(rowId)}>
                #{rowId}
              </button>
              +{formatDuration(Math.max(time - row.time, 0))}
            </div>
            <pre>{visibleLines(raw)}</pre>
          </li>
        ))}
      </ol>
    </>
  );
}

export const EventsTab = ({ detail }: { detail: RowDetail }) => <Events key={detail.row.id} {...detail} />;
