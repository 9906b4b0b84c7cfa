import { ArrowDown, ArrowUp, ChartColumn } from 'lucide-react';
import type { StatsLine } from '#shared/api/stats';
import { formatBytes, formatCount, plural } from '#shared/format';
import { formatLatency, type Latency } from '#shared/stats/latency';
import { useLogState } from '../../../state/engine';
import { EmptyState, PaneFacts, PaneFooter, Tabs, visibleText } from '../../../ui';
import { keyOf, labelOf, showRows, termsOf } from './lines';
import { useStatistics, useStats, type SortKey } from './store';
import styles from './table.module.css';

const GROUPINGS = [
  { id: 'name', label: 'By tool' },
  { id: 'method', label: 'By method' },
  { id: 'server', label: 'By server' },
] as const;

const PERCENTILES = ['p50', 'p95', 'p99'] as const;

function ascending(by: SortKey, a: StatsLine, b: StatsLine): number {
  if (by === 'label') return Number(labelOf(a) > labelOf(b)) - Number(labelOf(a) < labelOf(b));
  if (by === 'count' || by === 'errors' || by === 'bytes') return a[by] - b[by];
  // A line with no latency is neither the fastest nor the slowest.
  return a.latency && b.latency ? a.latency[by] - b.latency[by] : 0;
}

function sorted(lines: StatsLine[], { by, descending }: { by: SortKey; descending: boolean }): StatsLine[] {
  const blank = (line: StatsLine) => Number(!line.latency && PERCENTILES.some((name) => name === by));
  return lines.toSorted((a, b) => blank(a) - blank(b) || ascending(by, a, b) * (descending ? -1 : 1));
}

function Heading({ by, title }: { by: SortKey; title: string }) {
  const sort = useStats((stats) => stats.sort);
  const active = sort.by === by;
  const order = sort.descending ? 'descending' : 'ascending';
  const descending = active ? !sort.descending : by !== 'label';
  return (
    <th scope="col" data-column={by} aria-sort={active ? order : undefined}>
      <button type="button" onClick={() => useStats.setState({ sort: { by, descending } })}>
        {title}
        {active && (sort.descending ? <ArrowDown /> : <ArrowUp />)}
      </button>
    </th>
  );
}

/** Drawn on the axis of all lines together, so that lines can be compared by eye. */
function Spark({ latency: { histogram }, axis }: { latency: Latency; axis: Latency['histogram'] }) {
  const first = axis.findIndex(({ from }) => from === histogram[0]?.from);
  const tallest = Math.max(...histogram.map(({ count }) => count));
  const bars = histogram.map(({ count }, bin) =>
    count ? `M${first + bin} 1v-${Math.max(count / tallest, 0.1)}h.85V1z` : '',
  );
  return (
    <svg aria-hidden viewBox={`0 0 ${Math.max(axis.length, 8)} 1`} preserveAspectRatio="none">
      <path d={bars.join('')} />
    </svg>
  );
}

function Line({ line, axis, showsServer }: { line: StatsLine; axis: Latency['histogram']; showsServer: boolean }) {
  const key = keyOf(line);
  const isChosen = useStats(({ chosen }) => chosen === key);
  const { server = '', method, name, count, errors, bytes, latency } = line;
  const label = labelOf(line);
  const choose = () => useStats.setState({ chosen: key });
  return (
    <tr aria-current={isChosen || undefined} onFocus={choose} onPointerDown={choose}>
      <th scope="row" data-column="label">
        <button type="button" title={`Show the rows of ${label}`} onClick={() => showRows(termsOf(line))}>
          {showsServer && method !== undefined && <small>{visibleText(server)} </small>}
          {method === undefined ? label : visibleText(method)} {name && <b>{visibleText(name)}</b>}
        </button>
      </th>
      <td>{formatCount(count)}</td>
      <td data-column="errors">
        {errors > 0 ? (
          <button type="button" title="Show these errors" onClick={() => showRows([...termsOf(line), 'is:error'])}>
            {formatCount(errors)}
          </button>
        ) : (
          0
        )}
      </td>
      <td data-column="bytes">{formatBytes(bytes)}</td>
      {PERCENTILES.map((percentile) => (
        <td key={percentile}>{latency && formatLatency(latency[percentile])}</td>
      ))}
      <td data-column="spark">{latency && <Spark latency={latency} axis={axis} />}</td>
    </tr>
  );
}

export default function StatsTable() {
  const { grouping, sort } = useStats();
  const statistics = useStatistics();
  const query = useLogState((log) => log.query);
  if (!statistics) return null;
  const { total, lines, moreLines } = statistics;
  const axis = total.latency?.histogram ?? [];
  const showsServer = lines.some(({ server }) => server !== lines[0]?.server);
  return (
    <>
      <div className={styles.scroller}>
        {total.count === 0 ? (
          <EmptyState icon={ChartColumn} title="No rows to count">
            {query.trim() ? 'Change or clear the filter.' : 'Connect to a server and make a call.'}
          </EmptyState>
        ) : (
          <table aria-label="Statistics" className={styles.table}>
            <thead>
              <tr>
                <Heading by="label" title={grouping === 'server' ? 'Server' : 'Message'} />
                <Heading by="count" title="Count" />
                <Heading by="errors" title="Errors" />
                <Heading by="bytes" title="Size" />
                {PERCENTILES.map((percentile) => (
                  <Heading key={percentile} by={percentile} title={percentile} />
                ))}
                <th scope="col" data-column="spark">
                  Latency
                </th>
              </tr>
            </thead>
            <tbody>
              {sorted(lines, sort).map((line) => (
                <Line key={keyOf(line)} line={line} axis={axis} showsServer={showsServer} />
              ))}
            </tbody>
            <tfoot>
              <Line line={total} axis={axis} showsServer={false} />
            </tfoot>
          </table>
        )}
      </div>
      <PaneFooter>
        <Tabs
          label="Grouping"
          tabs={GROUPINGS}
          value={grouping}
          onChange={(chosen) => useStats.setState({ grouping: chosen })}
        />
        {moreLines > 0 && <PaneFacts>Filter to see {plural(moreLines, 'more line')} with fewer rows.</PaneFacts>}
      </PaneFooter>
    </>
  );
}
