import { create } from 'zustand';
import type { ServerConfig } from '#shared/servers/config';

export const useSettings = create<{ config?: ServerConfig }>(() => ({}));

export const openSettings = (config: ServerConfig): void => useSettings.setState({ config });
export const closeSettings = (): void => useSettings.setState({ config: undefined });
