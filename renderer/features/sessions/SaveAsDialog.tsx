import { Download } from 'lucide-react';
import type { SecretReport } from '#shared/api/secrets';
import { SecretList } from '../../state/secrets/SecretList';
import { useReview } from '../../state/secrets/use-review';
import { Dialog, SubmitButton, toastError, type DialogProps } from '../../ui';
import { writeSession } from './actions';
import styles from './sessions.module.css';

export default function SaveAsDialog({ first, onClose }: DialogProps & { first: Promise<SecretReport | undefined> }) {
  const review = useReview('session', first);
  function save() {
    if (review.choosing) return;
    onClose();
    writeSession().catch(toastError);
  }
  return (
    <Dialog
      size="wide"
      title="Save the session"
      onClose={onClose}
      onSubmit={save}
      closeLabel="Cancel"
      actions={
        <SubmitButton data-start icon={Download}>
          Save…
        </SubmitButton>
      }
    >
      <p className={styles.saveNote}>
        One file with the log, notes and drafts. A doubtful value stays readable unless you mask it, and each choice is
        kept with its server.
      </p>
      <SecretList review={review} />
    </Dialog>
  );
}
