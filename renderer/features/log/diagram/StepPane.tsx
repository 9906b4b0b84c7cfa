import { titleOf, type Step } from '#shared/diagram/step';
import { formatCount } from '#shared/format';
import RowFindings from '../findings/RowFindings';
import { MessageTab } from '../detail/PayloadTabs';
import { useRowDetail } from '../detail/use-row-detail';
import { NoteButton } from '../notes';
import { Notice, PaneHeader } from '../../../ui';
import styles from './diagram.module.css';

export function StepPane({ step: { row, count } }: { step: Step }) {
  const { data: detail, error } = useRowDetail(row.id);
  return (
    <section aria-label="Step" className={styles.step}>
      <PaneHeader title={titleOf(row)} actions={<NoteButton row={row} />}>
        {count > 1 && <span className={styles.aside}>first of {formatCount(count)}</span>}
      </PaneHeader>
      {row.note && (
        <p role="note" className={styles.note}>
          {row.note}
        </p>
      )}
      {row.rules && <RowFindings row={row} />}
      {error && <Notice message={error} />}
      {detail && <MessageTab detail={detail} />}
    </section>
  );
}
