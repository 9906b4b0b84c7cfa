import { accessSync, constants, mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, parse, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, BrowserWindow, dialog, protocol, session } from 'electron';
import type { EngineStart } from '../engine/service/worker-protocol';
import { tried } from '../engine/system/failure';
import { dataSubfolder } from '../engine/system/files';
import { EngineThread } from '../launch/engine-thread';
import { QUIT_MESSAGE, START_VARIABLE } from '../launch/handover';
import { readPageFile } from '../launch/page-files';
import { setMenu } from './menu';
import { openWindow, SCHEME } from './window';

/** A Linux file manager may pass a URL. */
const recordingsIn = (argv: string[], folder: string) =>
  argv
    .filter((word) => /\.wirelens$/i.test(word))
    .map((word) => (word.startsWith('file:///') ? fileURLToPath(word) : resolve(folder, word)));

/** The dock starts an app in `/` and the Start menu in the app's own folder, where no server can write. */
function leaveSystemFolder() {
  const folder = process.cwd();
  if (folder === parse(folder).root || folder === dirname(process.execPath)) process.chdir(homedir());
}

/** Chromium cannot take its single-instance lock in a folder that refuses writes, and the app would quit unseen. */
function chromiumFolder(): string {
  try {
    const folder = dataSubfolder('window');
    accessSync(folder, constants.W_OK);
    return folder;
  } catch {
    const folder = mkdtempSync(join(tmpdir(), 'wirelens-window-'));
    // Windows keeps a file that Chromium still has open.
    app.once('quit', () => tried(() => rmSync(folder, { recursive: true, force: true })));
    return folder;
  }
}

async function whenReady(engine: EngineThread, isFirst: boolean) {
  await app.whenReady();
  // Chromium lets one process at a time use its storage, so a further window keeps its own in memory.
  const pageSession = isFirst ? session.defaultSession : session.fromPartition('further-window');
  pageSession.protocol.handle(SCHEME, async ({ url }) => {
    const file = await readPageFile(new URL(url).pathname);
    return file ? new Response(file.body, { headers: file.headers }) : new Response(null, { status: 404 });
  });
  const allowed = (permission: string) => permission === 'clipboard-sanitized-write';
  pageSession.setPermissionCheckHandler((_page, permission) => allowed(permission));
  pageSession.setPermissionRequestHandler((_page, permission, answer) => answer(allowed(permission)));
  // A session downloads a dictionary for each language, even if no window checks spelling.
  pageSession.setSpellCheckerLanguages([]);
  setMenu([], () => {});
  await openWindow(engine, pageSession);
}

function run(start: EngineStart, isFirst: boolean) {
  const recordings = recordingsIn(process.argv, process.cwd());
  if (app.isPackaged) leaveSystemFolder();
  const engine = new EngineThread(start);
  for (const path of recordings) engine.open(path);

  function show(paths: string[]) {
    for (const path of paths) engine.open(path);
    const [window] = BrowserWindow.getAllWindows();
    if (window?.isMinimized()) window.restore();
    window?.focus();
  }
  app.on('open-file', (event, path) => {
    event.preventDefault();
    show([path]);
  });
  app.on('second-instance', (_event, argv, folder) => show(recordingsIn(argv, folder)));

  let engineEnded = false;
  app.on('window-all-closed', () => app.quit());
  process.on('message', (message) => message === QUIT_MESSAGE && app.quit());
  // The launcher was killed, and nothing else could be asked to end the app from that terminal.
  process.on('disconnect', () => app.quit());
  app.on('before-quit', (event) => {
    if (engineEnded) return;
    event.preventDefault();
    void engine.quit().then(() => {
      engineEnded = true;
      app.quit();
    });
  });

  whenReady(engine, isFirst).catch(async (error: Error) => {
    // An installed app has no terminal, and no launcher to fall back on.
    if (app.isPackaged) dialog.showErrorBox('Wirelens could not start', error.message);
    else console.error(error.message);
    await engine.quit();
    app.exit(1);
  });
}

const start = JSON.parse(process.env[START_VARIABLE] ?? '{}') as EngineStart;
// A server that inherits the whole environment must not get it.
delete process.env[START_VARIABLE];

// On macOS, Electron's own choice differs from the data folder only in case, and would mix Chromium's files into it.
app.setPath('userData', chromiumFolder());
protocol.registerSchemesAsPrivileged([
  { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
]);

// A launch that names a server or a file gets a window of its own. Any other goes to the one already open.
const isFirst = app.requestSingleInstanceLock();
if (isFirst || Object.keys(start).length > 0) run(start, isFirst);
else app.quit();
