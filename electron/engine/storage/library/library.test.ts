import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { newServer } from '#shared/servers/target';
import { CLI, fromRoot, scratch, wirelens } from '../../../../e2e/support/engine';
import { libraryApi } from '../../service/methods/library';
import { dataFolder } from '../../system/files';
import { prepare } from './prepare';
import { findSavedServer } from './saved-servers';
import { loadSecrets } from './secret-store';

const TOKEN = 'made-up-4f9a8b7c';
const api = libraryApi({
  onLibraryChange() {},
  secretsOf: (id) => (id === 'live' ? { secrets: { KEY: TOKEN } } : undefined),
});
const filesIn = (name: string) => readdirSync(join(dataFolder(), name)).map((file) => join(dataFolder(), name, file));
const textIn = (name: string) =>
  filesIn(name)
    .map((path) => readFileSync(path, 'utf8'))
    .join();
const names = () => api.library().servers.map(({ config }) => config.name);
const withToken = (name = 'a') => newServer({ kind: 'stdio', command: 'node', args: ['--token', TOKEN] }, {}, name);

function fileWith(text: string, path = join(scratch(), 'mcp.json')) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return { path };
}

describe('saved servers', () => {
  test('keep their secrets apart through an edit, a copy and a deletion', async () => {
    const saved = await api.saveServer(withToken());
    await api.saveServer({ ...saved, name: 'b' });
    const copy = await api.duplicateServer(saved.id);
    expect(names()).toEqual(['b', 'b copy']);
    expect(textIn('servers') + api.exportServers([saved.id], 'Cursor').text).not.toContain(TOKEN);
    await api.deleteServer(saved.id);
    expect([await loadSecrets(saved.id), await loadSecrets(copy.id)]).toEqual([{}, { token: TOKEN }]);
    expect([findSavedServer('b'), findSavedServer('b copy')]).toEqual([undefined, copy]);
  });

  test('a name that two have is refused, with their ids', async () => {
    const [first] = await Promise.all([api.saveServer(withToken()), api.saveServer(withToken())]);
    expect(() => findSavedServer('a')).toThrow(first.id);
    expect(findSavedServer(first.id)).toEqual(first);
  });

  test.each([
    ['{"version": 1, "conf', /is damaged/],
    ['{"version": 2}', /newer Wirelens/],
  ])('%s is reported and never overwritten', async (text, message) => {
    const saved = await api.saveServer(withToken());
    const [path = ''] = filesIn('servers');
    writeFileSync(path, text);
    await api.saveServer(withToken('other'));
    expect(api.library()).toMatchObject({ servers: [{}], problems: [expect.stringMatching(message)] });
    await expect(api.saveServer(saved)).rejects.toThrow(message);
    await expect(api.deleteServer(saved.id)).rejects.toThrow(message);
    expect(readFileSync(path, 'utf8')).toBe(text);
  });
});

