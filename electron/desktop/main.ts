import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { app, BrowserWindow, protocol, session } from 'electron';
import type { EngineStart } from '../engine/worker-protocol';
import { EngineThread } from '../launch/engine-thread';
import { START_VARIABLE } from '../launch/handover';
import { readPageFile } from '../launch/page-files';
import { setMenu } from './menu';
import { openWindow, SCHEME } from './window';

const recordingsIn = (argv: string[], folder: string) =>
  argv.filter((word) => word.endsWith('.wirelens')).map((word) => resolve(folder, word));

async function whenReady(engine: EngineThread) {
  await app.whenReady();
  protocol.handle(SCHEME, async ({ url }) => {
    const file = await readPageFile(new URL(url).pathname);
    return file ? new Response(file.body, { headers: file.headers }) : new Response(null, { status: 404 });
  });
  const allowed = (permission: string) => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionCheckHandler((_page, permission) => allowed(permission));
  session.defaultSession.setPermissionRequestHandler((_page, permission, answer) => answer(allowed(permission)));
  setMenu([], () => {});
  await openWindow(engine);
}

function run(start: EngineStart) {
  const engine = new EngineThread(start);
  const openRecordings = (paths: string[]) => paths.forEach((path) => engine.open(path));

  openRecordings(recordingsIn(process.argv, process.cwd()));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    engine.open(path);
  });
  app.on('second-instance', (_event, argv, folder) => {
    openRecordings(recordingsIn(argv, folder));
    const [window] = BrowserWindow.getAllWindows();
    if (window?.isMinimized()) window.restore();
    window?.focus();
  });

  let engineEnded = false;
  app.on('window-all-closed', () => app.quit());
  app.on('before-quit', (event) => {
    if (engineEnded) return;
    event.preventDefault();
    void engine.quit().then(() => {
      engineEnded = true;
      app.quit();
    });
  });

  whenReady(engine).catch(async (error: Error) => {
    console.error(error.message);
    await engine.quit();
    app.exit(1);
  });
}

const start = JSON.parse(process.env[START_VARIABLE] ?? '{}') as EngineStart;
// A server that inherits the whole environment must not get it.
delete process.env[START_VARIABLE];

if (process.env.WIRELENS_HOME) {
  const folder = resolve(process.env.WIRELENS_HOME, 'window');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  app.setPath('userData', folder);
}
protocol.registerSchemesAsPrivileged([
  { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
]);

// A launch that names a server or a file gets a window of its own. Any other goes to the one already open.
if (app.requestSingleInstanceLock() || Object.keys(start).length > 0) run(start);
else app.quit();
