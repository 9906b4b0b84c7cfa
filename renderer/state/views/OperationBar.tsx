import { Square } from 'lucide-react';
import { Button } from '../../ui';
import { useWorkspace } from '../engine';
import { cancelOperation, useAwaited, type WorkKind } from '../operations';
import styles from './views.module.css';

/** The progress of long work, with the way to stop it. `banner` is for its place across the window. */
export function OperationBar({ kind, banner }: { kind: WorkKind; banner?: boolean }) {
  const title = useAwaited((awaited) => awaited[kind]);
  const share = useWorkspace(({ operations }) => operations.findLast(({ id }) => id === kind)?.progress?.progress);
  if (!title) return null;
  return (
    <div className={styles.operation} data-banner={banner}>
      <span role="status">{title}</span>
      <progress aria-label={title} value={share} />
      <Button size="small" icon={Square} onClick={() => cancelOperation(kind)}>
        Cancel
      </Button>
    </div>
  );
}
