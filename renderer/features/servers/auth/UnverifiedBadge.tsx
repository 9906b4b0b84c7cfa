import { ShieldOff } from 'lucide-react';
import type { ServerConfig } from '#shared/servers/config';
import { Badge } from '../../../ui';
import styles from './auth.module.css';

export const UnverifiedBadge = ({ config: { target } }: { config: ServerConfig }) =>
  target.kind === 'url' &&
  target.network.insecure && (
    <Badge
      className={styles.unverified}
      tone="warning"
      title="Verification is turned off in this server’s settings, under Network."
    >
      <ShieldOff /> Certificate not verified
    </Badge>
  );
