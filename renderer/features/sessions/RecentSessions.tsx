import { FolderOpen } from 'lucide-react';
import { Button, toastError } from '../../ui';
import { pickRecording } from './actions';
import { SessionList, useSessions } from './SessionList';
import styles from './sessions.module.css';

export function RecentSessions() {
  const sessions = useSessions();
  return (
    <section aria-label="Recent sessions" data-chrome className={styles.recent}>
      <header>
        {sessions.length > 0 && <h2>Recent sessions</h2>}
        <Button variant="ghost" size="small" icon={FolderOpen} onClick={() => void pickRecording().catch(toastError)}>
          Open a session file…
        </Button>
      </header>
      {sessions.length > 0 && <SessionList sessions={sessions} first={5} />}
    </section>
  );
}
