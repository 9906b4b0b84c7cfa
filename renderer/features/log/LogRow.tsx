import { ArrowLeft, ArrowRight, CircleDot, CircleX, StickyNote, Terminal, TriangleAlert } from 'lucide-react';
import { memo, type Ref } from 'react';
import { clip, formatBytes, formatDuration } from '#shared/format';
import { isErrorState, isProbe, statusLabel, type Row } from '#shared/log/rows';
import { RowMark } from './findings/LevelMark';
import styles from './list.module.css';
import { visibleText } from '../../ui/visible-text';

export const rowElementId = (id: number): string => `log-row-${id}`;

const HEADINGS = {
  number: '#',
  direction: <span className="visually-hidden">Direction</span>,
  server: 'Server',
  message: 'Message',
  status: 'Status',
  size: 'Size',
  duration: 'Time',
  timing: <span className="visually-hidden">Timing</span>,
};

export function HeadingRow({ ref }: { ref: Ref<HTMLDivElement> }) {
  return (
    <div ref={ref} role="row" aria-rowindex={1} className={styles.heading}>
      {Object.entries(HEADINGS).map(([column, title]) => (
        <div key={column} role="columnheader" data-column={column}>
          {title}
        </div>
      ))}
    </div>
  );
}

const MARKS = {
  out: { Icon: ArrowRight, label: 'To the server' },
  in: { Icon: ArrowLeft, label: 'From the server' },
  stderr: { Icon: Terminal, label: 'Standard error' },
  stray: { Icon: TriangleAlert, label: 'Not JSON-RPC' },
  event: { Icon: CircleDot, label: 'Event' },
};

const markOf = ({ kind, direction }: Row) => (kind === 'stderr' || kind === 'stray' ? kind : (direction ?? 'event'));

/** On a log scale, so that a stream of an hour leaves 3 ms and 30 ms apart. */
const barWidth = (durationMs: number, slowestMs: number) =>
  `${(100 * Math.log1p(durationMs)) / Math.log1p(Math.max(slowestMs, durationMs, 100))}%`;

interface LogRowProps extends Row {
  position: number;
  slowestMs: number;
  active: boolean;
  selected: boolean;
  /** Part of the same call as the active row. */
  related: boolean;
}

/** Takes the row's fields as props, so that a fresh copy of an unchanged row draws nothing. */
export const LogRow = memo(function LogRow(row: LogRowProps) {
  const { id, kind, state, parent, durationMs } = row;
  const mark = markOf(row);
  const { Icon, label } = MARKS[mark];
  return (
    <div
      id={rowElementId(id)}
      role="row"
      aria-rowindex={row.position + 2}
      aria-selected={row.selected}
      className={styles.row}
      data-row={id}
      data-kind={kind}
      data-state={state}
      data-error={isErrorState(state) || undefined}
      data-level={row.method === 'notifications/message' ? row.name : undefined}
      data-related={row.related || undefined}
      data-active={row.active || undefined}
    >
      <div role="gridcell" data-column="number">
        {id}
      </div>
      <div role="gridcell" data-column="direction" data-mark={mark} title={label}>
        <Icon />
      </div>
      <div role="gridcell" data-column="server" title={visibleText(row.server)}>
        {visibleText(row.server)}
      </div>
      <div role="gridcell" data-column="message">
        {parent !== undefined && (
          <span
            role="img"
            className={styles.branch}
            aria-label={`Part of row ${parent}`}
            title={`Part of row ${parent}`}
          />
        )}
        {isProbe(row.origin) && <span className={styles.origin}>{row.origin} </span>}
        <span className={styles.method}>{visibleText(row.method)}</span>{' '}
        {row.name && <span className={styles.name}>{visibleText(row.name)} </span>}
        {row.level && row.rules && <RowMark level={row.level} rules={row.rules} />}
        {row.note && (
          <span className={styles.note} title={clip(row.note, 1000)}>
            <StickyNote role="img" aria-hidden={false} aria-label="Note" /> {clip(row.note, 60)}
          </span>
        )}
        <span className={styles.preview}>{visibleText(row.preview)}</span>
      </div>
      <div role="gridcell" data-column="status">
        {isErrorState(state) && <CircleX />}
        {statusLabel(row)}
      </div>
      <div role="gridcell" data-column="size">
        {kind !== 'event' && formatBytes(row.size)}
      </div>
      <div role="gridcell" data-column="duration">
        {durationMs !== undefined && formatDuration(durationMs)}
      </div>
      <div role="gridcell" data-column="timing">
        {durationMs !== undefined && <span style={{ width: barWidth(durationMs, row.slowestMs) }} />}
      </div>
    </div>
  );
});
