import type { Host } from '#shared/api/host';
import { browserHost } from './browser';

declare global {
  interface Window {
    /** Exposed by the desktop window's preload script. */
    wirelensHost?: Host;
  }
}

export const host: Host = window.wirelensHost ?? browserHost();
