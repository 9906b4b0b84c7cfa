import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES, SECTIONS } from '#shared/rules/index';
import { fromRoot, scratch } from '../../../../e2e/support/engine';

test('docs/rules.md is what `npm run docs:rules` writes', () => {
  const fresh = join(scratch(), 'rules.md');
  execFileSync(process.execPath, [fromRoot('scripts/rules-doc.mjs'), fresh]);
  expect(readFileSync(fromRoot('docs/rules.md'), 'utf8').replaceAll('\r\n', '\n')).toBe(readFileSync(fresh, 'utf8'));
});

test('no two rules share an id', () => {
  expect(new Set(RULES.map(({ id }) => id)).size).toBe(Object.values(SECTIONS).flat().length);
});
