import { fileURLToPath } from 'node:url';
import { app, BrowserWindow, dialog, nativeTheme, screen, shell, type Session, type IpcMainEvent } from 'electron';
import { isWebUrl } from '#shared/api/host';
import type { EngineLink, EngineThread } from '../launch/engine-thread';
import { READY_LINE } from '../launch/handover';
import { CHOOSE_SAVE_PATH, type ToMain, type ToPage } from './channels';
import { setMenu, showEditMenu } from './menu';

export const SCHEME = 'wirelens';
const PAGE_URL = `${SCHEME}://app/`;
const ICON = fileURLToPath(new URL(/* @vite-ignore */ '../../assets/icon.png', import.meta.url));

/** Keeps an engine that dies at once from being restarted in a tight loop. */
const RESTART_WAIT_MS = 500;

const fromOwnPage = ({ senderFrame }: Pick<IpcMainEvent, 'senderFrame'>) => senderFrame?.url.startsWith(PAGE_URL);

function bridge(window: BrowserWindow, engine: EngineThread) {
  const page = window.webContents;
  let link: EngineLink | undefined;
  let restart: NodeJS.Timeout | undefined;

  function tell<Channel extends keyof ToPage>(channel: Channel, value: ToPage[Channel]) {
    if (!page.isDestroyed()) page.send(channel, value);
  }

  /** Also after a reload, when the new page replaces the old one. */
  function attach(): EngineLink {
    link?.detach();
    if (restart) tell('link', true);
    clearTimeout(restart);
    restart = undefined;
    link = engine.attach({
      onMessage: (text) => tell('message', text),
      onLost() {
        link = undefined;
        tell('link', false);
        restart = setTimeout(attach, RESTART_WAIT_MS);
      },
    });
    return link;
  }

  /** A message alone is no user gesture, and without one the page may not open a file picker or write the clipboard. */
  function runCommand(id: string) {
    if (!page.isDestroyed()) page.executeJavaScript('0', true).then(() => tell('command', id), console.error);
  }

  const handlers: ToMain = {
    attach,
    send: (text) => (link ?? attach()).send(text),
    openUrl(url) {
      if (isWebUrl(url)) shell.openExternal(url).catch(console.error);
    },
    setMenu: (commands) => setMenu(commands, runCommand),
  };
  for (const [channel, handler] of Object.entries(handlers) as [string, (value: unknown) => void][]) {
    page.ipc.on(channel, (event, value) => {
      if (fromOwnPage(event)) handler(value);
    });
  }
  page.ipc.once('attach', () => console.log(READY_LINE));
  page.ipc.handle(CHOOSE_SAVE_PATH, async (event, defaultPath: string) => {
    if (!fromOwnPage(event)) return undefined;
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      defaultPath,
      // Without the first, GTK's dialog replaces a file unasked. Without the second, macOS offers no New Folder.
      properties: ['showOverwriteConfirmation', 'createDirectory'],
    });
    return canceled ? undefined : filePath;
  });
}

/** The engine outlives the page, so a reload loses no connection and no recorded row. */
async function offerReload(window: BrowserWindow, reason: string) {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: `The window has stopped (${reason}).`,
    detail: 'Your servers are still connected, and the recording goes on.',
    buttons: ['Reload', 'Quit'],
    cancelId: 0,
  });
  if (response === 0) window.webContents.reload();
  else app.quit();
}

export async function openWindow(engine: EngineThread, session: Session): Promise<void> {
  const room = screen.getPrimaryDisplay().workAreaSize;
  // Started from npm, the app would show Electron's icon.
  if (!app.isPackaged) app.dock?.setIcon(ICON);
  const window = new BrowserWindow({
    title: 'Wirelens',
    icon: ICON,
    width: Math.min(1440, room.width),
    height: Math.min(900, room.height),
    minWidth: 800,
    minHeight: 500,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#141518' : '#ffffff',
    webPreferences: {
      preload: fileURLToPath(new URL('./preload.cjs', import.meta.url)),
      session,
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  window.webContents.on('will-navigate', (event) => {
    if (event.url !== PAGE_URL) event.preventDefault();
  });
  window.webContents.on('context-menu', (_event, click) => showEditMenu(window, click));
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason !== 'clean-exit') void offerReload(window, reason);
  });
  bridge(window, engine);
  await window.loadURL(PAGE_URL);
}
