import { ChevronRight, Download, FolderOpen, Plus } from 'lucide-react';
import { runCommand } from '../../state/commands/command';
import { setCollapsed, useDesk } from '../../state/desk/store';
import { IconButton } from '../../ui';
import { newCommand, openCommand, saveAsCommand } from './commands';
import { SessionList, useSessions } from './SessionList';
import styles from './sessions.module.css';

const BRANCH = 'sessions';

const BUTTONS = [
  { icon: Download, label: 'Save the session as a file', command: saveAsCommand },
  { icon: FolderOpen, label: 'Open a session file', command: openCommand },
  { icon: Plus, label: 'Start an empty session', command: newCommand },
];

export function SessionsSection() {
  const sessions = useSessions();
  const open = useDesk(({ collapsed }) => !collapsed.includes(BRANCH));
  return (
    <section aria-label="Sessions" data-chrome className={styles.section}>
      <header>
        <h2>
          <button type="button" aria-expanded={open} onClick={() => setCollapsed(BRANCH, open)}>
            <ChevronRight /> Sessions
          </button>
        </h2>
        {BUTTONS.map(({ command, ...button }) => (
          <IconButton
            key={command.id}
            {...button}
            shortcut={command.shortcut}
            onClick={() => void runCommand(command)}
          />
        ))}
      </header>
      {open && <SessionList sessions={sessions} first={20} />}
    </section>
  );
}
