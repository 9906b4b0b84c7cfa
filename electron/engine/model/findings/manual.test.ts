import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SECTIONS } from '#shared/rules/index';
import { fromRoot, scratch } from '../../../../e2e/support/engine';

test('docs/rules.md is what `npm run docs:rules` writes', () => {
  const fresh = join(scratch(), 'rules.md');
  execFileSync(process.execPath, [fromRoot('scripts/rules-doc.mjs'), fresh]);
  expect(readFileSync(fromRoot('docs/rules.md'), 'utf8').replaceAll('\r\n', '\n')).toBe(readFileSync(fresh, 'utf8'));
});

test('no two rules share an id', () => {
  const rules = Object.values(SECTIONS).flat();
  expect(new Set(rules.map(({ id }) => id)).size).toBe(rules.length);
});
