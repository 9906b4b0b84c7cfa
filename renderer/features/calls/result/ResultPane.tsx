import { CornerDownLeft, Hourglass, ScrollText } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { CallResult } from '#shared/api/calls';
import { formatBytes, formatDuration, plural } from '#shared/format';
import { isErrorState, statusLabel } from '#shared/log/rows';
import { useEngineQuery } from '../../../state/queries';
import { shortcutLabel } from '../../../ui/shortcuts';
import { engine, useLogState } from '../../../state/engine';
import { revealRow, useLog } from '../../../state/log/view';
import { callCommand } from '../commands';
import type { Run } from '../../../state/entries/runs';
import { Badge, CodeEditor, EmptyState, IconButton, Notice, PaneBody, PaneHeader, Tabs, PaneFacts } from '../../../ui';
import { Block } from './Block';
import { JsonTree } from './JsonTree';
import { OutcomeNotice } from './OutcomeNotice';
import styles from './result.module.css';

const VIEWS = [
  { id: 'content', label: 'Content' },
  { id: 'structured', label: 'Structured' },
  { id: 'raw', label: 'Raw' },
] as const;

type View = (typeof VIEWS)[number]['id'];

const BLOCKS_PER_PAGE = 20;

function RawResponse({ rowId }: { rowId: number }) {
  const { data, error, loading } = useEngineQuery(['detail', rowId], () => engine.detail(rowId));
  const response = data?.response;
  if (!response) return !loading && <EmptyState title="No response">{error ?? data?.failure}</EmptyState>;
  return (
    <>
      {response.truncated && (
        <p className={styles.cut}>
          This is the start of {formatBytes(response.bytes)}. Its row in the log can save all of it.
        </p>
      )}
      <CodeEditor label="Response" language={response.format === 'json' ? 'json' : 'text'} value={response.text} />
    </>
  );
}

function ResultBody({ result: { outcome, answer }, view }: { result: CallResult; view: View }) {
  const [shown, setShown] = useState(BLOCKS_PER_PAGE);
  if (outcome.type !== 'result') return null;
  const { blocks, moreBlocks, structuredPath } = outcome;
  if (structuredPath && (view === 'structured' || blocks.length === 0))
    return <JsonTree rowId={answer.id} path={structuredPath} />;
  if (view === 'structured') return <p className={styles.note}>This result has no structuredContent. See Content.</p>;
  if (blocks.length === 0) return <p className={styles.note}>This result has no content. Raw shows what came.</p>;
  return (
    <>
      {blocks.slice(0, shown).map((block, index) => (
        <Block key={index} block={block} answer={answer} />
      ))}
      {blocks.length > shown ? (
        <button type="button" className={styles.more} onClick={() => setShown(shown + BLOCKS_PER_PAGE)}>
          Show more blocks
        </button>
      ) : (
        moreBlocks > 0 && (
          <p className={styles.note}>
            {plural(moreBlocks, 'more block')}: the row in the log can save the whole response.
          </p>
        )
      )}
    </>
  );
}

function Status({ result: { answer, outcome } }: { result: CallResult }) {
  // The request that learns of a task's failure or cancellation is itself a success, as is a round that led nowhere.
  if ((answer.state === 'ok' || answer.state === 'input-required') && outcome.type === 'no-answer')
    return <Badge>no result</Badge>;
  if (answer.state === 'ok' && outcome.type === 'protocol-error')
    return <Badge tone="danger">{outcome.code ?? 'error'}</Badge>;
  const tone = answer.state === 'ok' ? 'success' : isErrorState(answer.state) ? 'danger' : 'neutral';
  return <Badge tone={tone}>{statusLabel(answer)}</Badge>;
}

function Answer({ run: { result, running, refusal } }: { run: Run }) {
  const [view, setView] = useState<View>('content');
  if (!result) {
    return (
      <>
        <PaneHeader title="Result" />
        {refusal ? (
          <PaneBody>
            <Notice tone="warning" title="Nothing was sent" message={refusal} />
          </PaneBody>
        ) : running ? (
          <EmptyState icon={Hourglass} title="Waiting for the server" />
        ) : (
          <EmptyState icon={CornerDownLeft} title="No result yet">
            Press {shortcutLabel(callCommand.shortcut ?? '')} to send the request.
          </EmptyState>
        )}
      </>
    );
  }
  const { answer, outcome, rowId } = result;
  return (
    <>
      <PaneHeader
        actions={
          <>
            <Tabs label="Result view" tabs={VIEWS} value={view} onChange={setView} />
            <IconButton icon={ScrollText} label="Show in the log" onClick={() => revealRow(rowId)} />
          </>
        }
      >
        <Status result={result} />
        <PaneFacts>
          {answer.durationMs !== undefined && `${formatDuration(answer.durationMs)} · `}
          {formatBytes(answer.size)}
        </PaneFacts>
      </PaneHeader>
      <div className={styles.result} aria-busy={running}>
        {view === 'raw' ? (
          <RawResponse rowId={answer.id} />
        ) : (
          <PaneBody key={answer.id}>
            <OutcomeNotice outcome={outcome} />
            <ResultBody result={result} view={view} />
          </PaneBody>
        )}
      </div>
    </>
  );
}

/** The result is drawn first, and calls in quick succession do not pay for details that nobody reads. */
const SETTLE_MS = 400;

/** Puts a finished call in the details pane, unless the person has chosen a row there. */
function useCallInDetails(rowId: number | undefined): void {
  useEffect(() => {
    if (rowId === undefined) return;
    const timer = setTimeout(() => {
      if (!useLog.getState().chosen) useLog.setState({ activeId: rowId, anchorId: undefined, selection: [] });
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [rowId]);
}

/** The log messages that the server sent during a call. Each leads to its row. */
function CallLogs({ rowId, running }: { rowId: number; running: boolean }) {
  const total = useLogState((log) => running && log.total);
  const { data: rows = [] } = useEngineQuery(['callLogs', rowId, total], () => engine.callLogs(rowId));
  if (rows.length === 0) return null;
  return (
    <div role="log" aria-label="Log messages" className={styles.logs}>
      <div>
        {rows.map(({ id, name, preview }) => (
          <button key={id} type="button" title="Go to its row" onClick={() => revealRow(id)}>
            <span data-level={name}>{name}</span>
            {preview}
          </button>
        ))}
      </div>
    </div>
  );
}

export function ResultPane({ run }: { run: Run }) {
  const rowId = run.running ? run.active?.rowId : run.result?.rowId;
  useCallInDetails(run.running ? undefined : rowId);
  return (
    <>
      <Answer run={run} />
      {rowId !== undefined && <CallLogs key={rowId} rowId={rowId} running={run.running} />}
    </>
  );
}
