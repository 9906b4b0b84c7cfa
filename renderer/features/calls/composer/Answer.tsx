import { Send } from 'lucide-react';
import type { CallResult } from '#shared/api/calls';
import { clip } from '#shared/format';
import { engine } from '../../../state/engine';
import { useEngineQuery } from '../../../state/queries';
import { ResultPane } from '../result/ResultPane';
import type { Run } from '../../../state/entries/runs';
import { EmptyState, PaneHeader } from '../../../ui';
import styles from './composer.module.css';

const SHOWN_CHARS = 10_000;

/** The status line, and the body too where the result pane has no content to draw from it. */
function Received({ result: { answer, outcome } }: { result: CallResult }) {
  const { data } = useEngineQuery(['detail', answer.id], () => engine.detail(answer.id));
  const drawn =
    outcome.type === 'protocol-error' ||
    (outcome.type === 'result' && (outcome.blocks.length > 0 || outcome.structuredPath !== undefined));
  const status = data?.responseHead?.startLine;
  const body = drawn ? undefined : data?.response?.text;
  return (
    (status ?? body) && (
      <div role="group" aria-label="Received" className={styles.received} data-outcome={outcome.type}>
        {status && <code>{status}</code>}
        {body && <pre tabIndex={0}>{clip(body, SHOWN_CHARS)}</pre>}
      </div>
    )
  );
}

export function Answer({ run }: { run: Run }) {
  if (!run.result && !run.running && !run.refusal) {
    return (
      <>
        <PaneHeader title="Result" />
        <EmptyState icon={Send} title="Nothing sent yet">
          Write any message and send it. Nothing in it is corrected.
        </EmptyState>
      </>
    );
  }
  return (
    <>
      <ResultPane run={run} />
      {run.result && <Received key={run.result.answer.id} result={run.result} />}
    </>
  );
}
