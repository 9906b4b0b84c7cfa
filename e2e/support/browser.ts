import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { chromium } from '@playwright/test';
import { hasDisplay } from '../../electron/launch/window';

const { resolve } = createRequire(import.meta.url);

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

function findBrowser() {
  const onPath = NAMES.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)));
  return [chromium.executablePath(), ...onPath, ...USUAL_PLACES].find((path) => existsSync(path));
}

function install(command: string, ...args: string[]) {
  console.log(`No browser was found. Running: ${command} ${args.join(' ')}`);
  spawnSync(command, args, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
  return findBrowser();
}

/** Debian's package brings its own libraries, which a bare container lacks. */
function installFromDebian() {
  if (process.getuid?.() !== 0 || !existsSync('/etc/debian_version')) return undefined;
  return (
    install('apt-get', 'update', '-qq') ?? install('apt-get', 'install', '-qq', '--no-install-recommends', 'chromium')
  );
}

/** The path of a Chromium, installed first if need be. */
export function ensureBrowser(): string {
  const chosen = process.env.WIRELENS_TEST_BROWSER;
  if (chosen && !existsSync(chosen)) throw new Error(`WIRELENS_TEST_BROWSER names ${chosen}, which does not exist.`);
  const path =
    chosen ||
    (findBrowser() ??
      installFromDebian() ??
      install(process.execPath, resolve('@playwright/test/cli'), 'install', '--no-shell', 'chromium'));
  if (!path) throw new Error('The tests need Chromium or Chrome. Install one, or name it in WIRELENS_TEST_BROWSER.');
  return path;
}

/** Why the desktop window cannot be tested here. It never loads `electron`, since that starts a download. */
export function desktopObstacle(): string | undefined {
  if (!existsSync(join(dirname(resolve('electron')), 'path.txt'))) {
    return 'the Electron binary is not installed ("npx install-electron" gets it)';
  }
  return hasDisplay() ? undefined : 'there is no display';
}
