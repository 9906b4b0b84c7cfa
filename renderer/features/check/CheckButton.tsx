import { ListChecks } from 'lucide-react';
import type { ServerState } from '#shared/api/servers';
import { Button } from '../../ui';
import { startCheck } from './store';

export function CheckButton({ server }: { server: ServerState }) {
  return (
    <Button
      variant="ghost"
      size="small"
      icon={ListChecks}
      title="Probe the server against the specification. None of its tools is called."
      disabled={server.status.state === 'asking'}
      onClick={() => void startCheck(server.config.id)}
    >
      Check
    </Button>
  );
}
