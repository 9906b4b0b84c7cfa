import { ListFilter } from 'lucide-react';
import type { RepeatReport } from '#shared/api/stats';
import { formatCount } from '#shared/format';
import { describeRun, describeStop, formatRate } from '#shared/repeat';
import { closeStats, revealRow, setQuery } from '../../state/log/view';
import { IconButton, Notice, PaneBody, PaneFacts, PaneHeader, visibleText } from '../../ui';
import styles from '../../ui/chart.module.css';
import { Figures, LatencyChart } from '../../ui/LatencyChart';

export default function RepeatReportView({ report }: { report: RepeatReport }) {
  const { succeeded, failed, throughput, latency, errors, rows } = report;
  const stop = describeStop(report);

  function showRows() {
    setQuery(`row:>=${rows.first} row:<=${rows.last}`);
    closeStats();
  }

  return (
    <>
      <PaneHeader
        title="Repeat"
        actions={<IconButton icon={ListFilter} label="Show these calls in the log" onClick={showRows} />}
      >
        <PaneFacts>
          <output>{describeRun(report)}</output>
        </PaneFacts>
      </PaneHeader>
      <PaneBody>
        {stop && <Notice tone={report.stopped === 'cancelled' ? 'neutral' : 'danger'} message={stop} />}
        <Figures
          figures={[
            ['Succeeded', formatCount(succeeded)],
            ['Failed', formatCount(failed)],
            ['Answers/s', formatRate(throughput)],
          ]}
        />
        {errors.length > 0 && (
          <ul className={styles.errors} aria-label="Errors by kind">
            {errors.map(({ kind, count, message, row }) => (
              <li key={kind}>
                <button type="button" title={`Show the first in the log\n${message}`} onClick={() => revealRow(row)}>
                  <strong>
                    {formatCount(count)} × {kind}
                  </strong>{' '}
                  {visibleText(message)}
                </button>
              </li>
            ))}
          </ul>
        )}
        {latency ? <LatencyChart latency={latency} /> : <p>No call was answered, so there is no latency to show.</p>}
      </PaneBody>
    </>
  );
}
