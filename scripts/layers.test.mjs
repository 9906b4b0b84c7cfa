import { expect, test } from 'vitest';
import { layerProblems } from './layers.mjs';

/** Each file is empty, or has the given text. */
const problemsOf = (files) => layerProblems(new Map(Object.entries(files)));
const ENGINE = 'electron/engine';

test('an import down the layers is fine', () => {
  const files = {
    [`${ENGINE}/client/a.ts`]: "import { b } from '../net/b'; import '#shared/c'; import 'zod';",
    [`${ENGINE}/net/b.ts`]: '',
    'shared/c.ts': '',
  };
  expect(problemsOf(files)).toEqual([]);
});

test.each([
  ["import { b } from '../client/b';"],
  ["import type { B } from '../client/b';"],
  ["export { b } from '../client/b';"],
  ["const é = 'é'; await import('../client/b');"],
])('%s points up', (text) => {
  expect(problemsOf({ [`${ENGINE}/net/a.ts`]: text, [`${ENGINE}/client/b.ts`]: '' })).toEqual([
    expect.stringContaining('net is not above client'),
  ]);
});

test.each([
  ['renderer/features/a/a.ts', '../b/b', 'renderer/features/b/b.ts', 'do not import each other'],
  ['renderer/ui/a.ts', '../../electron/cli/b', 'electron/cli/b.ts', 'renderer is not above electron'],
  ['electron/cli/a.ts', '../engine/model/b', `${ENGINE}/model/b.ts`, 'is reached only through service'],
  [`${ENGINE}/misc/a.ts`, '../system/b', `${ENGINE}/system/b.ts`, 'misc is not a layer'],
])('%s may not import %s', (from, specifier, to, reason) => {
  expect(problemsOf({ [from]: `import '${specifier}';`, [to]: '' })).toEqual([expect.stringContaining(reason)]);
});

test('folders that import each other are a cycle, even where no file is in one', () => {
  const files = { 'shared/a/1.ts': "import '../b/1';", 'shared/a/2.ts': '', 'shared/b/1.ts': '' };
  expect(problemsOf(files)).toEqual([]);
  expect(problemsOf({ ...files, 'shared/b/2.ts': "import '../a/2';" })).toEqual([
    expect.stringContaining('shared/a/ is in a cycle'),
    expect.stringContaining('shared/b/ is in a cycle'),
  ]);
});
