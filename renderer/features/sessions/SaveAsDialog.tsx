import { Download } from 'lucide-react';
import type { SecretReport } from '#shared/api/secrets';
import { SecretList } from '../secrets/SecretList';
import { useReview } from '../secrets/use-review';
import { Button, Dialog, toastError } from '../../ui';
import { writeSession } from './actions';
import { closeSaveAs } from './save-as';
import styles from './sessions.module.css';

export default function SaveAsDialog({ first }: { first: Promise<SecretReport | undefined> }) {
  const review = useReview('session', first);
  function save() {
    if (review.choosing) return;
    closeSaveAs();
    writeSession().catch(toastError);
  }
  return (
    <Dialog
      size="wide"
      title="Save the session"
      onClose={closeSaveAs}
      onSubmit={save}
      footer={
        <>
          <Button onClick={closeSaveAs}>Cancel</Button>
          <Button data-start type="submit" variant="primary" icon={Download}>
            Save…
          </Button>
        </>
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
