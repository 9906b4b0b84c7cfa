import { Lock, RotateCw, Search, TriangleAlert } from 'lucide-react';
import { useAwaited } from '../operations';
import { OperationBar } from '../views/OperationBar';
import { Button, cx, Notice } from '../../ui';
import { summarize } from './report';
import styles from './secrets.module.css';
import type { Review } from './use-review';
import { ValueTable } from './ValueTable';

const UNFINISHED = {
  loading: 'Looking for secrets…',
  cancelled: 'The search for secrets was cancelled',
  failed: 'The search for secrets failed',
};

/** What a file would hide, and what it would show that deserves a look, with the two choices for each. */
export function SecretList({ review, className }: { review: Review; className?: string }) {
  const { report, status, error, choose, retry } = review;
  const showsProgress = useAwaited((awaited) => awaited.report !== undefined);
  const stopped = status === 'cancelled' || status === 'failed';
  const doubt = stopped || !!report?.problem || !!report?.values.some(({ state }) => state === 'doubtful');
  const Icon = doubt ? TriangleAlert : report ? Lock : Search;
  const summary = stopped ? UNFINISHED[status] : report ? summarize(report) : UNFINISHED.loading;
  return (
    <section aria-label="Secrets" aria-busy={status === 'loading'} className={cx(styles.list, className)}>
      <div className={styles.summary} data-doubt={doubt}>
        <Icon />
        {(report || !showsProgress) && (
          <p aria-live="polite" title={summary}>
            {summary}
          </p>
        )}
        <OperationBar kind="report" />
        {stopped && (
          <Button size="small" icon={RotateCw} onClick={retry}>
            Look again
          </Button>
        )}
      </div>
      {!!report?.values.length && <ValueTable values={report.values} onChoose={choose} />}
      {/* Below the rows, which must not move when one of these comes or goes. */}
      {report?.problem && <Notice tone="warning" message={report.problem} />}
      {error && <Notice message={error} />}
    </section>
  );
}
