import type { ServerConfig } from '#shared/servers/config';
import { deferred, showDialog } from '../../../ui';

export type SettingsSection = 'connection' | 'auth' | 'network' | 'protocol' | 'timing' | 'watch';

const SettingsDialog = deferred(() => import('./SettingsDialog'));

export const openSettings = (initial: ServerConfig, first: SettingsSection = 'connection'): void =>
  showDialog(SettingsDialog, { initial, first });
