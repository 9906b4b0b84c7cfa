import { useEffect } from 'react';
import { CheckHost } from '../features/check/CheckHost';
import { SignInPrompts } from '../features/auth/SignInPrompts';
import { isComposer } from '../features/composer/store';
import { FirstScreen } from '../features/connect/FirstScreen';
import { entryId, useDesk } from '../state/desk/store';
import { DiagramHost } from '../features/diagram/DiagramHost';
import { useWorkspace } from '../state/engine';
import { LogPanel } from '../features/log/LogPanel';
import { useSelectedServer } from '../features/servers/actions';
import { ChangeSummary } from '../features/servers/ChangeMarks';
import { useRepeatedCalls } from '../features/sessions/repeated-calls';
import { ServerPane } from '../features/servers/ServerPane';
import { Sidebar } from '../features/servers/Sidebar';
import { EntryView } from '../features/entry/EntryView';
import { Pane, PaneBoundary } from '../ui';
import { Split } from '../ui/Split';
import { deferred } from '../ui/deferred';
import styles from './app.module.css';
import { sidebarSplit, stageSplit, workbench } from './commands';
import { StatusBar } from './StatusBar';

const Composer = deferred(() => import('../features/composer/Composer'));
const QuestionDock = deferred(() => import('../features/questions/QuestionDock'));

function Stage() {
  const selection = useDesk((desk) => desk.selection);
  const server = useSelectedServer();
  useRepeatedCalls();
  if (!server) return <FirstScreen compact />;
  if (server.status.state === 'asking') return <ServerPane key={server.config.id} server={server} />;
  if (selection?.kind && selection.serverId === server.config.id) {
    return <EntryView key={entryId(selection)} server={server} at={selection} />;
  }
  if (selection?.serverId === server.config.id && isComposer(selection))
    return <Composer key={server.config.id} server={server} />;
  return <ServerPane key={server.config.id} server={server} />;
}

function Questions() {
  const questions = useWorkspace((workspace) => workspace.questions);
  const firstId = questions[0]?.id;
  useEffect(() => {
    if (firstId) stageSplit.current?.expand();
  }, [firstId]);
  return firstId && <QuestionDock questions={questions} />;
}

function GuardedStage() {
  const selection = useDesk((desk) => desk.selection);
  return (
    <PaneBoundary name="This pane" subject={selection}>
      <Stage />
      <CheckHost />
    </PaneBoundary>
  );
}

export default function Workbench() {
  return (
    <>
      <main className={styles.workbench}>
        <h1 className="visually-hidden">Wirelens</h1>
        <Split
          id="sidebar"
          label="Resize the servers"
          defaultSize="14rem"
          minSize="11rem"
          collapsible="first"
          ref={sidebarSplit}
          elementRef={workbench}
        >
          <Pane label="Servers">
            <Sidebar />
          </Pane>
          <Split
            id="stage"
            label="Resize the log"
            ref={stageSplit}
            direction="vertical"
            defaultSize="47%"
            minSize="8rem"
            collapsible="first"
          >
            <div className={styles.stage}>
              <SignInPrompts onAsk={() => stageSplit.current?.expand()} />
              <ChangeSummary />
              <GuardedStage />
              <Questions />
            </div>
            <PaneBoundary name="The log">
              <LogPanel />
            </PaneBoundary>
          </Split>
        </Split>
        <PaneBoundary name="The diagram">
          <DiagramHost />
        </PaneBoundary>
      </main>
      <StatusBar />
    </>
  );
}
