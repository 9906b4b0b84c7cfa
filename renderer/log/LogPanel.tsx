import { useLogState } from '../engine';
import { Notice, Pane, Split } from '../ui';
import { DetailPane } from './detail/DetailPane';
import { FilterBar } from './FilterBar';
import { LogList } from './LogList';

export function LogPanel() {
  const writeError = useLogState((log) => log.writeError);
  return (
    <Split id="log" label="Resize the row details" defaultSize="60%" minSize="16rem" collapsible="second">
      <Pane label="Wire">
        <FilterBar />
        {writeError && <Notice title="The recording cannot be written" failure={{ message: writeError }} />}
        <LogList />
      </Pane>
      <Pane label="Row details">
        <DetailPane />
      </Pane>
    </Split>
  );
}
