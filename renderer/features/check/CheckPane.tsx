import { RotateCw, Square } from 'lucide-react';
import { useState } from 'react';
import type { CheckReport } from '#shared/api/check';
import type { OperationState } from '#shared/api/operations';
import type { ServerState } from '#shared/api/servers';
import { breaksMust, gravestFirst, standingOf, summarizeCheck } from '#shared/check/report';
import { errorMessage } from '#shared/format';
import { engine, sessionStore, useWorkspace } from '../../state/engine';
import { useEngineQuery } from '../../state/queries';
import { Button, Notice, Pane, PaneHeader, TextInput } from '../../ui';
import styles from './check.module.css';
import { AdviceRow, ResultRow } from './Rows';

/** Outlives the tab, which is drawn only while it is the active one. */
const useOrigin = sessionStore(() => '');

function Status({ report, running }: { report: CheckReport | undefined; running: OperationState | undefined }) {
  const progress = running?.progress;
  if (running || report?.state === 'running') {
    return (
      <div className={styles.status}>
        <progress aria-label="Progress of the check" value={progress?.progress} max={progress?.total} />
        {progress ? `Probing revision ${progress.message}…` : 'Opening a connection of its own…'}
      </div>
    );
  }
  if (!report) return <div className={styles.status}>No check has run since the session was opened.</div>;
  const whole = report.state === 'done' && !report.failure;
  const breaksShould = report.results.some((result) => standingOf(result) === 'SHOULD');
  return (
    <div
      role="status"
      className={styles.status}
      data-tone={breaksMust(report) ? 'danger' : breaksShould ? 'warning' : whole ? 'success' : undefined}
    >
      <strong>
        {!whole && (report.failure ? 'Incomplete. ' : 'Cancelled. ')}
        {report.results.length > 0 && summarizeCheck(report)}
      </strong>
      <span>{report.revisions.join(' and ')}</span>
    </div>
  );
}

function Report({ report }: { report: CheckReport }) {
  const results = gravestFirst(report.results);
  const list = (passed: boolean) =>
    results
      .filter(({ outcome }) => (outcome === 'passed') === passed)
      .map((result) => <ResultRow key={`${result.rule} ${result.revision}`} result={result} />);
  return (
    <ul data-revisions={report.revisions.length}>
      {list(false)}
      {report.advice.map((advice) => (
        <AdviceRow key={`${advice.topic} ${advice.revision}`} advice={advice} />
      ))}
      {list(true)}
    </ul>
  );
}

export default function CheckPane({ server: { config } }: { server: ServerState }) {
  const origin = useOrigin();
  const [error, setError] = useState<string>();
  const running = useWorkspace(({ operations }) => operations.find(({ id }) => id === config.id));
  const version = useWorkspace((workspace) => workspace.reportVersion);
  const { data: report, loading } = useEngineQuery(['checkReport', config.id, version], () =>
    engine.checkReport(config.id),
  );

  function start() {
    setError(undefined);
    engine.runCheck(config.id, { origin: origin.trim() }).catch((failure: unknown) => setError(errorMessage(failure)));
  }

  return (
    <Pane label="Check">
      <PaneHeader
        title={`Check of ${config.name}`}
        actions={
          <>
            {config.target.kind === 'url' && (
              <TextInput
                className={styles.origin}
                aria-label="Origin of a browser client"
                title="Enter the address of a page, to learn whether it could use this server"
                placeholder="Origin of a browser client"
                value={origin}
                onText={(text) => useOrigin.setState(text, true)}
                onKeyDown={({ key }) => key === 'Enter' && start()}
              />
            )}
            <Button
              size="small"
              icon={running ? Square : RotateCw}
              onClick={() => void (running ? engine.cancel(config.id) : start())}
            >
              {running ? 'Cancel' : report ? 'Check again' : 'Run the check'}
            </Button>
          </>
        }
      />
      {!error && (report || running || !loading) && <Status report={report} running={running} />}
      <div className={styles.report}>
        {error && <Notice className={styles.notice} title="The check did not start" message={error} />}
        {report?.failure && <Notice className={styles.notice} failure={report.failure} />}
        {report && !error && <Report report={report} />}
      </div>
    </Pane>
  );
}
