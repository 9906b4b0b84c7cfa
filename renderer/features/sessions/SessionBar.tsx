import { FileText, Radio, TriangleAlert, Unplug, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { isTapSession } from '#shared/api/tap';
import { plural } from '#shared/format';
import { buttonFor } from '../../state/command';
import { useWorkspace } from '../../state/engine';
import { Button } from '../../ui';
import { resumeAllCommand } from './commands';
import { isDown } from '../../state/resume';
import styles from './sessions.module.css';

function Fact({ icon: Icon, warns, children }: { icon: LucideIcon; warns?: boolean; children: ReactNode }) {
  return (
    <span data-warns={warns}>
      <Icon /> {children}
    </span>
  );
}

/** What is out of the ordinary about the open session. Usually nothing. */
export function SessionBar() {
  const session = useWorkspace((workspace) => workspace.session);
  // A lone server has its own notice, with the same offer.
  const down = useWorkspace(({ servers }) => servers.length > 1 && servers.every(isDown));
  if (!session) return null;
  const { id, source, following, damagedLines, problem } = session;
  if (!source && !following && !damagedLines && !problem && !down) return null;
  return (
    <div role="status" aria-label="About this session" className={styles.bar}>
      {problem && (
        <Fact icon={TriangleAlert} warns>
          {problem}
        </Fact>
      )}
      {source && (
        <Fact icon={FileText}>
          Browsing <code>{source}</code>. The file is never changed.
        </Fact>
      )}
      {following && (
        <Fact icon={Radio}>
          Following live:{' '}
          {isTapSession(id) ? 'a tap is recording a host and its server' : 'another process is writing this log'}.
        </Fact>
      )}
      {damagedLines > 0 && (
        <Fact icon={TriangleAlert} warns>
          {plural(damagedLines, 'damaged line')} left out. The rest is intact.
        </Fact>
      )}
      {down && !following && (
        <Fact icon={Unplug}>
          No server is connected.{' '}
          <Button size="small" variant="primary" {...buttonFor(resumeAllCommand)}>
            Resume all
          </Button>
        </Fact>
      )}
    </div>
  );
}
