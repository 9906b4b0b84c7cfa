// Runs exported scripts and tests, from Vitest.
import { execFile } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { EXPORT_FORMATS } from '#shared/api/exports';
import { fromRoot, scratch } from './engine';

/** A Python with pytest and mcp 2. Without one, the exported file is only compiled. */
const PYTHON = process.env.WIRELENS_TEST_PYTHON;
export const RUNNABLE = ['curl', 'vitest', ...(PYTHON ? ['pytest'] : [])];

const RUNNERS = {
  curl: ['sh'],
  vitest: [process.execPath, fromRoot('node_modules/vitest/vitest.mjs'), 'run'],
  pytest: [PYTHON, '-m', 'pytest', '-q'],
};

function run(format, text, env = {}) {
  const cwd = scratch();
  const { fileName } = EXPORT_FORMATS[format];
  symlinkSync(fromRoot('node_modules'), join(cwd, 'node_modules'), 'junction');
  writeFileSync(join(cwd, fileName), text);
  const [command, ...args] = RUNNERS[format];
  return new Promise((resolve) =>
    execFile(
      command,
      [...args, fileName],
      { cwd, env: { PATH: process.env.PATH, NO_COLOR: '1', ...env } },
      (error, stdout, stderr) => resolve({ passed: !error, output: stdout + stderr }),
    ),
  );
}

export async function expectToPass(...args) {
  const { passed, output } = await run(...args);
  expect(passed, output).toBe(true);
  return output;
}

export async function expectToFail(pattern, ...args) {
  expect(await run(...args)).toEqual({ passed: false, output: expect.stringMatching(pattern) });
}
