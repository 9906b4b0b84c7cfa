import { Check, TriangleAlert } from 'lucide-react';
import { plural } from '#shared/format';
import { runCommand } from '../../state/command';
import { useLogState, useWorkspace } from '../../state/engine';
import { renameCommand } from './commands';
import styles from './sessions.module.css';

export function SessionStatus() {
  const total = useLogState((log) => log.total);
  const name = useWorkspace(({ session }) => session?.name);
  const writeError = useLogState((log) => log.writeError);
  return (
    <>
      <button
        type="button"
        className={styles.name}
        title="Name the session"
        onClick={() => void runCommand(renameCommand)}
      >
        {name}
      </button>
      <span className={styles.count}>· {plural(total, 'row')} ·</span>
      {writeError ? (
        <span role="alert" className={styles.unsaved} title={writeError}>
          <TriangleAlert /> Not saved: {writeError}
        </span>
      ) : (
        <span>
          <Check /> saved
        </span>
      )}
    </>
  );
}
