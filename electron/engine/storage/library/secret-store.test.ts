import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { scratch } from '../../../../e2e/support/engine';
import { dataFolder } from '../../system/files';

const TOKEN = 'made-up-4f9a8b7c';
const REFUSED = /keychain could not be used.*Unlock it/;
// As @napi-rs/keyring words them.
const DBUS = 'Platform failure: DBus error: ';
const NO_BUS = `${DBUS}Using X11 for dbus-daemon autolaunch was disabled at compile time, set your DBUS_SESSION_BUS_ADDRESS instead`;
const DEAD_BUS = `${DBUS}Failed to connect to socket /run/user/1000/bus: No such file or directory`;
const NO_PROVIDER = `${DBUS}The name org.freedesktop.secrets was not provided by any .service files`;
const LOCKED = "Couldn't access platform storage: Secret Service: unlock prompt was dismissed";

const entries = new Map<string, string>();
beforeEach(() => {
  vi.stubEnv('WIRELENS_HOME', scratch());
  vi.stubEnv('WIRELENS_SECRETS', undefined);
  entries.clear();
});

interface Faults {
  noModule?: boolean;
  connect?: string;
  read?: string;
  write?: string;
  hidesEntries?: boolean;
}

/** A new run of the app, on a stand-in, so that no test writes to a real keychain. */
function start(faults: Faults = {}) {
  const fail = (message?: string) => {
    if (message) throw new Error(message);
  };
  class AsyncEntry {
    constructor(
      _service: string,
      readonly account: string,
    ) {
      fail(faults.connect);
    }
    async getPassword() {
      fail(faults.read);
      return faults.hidesEntries ? null : (entries.get(this.account) ?? null);
    }
    async setPassword(password: string) {
      fail(faults.write);
      // A write asks the person to unlock it.
      faults.hidesEntries = false;
      entries.set(this.account, password);
    }
    deleteCredential = async () => entries.delete(this.account);
  }
  const load = vi.fn(() => {
    if (faults.noModule) fail('Cannot find native binding.');
    return { AsyncEntry };
  });
  vi.resetModules();
  vi.doMock('@napi-rs/keyring', load);
  return import('./secret-store').then((store) => ({ ...store, load }));
}

function files() {
  const folder = join(dataFolder(), 'secrets');
  return existsSync(folder) ? readdirSync(folder).map((file) => join(folder, file)) : [];
}
const stored = () =>
  files()
    .map((path) => readFileSync(path, 'utf8'))
    .join();

const ABSENT: Faults[] = [{ noModule: true }, { connect: NO_BUS }, { connect: DEAD_BUS }, { connect: NO_PROVIDER }];

test('the keychain is left alone while there is nothing to keep', async () => {
  const { storeSecrets, loadSecrets, load } = await start();
  await storeSecrets('a', {});
  expect(await loadSecrets('a')).toEqual({});
  expect(load).not.toHaveBeenCalled();
});

test.each(ABSENT)('with no keychain (%j), secrets go to a file for its owner only', async (faults) => {
  const { storeSecrets, loadSecrets, secretStorage } = await start(faults);
  await storeSecrets('../a', { TOKEN });
  expect([await secretStorage(), await loadSecrets('../a')]).toEqual(['file', { TOKEN }]);
  if (process.platform !== 'win32') expect(statSync(files()[0] ?? '').mode & 0o777).toBe(0o600);
});

test('with a keychain, it encrypts, skips what is unchanged, and keeps writes in order', async () => {
  const { storeSecrets, loadSecrets, secretStorage } = await start();
  await storeSecrets('a', { TOKEN });
  const sealed = stored();
  await storeSecrets('a', { TOKEN });
  expect(stored()).toBe(sealed);
  expect(sealed).not.toContain(TOKEN);
  expect([await secretStorage(), await loadSecrets('a')]).toEqual(['keychain', { TOKEN }]);
  await Promise.all([storeSecrets('a', { TOKEN: 'other' }), storeSecrets('a', {})]);
  expect(files()).toEqual([]);
});

test.each<[Faults, string]>([
  [{ read: LOCKED, write: LOCKED }, 'keychain'],
  [{ write: LOCKED }, 'keychain'],
  [{ connect: `${DBUS}Failed to connect to socket /run/user/1000/bus: Permission denied` }, 'unreachable'],
  [{ connect: 'words that nobody has seen before' }, 'unreachable'],
])('a keychain that refuses (%j) is an error, and nothing is written', async (faults, storage) => {
  const { storeSecrets, secretStorage } = await start(faults);
  await expect(storeSecrets('a', { TOKEN })).rejects.toThrow(REFUSED);
  expect([await secretStorage(), files()]).toEqual([storage, []]);
});

test.each(ABSENT)('a folder that has used a keychain falls back (%j) only when told to', async (faults) => {
  await (await start()).storeSecrets('a', { TOKEN });
  const { storeSecrets, secretStorage } = await start(faults);
  await expect(storeSecrets('b', { TOKEN })).rejects.toThrow(/WIRELENS_SECRETS=file/);
  expect(await secretStorage()).toBe('unreachable');
  expect(stored()).not.toContain(TOKEN);
  vi.stubEnv('WIRELENS_SECRETS', 'file');
  await storeSecrets('b', { TOKEN });
  expect(stored()).toContain(TOKEN);
});

test.each<Faults>([{ read: LOCKED, write: LOCKED }, { hidesEntries: true, write: LOCKED }, { connect: NO_BUS }])(
  'a key that is out of reach (%j) is not taken for a lost one',
  async (faults) => {
    await (await start()).storeSecrets('a', { TOKEN });
    const { storeSecrets, loadSecrets } = await start(faults);
    await expect(loadSecrets('a')).rejects.toThrow(REFUSED);
    await expect(storeSecrets('a', { TOKEN: 'other' })).rejects.toThrow(REFUSED);
    expect(await (await start()).loadSecrets('a')).toEqual({ TOKEN });
  },
);

test('a hidden key is found once the keychain is unlocked, and a lost one means asking again', async () => {
  await (await start()).storeSecrets('a', { TOKEN });
  expect(await (await start({ hidesEntries: true })).loadSecrets('a')).toEqual({ TOKEN });
  entries.clear();
  expect(await (await start()).loadSecrets('a')).toEqual({});
  expect(entries.size).toBe(0);
});

test('what was stored without a keychain is encrypted when it is next stored with one', async () => {
  await (await start({ connect: NO_BUS })).storeSecrets('a', { TOKEN });
  await (await start()).storeSecrets('a', { TOKEN });
  expect(stored()).not.toContain(TOKEN);
});
