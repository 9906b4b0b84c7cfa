import { create } from 'zustand';
import type { ServerConfig } from '#shared/servers/config';

export const useTapDialog = create<{ server?: ServerConfig }>(() => ({}));

export const openTapDialog = (server: ServerConfig | undefined): void => useTapDialog.setState({ server });
