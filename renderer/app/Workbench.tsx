import { FirstScreen } from '../connect/FirstScreen';
import { entryId, useDesk } from '../desk/store';
import { LogPanel } from '../log/LogPanel';
import { useSelectedServer } from '../servers/actions';
import { ServerPane } from '../servers/ServerPane';
import { Sidebar } from '../servers/Sidebar';
import { EntryView } from '../tool/EntryView';
import { Pane, PaneBoundary, Split } from '../ui';
import styles from './app.module.css';
import { sidebarSplit } from './commands';
import { StatusBar } from './StatusBar';

function Stage() {
  const selection = useDesk((desk) => desk.selection);
  const server = useSelectedServer();
  if (!server) return <FirstScreen compact />;
  if (selection?.kind && selection.serverId === server.config.id) {
    return <EntryView key={entryId(selection)} server={server} at={selection} />;
  }
  return <ServerPane server={server} />;
}

export default function Workbench() {
  return (
    <>
      <main className={styles.workbench}>
        <Split
          id="sidebar"
          label="Resize the servers"
          defaultSize="15.5rem"
          minSize="11rem"
          collapsible="first"
          ref={sidebarSplit}
        >
          <Pane label="Servers">
            <Sidebar />
          </Pane>
          <Split
            id="stage"
            label="Resize the log"
            direction="vertical"
            defaultSize="47%"
            minSize="8rem"
            collapsible="first"
          >
            <PaneBoundary name="This pane">
              <Stage />
            </PaneBoundary>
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
