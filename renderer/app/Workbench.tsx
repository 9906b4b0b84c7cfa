import { useEffect } from 'react';
import { CheckHost } from '../check/CheckHost';
import { SignInPrompts } from '../auth/SignInPrompts';
import { isComposer } from '../composer/store';
import { FirstScreen } from '../connect/FirstScreen';
import { entryId, useDesk } from '../desk/store';
import { DiagramHost } from '../diagram/DiagramHost';
import { useWorkspace } from '../engine';
import { LogPanel } from '../log/LogPanel';
import { useSelectedServer } from '../servers/actions';
import { ChangeSummary } from '../servers/ChangeMarks';
import { useRepeatedCalls } from '../sessions/repeated-calls';
import { ServerPane } from '../servers/ServerPane';
import { Sidebar } from '../servers/Sidebar';
import { EntryView } from '../entry/EntryView';
import { Pane, PaneBoundary } from '../ui';
import { Split } from '../ui/Split';
import { deferred } from '../ui/deferred';
import styles from './app.module.css';
import { sidebarSplit, stageSplit, workbench } from './commands';
import { StatusBar } from './StatusBar';

const Composer = deferred(() => import('../composer/Composer'));
const QuestionDock = deferred(() => import('../questions/QuestionDock'));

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
