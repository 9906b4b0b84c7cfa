// The built main and preload scripts, with the real engine. This proves the wiring, not Electron's behaviour.
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createBirpc } from 'birpc';
import { expect, onTestFinished, test, vi } from 'vitest';
import { rpcOptions } from '#shared/api/index';
import { newServer } from '#shared/servers/target';

const BUILT_MAIN = new URL('../../dist/node/desktop.mjs', import.meta.url).href;

async function startMain(start = {}, { hasLock = true, isPackaged = false, dataFolder = (home) => home } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'wirelens-test-'));
  vi.stubEnv('WIRELENS_HOME', dataFolder(home));
  vi.stubEnv('WIRELENS_START', JSON.stringify(start));
  vi.resetModules();
  const electron = await import('./electron-stand-in.js');
  vi.doMock('electron', () => electron);
  const { app, seen } = electron;
  seen.hasLock = hasLock;
  app.isPackaged = isPackaged;
  const ended = once(app, 'quit');
  onTestFinished(async () => {
    app.quit();
    await ended;
    rmSync(home, { recursive: true });
  });
  await import(BUILT_MAIN);
  seen.becomeReady();
  return { app, seen, home, ended };
}

async function startWindow(start?, options?) {
  const main = await startMain(start, options);
  await expect.poll(() => main.seen.windows).toHaveLength(1);
  const [window] = main.seen.windows;
  return { ...main, window, host: window.page.wirelensHost };
}

function attach(host) {
  const state = { servers: [] };
  const events = { onUpdate: ({ workspace }) => void Object.assign(state, workspace) };
  const engine = createBirpc(events, { ...rpcOptions, post: host.send, on: host.onMessage });
  return { engine, status: () => state.servers[0]?.status.state };
}

// Each test starts the main script anew in this process, and it listens for its launcher.
process.setMaxListeners(0);
vi.spyOn(console, 'log').mockImplementation(() => {});

test('the page reaches the engine, also after a reload, and quitting waits for it', async () => {
  const server = newServer({ kind: 'demo' });
  const { app, seen, home, ended, window, host } = await startWindow({ server });
  expect(process.env.WIRELENS_START).toBeUndefined();
  expect(seen.paths.userData).toBe(join(home, 'window'));
  await expect.poll(attach(host).status).toBe('connected');

  await window.loadURL(window.url);
  const { engine, status } = attach(window.page.wirelensHost);
  await expect.poll(status).toBe('connected');
  const params = '{"name":"add_task","arguments":{"title":"Tag v1.2"}}';
  const { outcome } = await engine.call({ callId: '1', serverId: server.id, method: 'tools/call', params });
  expect(outcome.blocks[0].text).toContain('T-4');

  const quit = vi.fn();
  app.on('quit', quit).emit('window-all-closed');
  expect(quit).not.toHaveBeenCalled();
  expect(await ended).toEqual([{}, 0]);
});

test('the window is locked down', async () => {
  const { seen, window } = await startWindow();
  expect(window.options.webPreferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
  });
  expect(window.openHandler({ url: 'https://example.test/' })).toEqual({ action: 'deny' });
  const navigation = { url: 'https://example.test/', preventDefault: vi.fn() };
  window.webContents.emit('will-navigate', navigation);
  expect(navigation.preventDefault).toHaveBeenCalled();
  for (const [permission, allowed] of [
    ['clipboard-sanitized-write', true],
    ['media', false],
  ]) {
    expect(seen.checkPermission(null, permission)).toBe(allowed);
    expect(await new Promise((answer) => seen.requestPermission(null, permission, answer))).toBe(allowed);
  }
  for (const path of ['../node/desktop.mjs', '..%2fnode%2fdesktop.mjs']) {
    expect((await window.options.webPreferences.session.handlers.wirelens(new Request(window.url + path))).status).toBe(
      404,
    );
  }
});

test('only web links open, and only for the app’s own page', async () => {
  const { seen, window, host } = await startWindow();
  window.webContents.ipc.emit('openUrl', { senderFrame: { url: 'https://example.test/' } }, 'https://example.test/a');
  host.openUrl('file:///notes.txt');
  host.openUrl('https://example.test/b');
  await expect.poll(() => seen.opened).toEqual(['https://example.test/b']);
});

