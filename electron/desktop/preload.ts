import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Host } from '#shared/api/host';
import { CHOOSE_SAVE_PATH, type ToMain, type ToPage } from './channels';

function tell<Channel extends keyof ToMain>(channel: Channel, ...args: Parameters<ToMain[Channel]>) {
  ipcRenderer.send(channel, ...args);
}

/** The listener never gets the event, which would hand the page `ipcRenderer`. */
function listen<Channel extends keyof ToPage>(channel: Channel, listener: (value: ToPage[Channel]) => void) {
  ipcRenderer.on(channel, (_event, value: ToPage[Channel]) => listener(value));
}

let attached = false;
function attach() {
  if (!attached) tell('attach');
  attached = true;
}

let runCommand: ((id: string) => void) | undefined;
listen('command', (id) => runCommand?.(id));

const host: Host = {
  kind: 'desktop',
  send(message) {
    attach();
    tell('send', message);
  },
  onMessage(listener) {
    listen('message', listener);
    attach();
  },
  onLink: (listener) => listen('link', listener),
  openUrl: (url) => tell('openUrl', url),
  async saveFile(suggestedName, write) {
    const path = (await ipcRenderer.invoke(CHOOSE_SAVE_PATH, suggestedName)) as string | undefined;
    if (path) await write(path);
    return Boolean(path);
  },
  async pathOf(file) {
    const path = webUtils.getPathForFile(file);
    if (!path) throw new Error(`${file.name} is not a file on disk. Save it, and open it from there.`);
    return path;
  },
  setMenu(commands, run) {
    runCommand = run;
    tell('setMenu', commands);
  },
};

contextBridge.exposeInMainWorld('wirelensHost', host);
