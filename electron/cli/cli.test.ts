import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { asArguments, fromRoot, logOf, scratch, unruly, wirelens } from '../../e2e/support/engine';

const UNRULY = asArguments(unruly());
const EXACT = '{"id":9007199254740993,"price":1.10,"2":0,"1":0,"twice":1,"twice":2}';
const compact = (text) => text.replace(/\s/g, '');

describe('digits, order and duplicate keys', () => {
  it('survive the arguments, the result, the recording and the log', async () => {
    const file = join(scratch(), 'call.wirelens');
    const called = await wirelens(['call', 'echo', EXACT, '--record', file, ...UNRULY]);
    expect([called.code, compact(called.stdout)]).toEqual([0, expect.stringContaining(EXACT)]);
    expect(readFileSync(file, 'utf8').split(EXACT)).toHaveLength(3);
    expect((await wirelens(['log', file, '--json', '--filter', 'name:echo'])).stdout.split(EXACT)).toHaveLength(3);
    expect((await wirelens(['log', file])).stdout).toContain(EXACT);
  });

  it('survive send, which adds only what is missing', async () => {
    const { stdout } = await wirelens(['send', '-', ...UNRULY], {
      input: `{"method":"tools/call",\n"id":"mine","params":{"name":"echo","arguments":${EXACT}}}`,
    });
    expect(compact(stdout)).toContain(
      `{"method":"tools/call","id":"mine","params":{"name":"echo","arguments":${EXACT}},"jsonrpc":"2.0"}`,
    );
  });
});

describe('exit codes', () => {
  it.each([
    [['call', 'list_tasks', 'demo'], 0, ''],
    [['send', '{"method":"tools/list"}', 'demo'], 0, ''],
    [['send', '{"method":"notifications/anything"}', ...UNRULY], 0, ''],
    [['call', 'complete_task', '{"task_id":"T-9"}', 'demo'], 1, 'The tool reported an error'],
    [['call', 'missing', ...UNRULY], 1, 'Unknown tool (-32602)'],
    [['list', 'prompts', ...UNRULY], 1, 'Method not found'],
    [['call', 'crash', ...UNRULY], 2, /exited with code 3.*TypeError/s],
    [['call', 'echo', '{a:1}', ...UNRULY], 2, 'line 1, column 2'],
    [['call', 'echo'], 2, 'Name a server'],
    [['list', 'tools', 'server.js'], 2, 'put it after "--"'],
    [['list', 'tools', 'demo', '--timeout', 'soon'], 2, 'seconds above 0'],
    [['lst', 'tools', 'demo'], 2, '"lst" is not a command'],
    [['log', 'missing.wirelens'], 2, 'does not exist'],
    [['log', fromRoot('docs')], 2, 'is a folder'],
    [['log', fromRoot('package.json')], 2, 'not a Wirelens recording'],
  ])('%j gives %i', async (args, code, message) => {
    const result = await wirelens(args);
    expect(result.code).toBe(code);
    expect(result.stderr).toMatch(message || /^$/);
  });
});

it('lists every page as one array', async () => {
  const { stdout } = await wirelens(['list', 'tools', '--json', ...asArguments(unruly('--pages', 'three'))]);
  expect(JSON.parse(stdout).map(({ name }) => name)).toEqual(['page_0', 'page_1', 'page_2']);
});

it('never overwrites a file with --record', async () => {
  const file = join(scratch(), 'kept.wirelens');
  writeFileSync(file, 'mine');
  expect(await wirelens(['list', 'tools', 'demo', '--record', file])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already exists'),
  });
  expect(readFileSync(file, 'utf8')).toBe('mine');
});

it('prints a true secret from call, and keeps it out of the recording', async () => {
  const file = join(scratch(), 'secret.wirelens');
  const { stdout } = await wirelens([
    'call',
    'environment',
    '--env',
    'API_TOKEN=tok-5551212',
    '--record',
    file,
    ...UNRULY,
  ]);
  expect(stdout).toContain('tok-5551212');
  expect(readFileSync(file, 'utf8')).not.toContain('5551212');
});

it("keeps a server's escapes out of the terminal", async () => {
  const file = join(scratch(), 'noisy.wirelens');
  const called = await wirelens(['call', 'noisy', '--record', file, ...UNRULY]);
  expect(JSON.parse(called.stdout).content[0].text).toBe('after \u001b[2J the \u009b noise');
  expect(called.stdout + called.stderr + (await wirelens(['log', file])).stdout).not.toMatch(/[\u001b\u009b]/);
});

describe('--module', () => {
  const moduleWith = (source) => {
    const file = join(scratch(), 'server.mjs');
    writeFileSync(file, source);
    return file;
  };
  const serverFrom = (
    path,
  ) => `import { McpServer } from '${pathToFileURL(fromRoot(`node_modules/@modelcontextprotocol/${path}`)).href}';
    function make() {
      const server = new McpServer({ name: 'mine', version: '1' });
      server.registerTool('token', {}, () => (console.log('called'), { content: [{ type: 'text', text: process.env.GITHUB_TOKEN ?? 'none' }] }));
      server.registerTool('exit', {}, () => process.exit(7));
      return server;
    }`;

  it.each([
    ['server/dist/index.mjs', 'export default make', '2026-07-28'],
    ['server/dist/index.mjs', 'export const server = make()', '2026-07-28'],
    ['sdk/dist/esm/server/mcp.js', 'export default make()', '2025-11-25'],
  ])('runs %s with "%s"', async (sdk, exported, revision) => {
    const file = join(scratch(), 'module.wirelens');
    const env = { ...process.env, GITHUB_TOKEN: 'ghp_parent0123456789' };
    const { stdout } = await wirelens(
      ['call', 'token', '--module', moduleWith(`${serverFrom(sdk)} ${exported}`), '--record', file],
      { env },
    );
    expect(JSON.parse(stdout).content[0].text).toBe('none');
    expect(await logOf(file, 'method:ready,stderr')).toMatchObject([
      { message: expect.stringContaining(revision) },
      { message: 'called' },
    ]);
  });

  it.each([
    [`${serverFrom('server/dist/index.mjs')} export default make`, 'exited with code 7'],
    ['export const port = 3000', 'exports no server or factory'],
    ['throw new Error("no database")', 'no database'],
  ])('outlives a module that fails', async (source, message) => {
    expect(await wirelens(['call', 'exit', '--module', moduleWith(source)])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
