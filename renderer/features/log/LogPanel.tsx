import { useLogState } from '../../state/engine';
import { useLog } from '../../state/log/view';
import { TimelineStrip } from './stats/TimelineStrip';
import { deferred, Notice, Pane } from '../../ui';
import { Split } from '../../ui/Split';
import { DetailPane } from './detail/DetailPane';
import { FilterBar } from './FilterBar';
import { LogList } from './LogList';

const FindingsPanel = deferred(() => import('./findings/FindingsPanel'));
const StatsTable = deferred(() => import('./stats/StatsTable'));
const LineDetails = deferred(() => import('./stats/LineDetails'));

export function LogPanel() {
  const showsStats = useLog((log) => log.showsStats);
  const writeError = useLogState((log) => log.writeError);
  const showsFindings = useLog((log) => log.showsFindings);
  return (
    <Split id="log" label="Resize the row details" defaultSize="60%" minSize="16rem" collapsible="second">
      <Pane label="Wire">
        <FilterBar />
        {writeError && <Notice title="The recording cannot be written" message={writeError} />}
        <TimelineStrip />
        {showsFindings && <FindingsPanel />}
        {showsStats ? <StatsTable /> : <LogList />}
      </Pane>
      <Pane label="Row details">{showsStats ? <LineDetails /> : <DetailPane />}</Pane>
    </Split>
  );
}
