import { LogPanel } from '../features/log/LogPanel';
import { ServerList } from '../features/servers/ServerList';
import { slot } from '../state/feature';
import { tabArea } from '../state/tabs';
import { Pane, PaneBoundary } from '../ui';
import { Split } from '../ui/Split';
import styles from './app.module.css';
import { sidebar } from './commands';
import { StatusBar } from './StatusBar';
import { TabArea } from './TabArea';

export default function Workbench() {
  return (
    <>
      <main className={styles.workbench}>
        <h1 className="visually-hidden">Wirelens</h1>
        <Split
          id="servers"
          label="Resize the servers"
          defaultSize="16rem"
          minSize="11rem"
          collapsible="first"
          ref={sidebar}
        >
          <Pane label="Servers">
            <div className={styles.sidebar}>
              <ServerList />
              {/* They stack up from the bottom edge. */}
              {slot('sidebar')
                .map((Section, index) => <Section key={index} />)
                .toReversed()}
            </div>
          </Pane>
          <Split
            id="tabs"
            label="Resize the log"
            ref={tabArea}
            direction="vertical"
            defaultSize="55%"
            minSize="8rem"
            collapsible="first"
          >
            <TabArea />
            <PaneBoundary name="The log">
              <LogPanel />
            </PaneBoundary>
          </Split>
        </Split>
      </main>
      <StatusBar />
    </>
  );
}
