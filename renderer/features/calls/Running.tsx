import { formatProgress, type Progress, type TaskStatus } from '#shared/api/operations';
import { engine } from '../../state/engine';
import { entryId, type EntryRef } from '../../state/window-state';
import { Badge, Button } from '../../ui';
import { cancelCommand } from './commands';
import styles from './entry.module.css';

export const CancelButton = ({ callId }: { callId: string }) => (
  <Button command={cancelCommand.id} onClick={() => engine.cancel(callId)}>
    Cancel
  </Button>
);

export function Running({ at, progress }: { at: EntryRef; progress: Progress | undefined }) {
  return (
    <div className={styles.running}>
      <CancelButton callId={entryId(at)} />
      <div className={styles.progress}>
        <progress aria-label="Progress" max={progress?.total} value={progress?.total ? progress.progress : undefined} />
        <span title={progress?.message}>{progress && formatProgress(progress)}</span>
      </div>
    </div>
  );
}

export function TaskStrip({ task: { taskId, status, message } }: { task: TaskStatus }) {
  return (
    <div role="status" aria-label="Task" className={styles.strip}>
      <span title={taskId}>Task</span>
      <span>{message}</span>
      <Badge tone={status === 'input_required' ? 'warning' : 'accent'}>{status}</Badge>
    </div>
  );
}
