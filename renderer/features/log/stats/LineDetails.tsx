import { formatBytes, formatCount } from '#shared/format';
import { Button, PaneBody, PaneHeader } from '../../../ui';
import { Figures, LatencyChart } from '../../../ui/LatencyChart';
import { keyOf, labelOf, showRows, termsOf } from './lines';
import { useStatistics, useStats } from './store';

/** The chosen line of the statistics, or their total. */
export default function LineDetails() {
  const statistics = useStatistics();
  const chosen = useStats((stats) => stats.chosen);
  const line = statistics?.lines.find((each) => keyOf(each) === chosen) ?? statistics?.total;
  if (!line) return null;
  const { count, errors, bytes, latency } = line;
  return (
    <>
      <PaneHeader
        title={labelOf(line)}
        actions={
          <Button size="small" onClick={() => showRows(termsOf(line))}>
            Show the rows
          </Button>
        }
      />
      <PaneBody>
        <Figures
          figures={[
            ['Rows', formatCount(count)],
            ['Answered', formatCount(latency?.samples ?? 0)],
            ['Errors', formatCount(errors)],
            ['Size', formatBytes(bytes)],
            ['Mean size', formatBytes(bytes / Math.max(count, 1))],
          ]}
        />
        {latency ? (
          <LatencyChart latency={latency} />
        ) : (
          <p>Only a request that the server answered has a latency. Choose a line that has some, or make a call.</p>
        )}
      </PaneBody>
    </>
  );
}
