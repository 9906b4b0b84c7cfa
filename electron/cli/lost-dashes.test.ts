import { expect, test } from 'vitest';
import { CLI, wirelens } from '../../e2e/support/engine';

const inPowerShell = (args) => wirelens(args, { env: { ...process.env, PSModulePath: 'modules' } });
const DEMO = [process.execPath, CLI, 'demo'];

test.each([
  [['call', 'list_tasks'], DEMO],
  [['call', '--timeout', '30', 'list_tasks', '{}', '--protocol=2025-11-25'], DEMO],
  [['list', 'tools', '--inherit-env'], DEMO],
  [
    ['tap', '--name', 'node'],
    ['node', '-p', 'process.argv.slice(1).join()', '--', '--name', 'x'],
  ],
])('%j works when PowerShell has dropped the dashes', async (own, command) => {
  const [dropped, whole] = await Promise.all([
    inPowerShell([...own, ...command]),
    wirelens([...own, '--', ...command]),
  ]);
  expect(dropped).toEqual({ ...whole, code: 0 });
});

test.each([[['call', 'node', 'demo']], [['list', 'tools', 'no-such-program']], [['list', 'tools', 'package.json']]])(
  '%j is not taken for a command',
  async (args) => {
    const [there, elsewhere] = await Promise.all([inPowerShell(args), wirelens(args)]);
    expect(there).toEqual(elsewhere);
  },
);

test('a program that is not found gets a word on quoting', async () => {
  expect((await inPowerShell(['list', 'tools', 'no-such-program', 'server.js'])).stderr).toContain("'--'");
});
