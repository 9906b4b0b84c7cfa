import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import type { EngineStart } from '../engine/service/worker-protocol';
import { findElectron } from './find-electron';
import { QUIT_MESSAGE, READY_LINE, START_VARIABLE } from './handover';
import { onStopSignal } from './signals';

const packageFolder = fileURLToPath(new URL('../..', import.meta.url));
const KEPT_STDERR_CHARS = 8192;
const DRAIN_MS = 500;

export const hasDisplay = (): boolean =>
  ['darwin', 'win32'].includes(process.platform) || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

function explainExit(electron: string, stderr: string, status: number | string | null): string {
  if (/SUID sandbox|No usable sandbox/.test(stderr)) {
    return `this system refuses Electron's sandbox; give ${join(dirname(electron), 'chrome-sandbox')} to root, with mode 4755`;
  }
  const lastLine = stderr.trim().split('\n').at(-1);
  return `Electron ended with ${status}${lastLine ? `: ${lastLine}` : ''}`;
}

/** Resolves to the exit code once the window has closed. Rejects, with a reason in a few words, if it cannot start. */
export async function runWindow(start: EngineStart): Promise<number> {
  if (!hasDisplay()) throw new Error('there is no display');
  const flags = process.env.WIRELENS_ELECTRON_FLAGS?.split(' ').filter(Boolean) ?? [];
  // Chromium refuses to run its sandbox as root.
  if (process.getuid?.() === 0) flags.push('--no-sandbox');
  const electron = await findElectron(packageFolder);
  const child = spawn(electron, [packageFolder, ...flags], {
    // Ctrl+C would otherwise reach each of Chromium's processes and end the page before the app can quit in order.
    detached: process.platform !== 'win32',
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    // Editors' terminals set ELECTRON_RUN_AS_NODE, which would turn Electron into plain Node.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined, [START_VARIABLE]: JSON.stringify(start) },
  }) as ChildProcessByStdio<null, Readable, Readable>;

  let ready = false;
  let stderr = '';
  createInterface(child.stdout).on('line', (line) => {
    if (line !== READY_LINE) return;
    ready = true;
    console.error(line);
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    if (ready) process.stderr.write(text);
    else stderr = (stderr + text).slice(-KEPT_STDERR_CHARS);
  });
  let stopped = false;
  const stopForwarding = onStopSignal(() => {
    stopped = true;
    if (child.connected) child.send(QUIT_MESSAGE, () => {});
    // On Windows a kill cannot be caught, so the recording would not be closed.
    if (process.platform !== 'win32') child.kill('SIGTERM');
  });

  return new Promise<number>((resolve, reject) => {
    child.on('error', (error) => reject(new Error(`Electron could not be run: ${error.message}`)));
    function settle(code: number | null, signal: NodeJS.Signals | null) {
      if (ready || stopped) return resolve(code ?? 1);
      if (code !== 0) return reject(new Error(explainExit(electron, stderr, code ?? signal)));
      console.error('Wirelens is already open.');
      resolve(0);
    }
    child.once('close', settle);
    // A browser that the app opened may hold the pipes and the channel long after.
    child.on('exit', (code, signal) => {
      const giveUp = setTimeout(() => {
        child.off('close', settle);
        for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
        if (child.connected) child.disconnect();
        settle(code, signal);
      }, DRAIN_MS);
      child.once('close', () => clearTimeout(giveUp));
    });
  }).finally(stopForwarding);
}
