import { chmodSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { asArguments, fromRoot, node, scratch, wirelens } from '../../../e2e/support/engine';

const listing = (...pages) =>
  asArguments(
    node(
      fromRoot('e2e/servers/scripted-server.mjs'),
      JSON.stringify({ revision: '2026-07-28', replies: { 'tools/list': pages } }),
    ),
  );
const tool = (name, maximum = '9007199254740993') =>
  `{"name":"${name}","inputSchema":{"properties":{"n":{"maximum":${maximum}}}}}`;
const page = (...tools) => `{"tools":[${tools.join()}]}`;
const FIRST_PAGE = `{"tools":[${tool('b')}],"nextCursor":"2"}`;

it('writes every page, sorted and digit for digit, and compares with it after Windows has saved it', async () => {
  const file = join(scratch(), 'tools.json');
  const contract = (...args) => wirelens(['contract', file, ...args]);
  expect(await contract('demo')).toMatchObject({ code: 2, stderr: expect.stringContaining('Add --update') });
  expect((await contract('--update', ...listing(FIRST_PAGE, page(tool('a'))))).code).toBe(0);
  const saved = readFileSync(file, 'utf8');
  expect(saved.replace(/\s/g, '')).toBe(`[${tool('a')},${tool('b')}]`);
  writeFileSync(file, `\uFEFF${saved.replaceAll('\n', '\r\n')}`);

  const grown = listing(page(tool('a'), tool('b'), tool('c')));
  expect(
    await Promise.all([
      contract(...listing(page(tool('b'), tool('a')))),
      contract(...grown),
      contract('--fail-on', 'breaking', ...grown),
      contract('--fail-on', 'breaking', ...listing(page(tool('a', '9007199254740992')))),
    ]),
  ).toMatchObject([
    { code: 0, stdout: 'No changes in 2 tools.\n' },
    { code: 1, stdout: 'compatible  c: The tool was added.\n' },
    { code: 0, stdout: 'compatible  c: The tool was added.\n' },
    {
      code: 1,
      stdout:
        'breaking    a: Input "n" has its maximum changed from 9007199254740993 to 9007199254740992.\nbreaking    b: The tool was removed.\n',
    },
  ]);
});

it.skipIf(process.platform === 'win32')('updates through a link, and keeps the permissions', async () => {
  const [file, link] = [join(scratch(), 'tools.json'), join(scratch(), 'link.json')];
  writeFileSync(file, '[]');
  chmodSync(file, 0o664);
  symlinkSync(file, link);
  await wirelens(['contract', link, '--update', ...listing(page(tool('a')))]);
  expect([JSON.parse(readFileSync(file, 'utf8')).length, statSync(file).mode & 0o777]).toEqual([1, 0o664]);
});

it('leaves the file alone when the listing is incomplete', async () => {
  const file = join(scratch(), 'tools.json');
  writeFileSync(file, '[]');
  const { code, stderr } = await wirelens([
    'contract',
    file,
    '--update',
    ...listing(FIRST_PAGE, { error: { code: 1, message: 'Lost' } }),
  ]);
  expect([code, readFileSync(file, 'utf8')]).toEqual([1, '[]']);
  expect(stderr).toContain('Lost');
});

it('masks a secret that a definition repeats, and still finds no change', async () => {
  const file = join(scratch(), 'tools.json');
  const target = [
    '--env',
    'API_KEY=sk-4f9a71c2e8d3',
    ...listing(page('{"name":"a","description":"Uses sk-4f9a71c2e8d3"}')),
  ];
  await wirelens(['contract', file, '--update', ...target]);
  expect(readFileSync(file, 'utf8')).toContain('"Uses {{secret:API_KEY}}"');
  expect((await wirelens(['contract', file, ...target])).code).toBe(0);
});
