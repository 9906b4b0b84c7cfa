import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, wirelens } from '../../e2e/support/engine';

const FIXTURE = '[{"request":{"body":{"method":"ping"}},"response":{"body":{"result":{}}}}]';

function saved(text) {
  const file = join(scratch(), 'file');
  writeFileSync(file, text);
  return file;
}

test.each([FIXTURE, '{"mcpServers":{}}', '[{"name":"Ada"}]', '{"wirelens":1}\n{"type":"line"}\n'])(
  'neither a contract nor a report replaces %j',
  async (text) => {
    const file = saved(text);
    const runs = await Promise.all([
      wirelens(['contract', file, '--update', 'demo']),
      wirelens(['replay', saved(FIXTURE), 'demo', '--junit', file]),
    ]);
    for (const run of runs) expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining(file) });
    expect(readFileSync(file, 'utf8')).toBe(text);
  },
);

test('a report replaces an earlier one, but not its fixture through a link, nor the recording', async () => {
  const [fixture, report] = [saved(FIXTURE), saved('')];
  const replay = async (...args) => (await wirelens(['replay', fixture, 'demo', '--junit', ...args])).code;
  expect([await replay(report), await replay(report)]).toEqual([0, 0]);
  symlinkSync(fixture, `${report}.link`);
  expect(await replay(`${report}.link`)).toBe(2);
  expect(await replay(`${report}.new`, '--record', `${report}.new`)).toBe(2);
  expect(readFileSync(fixture, 'utf8')).toBe(FIXTURE);
});