test('a saved call keeps every digit, and its secrets only in the store, also when it is renamed', async () => {
  const params = `{"name":"t","arguments":{"n":9007199254740993,"password":"a\\"b","note":"is ${TOKEN}","old":"{{secret:old}}"}}`;
  await api.saveCall(
    { id: 'c', name: 'one', serverId: 'live', method: 'tools/call', params, created: 1 },
    { old: 'x-1' },
  );
  for (const call of api.library().calls) await api.saveCall({ ...call, name: 'two', serverId: 'gone' });
  expect(textIn('calls')).not.toMatch(/made-up|x-1|"b/);
  expect(await api.paramsOfCall('c')).toBe(params.replace('{{secret:old}}', 'x-1'));
  await api.deleteCall('c');
  expect([filesIn('calls'), filesIn('secrets')]).toEqual([[], []]);
});

describe('importing', () => {
  const actions = async (source: { path: string }) =>
    (await api.importServers(source, [])).items.map(({ action }) => action);

  test('every sample twice adds each server once, and no secret is among the servers', async () => {
    const folder = fromRoot('e2e/cases/configs');
    const samples = readdirSync(folder).filter((name) => !/^(?:\.|expected)/.test(name));
    for (const name of samples) expect(new Set(await actions({ path: join(folder, name) }))).toEqual(new Set(['add']));
    for (const name of samples)
      expect(new Set(await actions({ path: join(folder, name) }))).toEqual(new Set(['known']));
    expect(new Set(names()).size).toBe(34);
    expect(names()).toContain('search (shop)');
    expect(textIn('servers')).not.toMatch(/fake-token|fake\$word/);
  });

  test('a changed entry updates its server, unless the person has edited that', async () => {
    const entry = (key: string, file = 'a.js') =>
      `"a": {"command": "node", "args": ["${file}"], "env": {"KEY": "${key}"}}`;
    const source = fileWith(entry('k-1'));
    await actions(source);
    expect(await actions(fileWith(entry('k-2'), source.path))).toEqual(['update']);
    const saved = findSavedServer('a') ?? expect.fail();
    expect(await loadSecrets(saved.id)).toEqual({ KEY: 'k-2' });
    await api.saveServer({ ...saved, name: 'mine', target: withToken().target });
    expect(await actions(source)).toEqual(['known']);
    expect(await actions(fileWith(entry('k-2', 'b.js'), source.path))).toEqual(['add']);
    expect(names()).toEqual(['a', 'mine']);
  });

  test('a plan saves nothing, and what is left out stays out', async () => {
    const source = { text: '"a": {"command": "x"}, "b": {"command": "y"}' };
    await api.planImport(source);
    expect(names()).toEqual([]);
    await api.importServers(source, [0]);
    expect(names()).toEqual(['b']);
  });

  test("a project's server gets its folder and its host's variables", async () => {
    const project = scratch();
    const entry = { command: 'x', args: ['${workspaceFolder}', '${WL_A}'], cwd: 'sub', env: { KEY: '$WL_A' } };
    await actions(fileWith(JSON.stringify({ mcpServers: { a: entry } }), join(project, '.gemini/settings.json')));
    vi.stubEnv('WL_A', 'set');
    expect(prepare(findSavedServer('a') ?? expect.fail(), {}, {})).toMatchObject({
      config: {
        fromFile: true,
        target: { args: [project, 'set'], cwd: join(project, 'sub'), env: [{ value: 'set' }] },
      },
    });
  });

  test('a file that is not UTF-8 is refused by name', async () => {
    const { path } = fileWith('');
    writeFileSync(path, '"a": {"command": "Café"}', 'latin1');
    await expect(api.planImport({ path })).rejects.toThrow(`${path} is not UTF-8`);
  });
});

describe('wirelens import', () => {
  test('a dry run prints the servers and saves nothing', async () => {
    const { code, stdout } = await wirelens(['import', fromRoot('e2e/cases/configs/zed.jsonc'), '--dry-run', '--json']);
    const { files } = JSON.parse(readFileSync(fromRoot('e2e/cases/configs/expected.json'), 'utf8'));
    expect(JSON.parse(stdout)).toEqual({ servers: files['zed.jsonc'].servers, skipped: files['zed.jsonc'].skipped });
    expect([code, names()]).toEqual([0, []]);
  });

  test('copies that run at once lose nothing, and print no secret', async () => {
    vi.stubEnv('WIRELENS_SECRETS', 'file');
    const wanted = ['a', 'b', 'c', 'd'];
    const entry = JSON.stringify({ command: CLI, args: ['--token', TOKEN] });
    const runs = await Promise.all(wanted.map((name) => wirelens(['import', fileWith(`"${name}": ${entry}`).path])));
    expect(runs[0]?.stdout).toMatch(/^Added a: .* --token '\{\{secret:token\}\}'\n$/);
    expect([names(), filesIn('secrets').length]).toEqual([wanted, 4]);
  });

  test.each([
    ['{"a": ', /line 1, column 7/],
    ['{"mcpServers": {"a": {}}}', /Skipped a.*No server in/s],
  ])('%s fails with the cause', async (text, message) => {
    expect(await wirelens(['import', fileWith(text).path])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  });
});
