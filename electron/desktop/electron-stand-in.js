// Stands in for the `electron` module, and throws where Electron's documentation forbids a call.
import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';

let ready = false;
const beforeReady = (name) => assert(!ready, `${name} must come before ready`);
const afterReady = (name) => assert(ready, `${name} must come after ready`);

/** What the app asked of Electron, and what Electron answers. */
export const seen = { paths: {}, schemes: [], opened: [], windows: [], hasLock: true };

const readiness = new Promise((resolve) => (seen.becomeReady = resolve)).then(() => (ready = true));

export const app = Object.assign(new EventEmitter(), {
  whenReady: () => readiness,
  requestSingleInstanceLock: () => seen.hasLock,
  setPath(name, path) {
    beforeReady('setPath');
    assert(existsSync(path), 'setPath needs a folder that exists');
    seen.paths[name] = path;
  },
  quit() {
    let held = false;
    app.emit('before-quit', { preventDefault: () => (held = true) });
    if (!held) app.exit(0);
  },
  exit: (code) => app.emit('quit', {}, code),
});

export const protocol = {
  registerSchemesAsPrivileged(schemes) {
    beforeReady('registerSchemesAsPrivileged');
    seen.schemes = schemes;
  },
};

export const session = {
  get defaultSession() {
    return session.fromPartition('');
  },
  fromPartition(partition) {
    afterReady('a session');
    const handlers = {};
    return {
      onDisk: partition === '' || partition.startsWith('persist:'),
      handlers,
      languages: ['en-US'],
      setSpellCheckerLanguages(languages) {
        this.languages = languages;
      },
      protocol: { handle: (scheme, handler) => (handlers[scheme] = handler) },
      setPermissionCheckHandler: (handler) => (seen.checkPermission = handler),
      setPermissionRequestHandler: (handler) => (seen.requestPermission = handler),
    };
  },
};

export const screen = {
  getPrimaryDisplay() {
    afterReady('screen');
    return { workAreaSize: { width: 1366, height: 728 } };
  },
};

export const Menu = {
  buildFromTemplate: (template) => Object.assign(template, { popup: () => (seen.popup = [...template]) }),
  setApplicationMenu: (menu) => (seen.menu = menu),
};
export const shell = { openExternal: async (url) => void seen.opened.push(url) };
export const dialog = {
  showMessageBox: async () => ({ response: 0 }),
  async showSaveDialog(_window, { properties = [] }) {
    assert(properties.includes('showOverwriteConfirmation'), 'GTK’s dialog would overwrite a file without asking');
    return { canceled: !seen.savePath, filePath: seen.savePath ?? '' };
  },
};
export const nativeTheme = { shouldUseDarkColors: false };

export class BrowserWindow {
  static getAllWindows = () => seen.windows;
  #requests = {};
  #port;
  #activated = false;

  constructor(options) {
    afterReady('BrowserWindow');
    assert(existsSync(options.icon), 'the icon must exist');
    assert.deepEqual(options.webPreferences.session.languages, [], 'the spell checker would download a dictionary');
    this.options = options;
    this.webContents = Object.assign(new EventEmitter(), {
      ipc: Object.assign(new EventEmitter(), { handle: (channel, handler) => (this.#requests[channel] = handler) }),
      send: (...message) => this.#port.postMessage(message),
      executeJavaScript: async (_code, userGesture) => void (this.#activated ||= userGesture),
      isDestroyed: () => false,
      reload: () => void this.loadURL(this.url),
      setWindowOpenHandler: (handler) => (this.openHandler = handler),
    });
  }

  /** What a click on a file input does. Like Chromium's, it needs a user activation and uses it up. */
  pickFile() {
    assert(this.#activated, 'a file picker needs a user activation');
    this.#activated = false;
  }

  isMinimized = () => false;
  focus = () => (this.focused = true);

  /** Runs the preload script as a sandbox would: one CommonJS file that can require nothing else. */
  async loadURL(url) {
    const scheme = new URL(url).protocol.slice(0, -1);
    assert(
      seen.schemes.some((entry) => entry.scheme === scheme && entry.privileges.standard && entry.privileges.secure),
    );
    assert(this.options.webPreferences.session.handlers[scheme], 'the page’s session needs a handler for the scheme');
    this.url = url;
    const event = () => ({ senderFrame: { url: this.url } });
    const { port1, port2 } = new MessageChannel();
    this.#port?.close();
    this.#port = port1;
    const ipcRenderer = Object.assign(new EventEmitter(), {
      send: (...message) => port2.postMessage(message),
      invoke: async (channel, value) => this.#requests[channel](event(), value),
    });
    port1.on('message', ([channel, ...args]) => this.webContents.ipc.emit(channel, event(), ...args));
    port2.on('message', ([channel, ...args]) => ipcRenderer.emit(channel, {}, ...args));
    const electron = {
      ipcRenderer,
      contextBridge: { exposeInMainWorld: (name, value) => (this.page = { [name]: value }) },
      webUtils: { getPathForFile: (file) => file.onDiskAt ?? '' },
    };
    const require = (name) => (name === 'electron' ? electron : assert.fail(`a preload cannot require ${name}`));
    runInNewContext(readFileSync(this.options.webPreferences.preload, 'utf8'), { require });
    seen.windows = [this];
  }
}
