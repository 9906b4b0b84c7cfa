import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { scratch } from '../../e2e/support/engine';
import { findElectron } from './find-electron';

// Permissions do not bind root, so a file marks the folder that refuses.
vi.mock('node:fs', async (original) => {
  const fs = await original();
  const accessSync = (path) => {
    if (fs.existsSync(`${path}/read-only`)) throw new Error('EACCES');
  };
  return { ...fs, accessSync };
});

/** Like the real package, it needs a dependency and a file of its own, and unpacks beside itself. */
const PACKAGE = {
  'electron/package.json': '{"version":"45.0.0"}',
  'electron/checksums.json': '{}',
  'electron/index.js': `
    const fs = require('fs');
    if (!fs.existsSync(__dirname + '/path.txt')) {
      require('@electron/get'), require('./checksums.json');
      if (fs.existsSync(__dirname + '/read-only')) throw new Error('EACCES: permission denied');
      fs.writeFileSync(__dirname + '/path.txt', 'electron');
    }
    module.exports = require('path').join(__dirname, 'electron');`,
  '@electron/get/index.js': '',
};

function install(...marks: string[]) {
  const folder = realpathSync(scratch());
  for (const [name, text] of [...Object.entries(PACKAGE), ...marks.map((mark) => [`electron/${mark}`, ''])]) {
    const path = join(folder, 'node_modules', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  return folder;
}

test('Electron unpacks into the data folder only when its own refuses and has no binary', async () => {
  const copy = join(realpathSync(process.env.WIRELENS_HOME), 'electron', '45.0.0');
  for (const folder of [install(), install('read-only', 'path.txt')])
    expect(await findElectron(folder)).toBe(join(folder, 'node_modules', 'electron', 'electron'));
  expect(existsSync(copy)).toBe(false);
  expect(await findElectron(install('read-only'))).toBe(join(copy, 'electron'));
});
