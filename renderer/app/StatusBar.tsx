import { Check, SunMoon, TriangleAlert } from 'lucide-react';
import { plural } from '#shared/format';
import { useLogState } from '../engine';
import { useSelectedServer } from '../servers/actions';
import { connectionFacts, StatusDot, STATUS_WORDS } from '../servers/status';
import { Menu } from '../ui';
import styles from './app.module.css';
import { themeCommands } from './commands';

export function StatusBar() {
  const server = useSelectedServer();
  const total = useLogState((log) => log.total);
  const writeError = useLogState((log) => log.writeError);
  return (
    <footer className={styles.status}>
      {server && (
        <>
          <StatusDot status={server.status} />
          <b>{server.config.name}</b>
          <span>{[STATUS_WORDS[server.status.state], ...connectionFacts(server)].join(' · ')}</span>
        </>
      )}
      <span className={styles.count}>{plural(total, 'row')} ·</span>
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