test('files go by their real paths', async () => {
  const { seen, host } = await startWindow();
  const write = vi.fn();
  expect(await host.saveFile('a.json', write)).toBe(false);
  seen.savePath = '/chosen/a.json';
  expect(await host.saveFile('a.json', write)).toBe(true);
  expect(write.mock.calls).toEqual([['/chosen/a.json']]);
  expect(await host.pathOf({ onDiskAt: '/picked/b.json' })).toBe('/picked/b.json');
  await expect(host.pathOf({ name: 'b.json' })).rejects.toThrow('not a file on disk');
});

test('the menu mirrors the commands, and each may open a file picker', async () => {
  const { seen, host, window } = await startWindow();
  const run = vi.fn(() => window.pickFile());
  host.setMenu([{ id: 'connect', title: 'Connect', menu: 'Server', shortcut: 'Mod+Shift+K' }], run);
  const item = () => seen.menu.find(({ label }) => label === 'Server').submenu[0];
  await expect.poll(item).toMatchObject({ label: 'Connect', accelerator: 'CommandOrControl+Shift+K' });
  expect(seen.menu).toContainEqual({ role: 'editMenu' });
  item().click();
  await expect.poll(() => run.mock.calls).toEqual([['connect']]);
  item().click();
  await expect.poll(() => run).toHaveReturnedTimes(2);
});

test('a second plain launch gives way to the first', async () => {
  const { app, window } = await startWindow();
  app.emit('second-instance', {}, ['wirelens'], tmpdir());
  expect(window.focused).toBe(true);
  const second = await startMain({}, { hasLock: false });
  await second.ended;
  expect(second.seen.windows).toEqual([]);
});

test('a second launch that names a server keeps off the first one’s storage', async () => {
  const { window } = await startWindow({ server: newServer({ kind: 'demo' }) }, { hasLock: false });
  expect(window.options.webPreferences.session.onDisk).toBe(false);
});

test('on macOS, where the menu gets unhandled keys, it holds no plain key', async () => {
  const { seen, host } = await startWindow();
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => platform.mockRestore());
  const shortcuts = ['?', 'Mod+ArrowUp'];
  host.setMenu(
    shortcuts.map((shortcut) => ({ id: shortcut, title: shortcut, menu: 'Server', shortcut })),
    vi.fn(),
  );
  const keys = () => seen.menu.find(({ label }) => label === 'Server').submenu.map((item) => item.accelerator);
  await expect.poll(keys).toEqual([undefined, 'CommandOrControl+Up']);
});

test('started from the dock, it works in the home folder and fits the screen', async () => {
  const [cwd, chdir] = [vi.spyOn(process, 'cwd').mockReturnValue('/'), vi.spyOn(process, 'chdir').mockReturnValue()];
  onTestFinished(() => [cwd, chdir].forEach((spy) => spy.mockRestore()));
  const { window } = await startWindow({}, { isPackaged: true });
  expect(chdir.mock.calls).toEqual([[homedir()]]);
  expect(window.options).toMatchObject({ width: 1366, height: 728 });
});

test('the window opens though the data folder cannot be made, and leaves no folder behind', async () => {
  const server = newServer({ kind: 'demo' });
  const dataFolder = () => join(import.meta.filename, 'data');
  const { app, seen, host, ended } = await startWindow({ server }, { dataFolder });
  await expect.poll(attach(host).status).toBe('connected');
  expect(existsSync(seen.paths.userData)).toBe(true);
  app.quit();
  await ended;
  expect(existsSync(seen.paths.userData)).toBe(false);
});

test('text has an edit menu', async () => {
  const { seen, window } = await startWindow();
  window.webContents.emit('context-menu', {}, { isEditable: false, selectionText: '' });
  expect(seen.popup).toBeUndefined();
  window.webContents.emit('context-menu', {}, { isEditable: true, selectionText: '' });
  expect(seen.popup).toContainEqual({ role: 'paste' });
});

test('a crashed page comes back to its connection', async () => {
  const { window, host } = await startWindow({ server: newServer({ kind: 'demo' }) });
  await expect.poll(attach(host).status).toBe('connected');
  window.webContents.emit('render-process-gone', {}, { reason: 'oom' });
  await expect.poll(() => window.page.wirelensHost !== host).toBe(true);
  await expect.poll(attach(window.page.wirelensHost).status).toBe('connected');
});
