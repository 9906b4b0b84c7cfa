import { ShieldOff } from 'lucide-react';
import type { ServerConfig } from '#shared/servers/config';
import { Badge } from '../ui';

export const UnverifiedBadge = ({ config: { target } }: { config: ServerConfig }) =>
  target.kind === 'url' &&
  target.network.insecure && (
    <Badge tone="warning" title="Verification is turned off in this server’s settings, under Network.">
      <ShieldOff /> Certificate not verified
    </Badge>
  );
