import type { LucideIcon } from 'lucide-react';
import type { ServerState } from '#shared/api/servers';
import { isDown, offerToResume } from '../../state/resume';
import { Button } from '../../ui';
import { callCommand } from './commands';

interface CallButtonProps {
  server: ServerState;
  icon: LucideIcon;
  ready: boolean;
  running: boolean;
  onSend: () => void;
  children: string;
}

/** While the server is down it offers to connect, and leaves the accent to the notice that does the same. */
export function CallButton({ server, ready, running, onSend, ...look }: CallButtonProps) {
  const down = isDown(server);
  return (
    <Button
      command={callCommand.id}
      variant={down ? 'default' : 'primary'}
      shortcut={callCommand.shortcut}
      disabled={!down && !ready}
      aria-disabled={running || undefined}
      onClick={() => (down ? offerToResume(server) : running || onSend())}
      {...look}
    />
  );
}
