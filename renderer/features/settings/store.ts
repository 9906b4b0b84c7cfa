import { create } from 'zustand';
import type { ServerConfig } from '#shared/servers/config';

type Section = 'connection' | 'auth' | 'network' | 'protocol' | 'timing' | 'watch';

export const useSettings = create<{ config?: ServerConfig; section: Section }>(() => ({ section: 'connection' }));

export const openSettings = (config: ServerConfig, section: Section = 'connection'): void =>
  useSettings.setState({ config, section });
export const closeSettings = (): void => useSettings.setState({ config: undefined });
