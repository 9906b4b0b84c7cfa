import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { newServer } from '#shared/servers/target';
import { asArguments, node, scratch, until, wirelens } from '../../../../e2e/support/engine';
import { connect } from '../../client/connect';
import { Log } from '../../model/log';
import { Vault } from '../../recording/masking/vault';
import { isRunning } from '../../storage/sessions/lock';
import { startChild } from './child';

const noting = (file, more = '') =>
  node('-e', `require('fs').appendFileSync(process.argv[1], process.pid + ' '); ${more}`, file);

it.each([
  ['its stderr', 'console.error("No database")', 'No database'],
  ['no output', '', ''],
])('a server that was started ahead, and has ended since, is reported with %s', async (_what, code, output) => {
  const file = join(scratch(), 'pids');
  const config = newServer(noting(file, `${code}; process.exitCode = 3`), { protocol: '2025-11-25' });
  const child = startChild(config.target);
  await until(() => existsSync(file) && !isRunning(parseInt(readFileSync(file, 'utf8'))));
  const connection = connect({ config, shown: config, sink: { log: new Log(), vault: new Vault() } }, { child });
  await expect(connection.opened).rejects.toMatchObject({
    failure: { message: 'The server exited with code 3.', output },
  });
  expect(readFileSync(file, 'utf8')).toMatch(/^\d+ $/);
});

it('a command that is refused starts nothing', async () => {
  const [file, taken] = ['pids', 'taken.wirelens'].map((name) => join(scratch(), name));
  writeFileSync(taken, '');
  for (const args of [
    ['call', 'echo', '{bad'],
    ['send', '{bad'],
    ['list', 'tools', '--record', taken],
  ])
    expect((await wirelens([...args, ...asArguments(noting(file))])).code).toBe(2);
  expect(existsSync(file)).toBe(false);
});
