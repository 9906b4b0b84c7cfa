import { Bell, BellOff } from 'lucide-react';
import { useEffect, useEffectEvent } from 'react';
import type { ServerState } from '#shared/api/servers';
import { formatCount } from '#shared/format';
import { engine } from '../../state/engine';
import { Badge, Button } from '../../ui';

/** The count of updates at each resource's last read. It outlives the pane, so one that changed unseen is read on opening. */
const updatesRead = new Map<string, number>();

interface SubscriptionProps {
  server: ServerState;
  uri: string;
  online: boolean;
  running: boolean;
  read: () => void;
}

export function Subscription({ server, uri, online, running, read }: SubscriptionProps) {
  const serverId = server.config.id;
  const subscription = server.subscriptions.find((each) => each.uri === uri);
  const updates = subscription?.updates ?? 0;
  const readAgain = useEffectEvent(read);
  useEffect(() => {
    if (running || !online) return;
    const key = `${serverId}/${uri}`;
    const stale = updates > (updatesRead.get(key) ?? 0);
    updatesRead.set(key, updates);
    if (stale) readAgain();
  }, [serverId, uri, updates, running, online]);
  return (
    <>
      {updates > 0 && <Badge tone="accent">updated ×{formatCount(updates)}</Badge>}
      <Button
        size="small"
        icon={subscription ? BellOff : Bell}
        disabled={!online}
        onClick={() => engine.setSubscribed(serverId, uri, !subscription)}
      >
        {subscription ? 'Unsubscribe' : 'Subscribe'}
      </Button>
    </>
  );
}
