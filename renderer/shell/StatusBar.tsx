import { Check, SunMoon, TriangleAlert } from 'lucide-react';
import { plural } from '#shared/format';
import { UnverifiedBadge } from '../features/auth/UnverifiedBadge';
import { runCommand } from '../state/commands/command';
import { useLogState, useWorkspace } from '../state/engine';
import { FindingsCount } from '../features/findings/FindingsCount';
import { renameCommand } from '../features/sessions/commands';
import { useSelectedServer } from '../features/servers/actions';
import { connectionFacts, StatusDot, statusWord } from '../features/servers/status';
import { Menu } from '../ui';
import styles from './app.module.css';
import { themeCommands } from './commands';

export function StatusBar() {
  const server = useSelectedServer();
  const total = useLogState((log) => log.total);
  const name = useWorkspace(({ session }) => session?.name);
  const writeError = useLogState((log) => log.writeError);
  return (
    <footer className={styles.status}>
      {server && (
        <>
          <StatusDot status={server.status} />
          <b>{server.config.name}</b>
          <span>{[statusWord(server.status), ...connectionFacts(server)].join(' · ')}</span>
          <UnverifiedBadge config={server.config} />
        </>
      )}
      <FindingsCount />
      <button
        type="button"
        className={styles.session}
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
      <Menu label="Theme" icon={SunMoon} items={themeCommands.map(({ title, run }) => ({ label: title, run }))} />
    </footer>
  );
}
