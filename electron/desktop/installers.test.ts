import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Validator } from '@cfworker/json-schema';
import { expect, onTestFinished, test } from 'vitest';
import { unpack } from '../../e2e/support/pack';
import config from '../../electron-builder.json';
import manifest from '../../package.json';

// electron-builder is some 280 packages, so it is no dependency. Its schema comes from npm's cache, or the registry.
test('the configuration fits the schema of the electron-builder that builds it', { timeout: 120_000 }, () => {
  const folder = mkdtempSync(join(tmpdir(), 'wirelens-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [, version] = /electron-builder@(\S+)/.exec(manifest.scripts.installers);
  const { root } = unpack(`app-builder-lib@${version}`, folder, 'scheme.json');
  const validator = new Validator(JSON.parse(readFileSync(join(root, 'scheme.json'), 'utf8')), '7');
  expect(validator.validate(config).errors).toEqual([]);
  expect(validator.validate({ ...config, electronFuses: { runAsNod: true } }).valid).toBe(false);
});

test('an installed app holds what the npm package holds, as plain files that the tap can run', () => {
  expect(config.files).toEqual(expect.arrayContaining(manifest.files));
  expect(existsSync(config.icon)).toBe(true);
  expect(config).toMatchObject({ asar: false, electronFuses: { runAsNode: true } });
});
