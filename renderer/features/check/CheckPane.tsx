import { RotateCw, Square, X } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { CheckReport } from '#shared/api/check';
import type { ServerState } from '#shared/api/servers';
import { breaksMust, gravestFirst, summarizeCheck } from '#shared/check/report';
import { useDesk } from '../../state/desk/store';
import { engine, useEngineQuery, useWorkspace } from '../../state/engine';
import { Button, IconButton, Notice, Pane, PaneHeader, TextInput } from '../../ui';
import styles from './check.module.css';
import { AdviceRow, ResultRow } from './Rows';
import { closeCheck, startCheck, useCheck } from './store';

const POLL_MS = 150;

function useReport(serverId: string, running: boolean): CheckReport | undefined {
  const [tick, setTick] = useState(0);
  useEffect(() => {
    if (!running) return;
    const timer = setInterval(() => setTick((count) => count + 1), POLL_MS);
    return () => clearInterval(timer);
  }, [running]);
  return useEngineQuery(() => engine.checkReport(serverId), [serverId, running, tick]).data;
}

function Status({ report, running }: { report: CheckReport | undefined; running: boolean }) {
  const progress = useWorkspace(({ operations }) => operations.find(({ kind }) => kind === 'check')?.progress);
  if (running || report?.state === 'running') {
    return (
      <div className={styles.status}>
        <progress aria-label="Progress of the check" value={progress?.progress} max={progress?.total} />
        {progress ? `Probing revision ${progress.message}…` : 'Opening a connection of its own…'}
      </div>
    );
  }
  if (!report) return null;
  const whole = report.state === 'done' && !report.failure;
  return (
    <div
      role="status"
      className={styles.status}
      data-tone={breaksMust(report) ? 'danger' : whole ? 'success' : undefined}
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
  const { origin, error } = useCheck();
  const running = useCheck((check) => check.running !== undefined);
  const report = useReport(config.id, running);
  const cover = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    cover.current?.focus();
    // Choosing something in the list of servers asks for the stage back.
    const unsubscribe = useDesk.subscribe((desk, before) => desk.selection !== before.selection && closeCheck());
    return () => {
      unsubscribe();
      if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
    };
  }, []);
  return (
    <div ref={cover} tabIndex={-1} className={styles.cover} onKeyDown={({ key }) => key === 'Escape' && closeCheck()}>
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
                  onChange={({ target }) => useCheck.setState({ origin: target.value })}
                  onKeyDown={({ key }) => key === 'Enter' && void startCheck(config.id)}
                />
              )}
              <Button
                size="small"
                icon={running ? Square : RotateCw}
                onClick={() => void (running ? engine.cancel(config.id) : startCheck(config.id))}
              >
                {running ? 'Cancel' : 'Check again'}
              </Button>
              <IconButton icon={X} label="Close the check" onClick={closeCheck} />
            </>
          }
        />
        {!error && <Status report={report} running={running} />}
        <div className={styles.report}>
          {error && <Notice className={styles.notice} title="The check did not start" failure={{ message: error }} />}
          {report?.failure && <Notice className={styles.notice} failure={report.failure} />}
          {report && !error && <Report report={report} />}
        </div>
      </Pane>
    </div>
  );
}
