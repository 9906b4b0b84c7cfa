import { fileURLToPath } from 'node:url';
import type { Setting } from '#shared/servers/config';

/** Runs this Wirelens by absolute paths, since a host that was started from a dock has no useful PATH. */
export const ownCommand = (...args: string[]): { command: string; args: string[]; env: Setting[] } => ({
  command: process.execPath,
  args: [fileURLToPath(new URL(/* @vite-ignore */ './wirelens.js', import.meta.url)), ...args],
  env: process.versions.electron ? [{ name: 'ELECTRON_RUN_AS_NODE', value: '1' }] : [],
});
