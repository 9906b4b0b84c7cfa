import { Minimize2, SunMoon } from 'lucide-react';
import { ServerStatusItem } from '../features/servers/status';
import { SessionStatus } from '../features/sessions/SessionStatus';
import { Slot } from '../state/feature';
import { Button, Menu, restorePanes, useEnlarged } from '../ui';
import styles from './app.module.css';
import { enlargeCommand, themeCommands } from './commands';

export function StatusBar() {
  const enlarged = useEnlarged((id) => id !== undefined);
  return (
    <footer className={styles.status}>
      <ServerStatusItem />
      <Slot name="status" />
      {enlarged && (
        <Button size="small" variant="ghost" icon={Minimize2} shortcut={enlargeCommand.shortcut} onClick={restorePanes}>
          Show all panes
        </Button>
      )}
      <SessionStatus />
      <Menu label="Theme" icon={SunMoon} items={themeCommands.map(({ title, run }) => ({ label: title, run }))} />
    </footer>
  );
}
