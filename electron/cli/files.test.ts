// The files that commands write, and those that Windows PowerShell writes for them.
import { spawnSync } from 'node:child_process';
import {
  existsSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { CLI, fromRoot, logOf, scratch, serveProgram, wirelens } from '../../e2e/support/engine';

const SAMPLE = fromRoot('e2e/cases/format-1.wirelens');
const posix = process.platform !== 'win32';

const exportTo = (output, format = 'har', file = SAMPLE) =>
  wirelens(['export', file, '--format', format, '--output', output]);

/** `script` runs the command as `"$@"`. */
const inShell = (script, args, cwd?) =>
  spawnSync('sh', ['-c', script, 'sh', process.execPath, CLI, ...args], { encoding: 'utf8', cwd });

describe('export --output', () => {
  it('reads a ~ that the shell has left', async () => {
    const home = scratch();
    const env = { ...process.env, HOME: home, USERPROFILE: home };
    await wirelens(['export', SAMPLE, '--format', 'har', '--output=~/a.har'], { env });
    expect(readdirSync(home)).toContain('a.har');
  });

  it('writes what would be printed, and a script that can be run', async () => {
    const script = join(scratch(), 'calls.sh');
    expect(await exportTo(script, 'curl')).toMatchObject({ code: 0, stdout: '' });
    expect(readFileSync(script, 'utf8')).toBe((await wirelens(['export', SAMPLE, '--format', 'curl'])).stdout);
    if (posix) expect(statSync(script).mode & 0o100).toBe(0o100);
  });

  it('never replaces a recording, under any name', async () => {
    const folder = scratch();
    const [file, alias] = [join(folder, 'a.wirelens'), join(folder, 'b.har')];
    writeFileSync(file, readFileSync(SAMPLE));
    linkSync(file, alias);
    for (const output of [file, alias])
      expect(await exportTo(output, 'har', file)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('is a recording'),
      });
    expect(readFileSync(file)).toEqual(readFileSync(SAMPLE));
  });

  it.runIf(posix)(
    'keeps the earlier file if the new one does not fit, and keeps a link, a mode and a pipe',
    async () => {
      const folder = scratch();
      const [file, link] = [join(folder, 'a.har'), join(folder, 'link.har')];
      writeFileSync(file, 'earlier', { mode: 0o600 });
      const args = ['export', SAMPLE, '--format', 'har', '--output'];
      expect(inShell('ulimit -f 1; exec "$@"', [...args, file]).status).toBe(2);
      expect([readdirSync(folder), readFileSync(file, 'utf8')]).toEqual([['a.har'], 'earlier']);
      symlinkSync(file, link);
      await exportTo(link);
      expect([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, 0o600]);
      const piped = inShell('mkfifo pipe; cat pipe & exec "$@"', [...args, 'pipe'], folder);
      expect(piped.stdout).toBe(readFileSync(file, 'utf8'));
    },
  );
});

it('--record needs no data folder, and still masks the session id', async () => {
  const url = await serveProgram(CLI, 'demo', '--http', '0', '--stateful');
  vi.stubEnv('WIRELENS_HOME', join(SAMPLE, 'data'));
  const file = join(scratch(), 'elsewhere.wirelens');
  expect(await wirelens(['call', 'list_tasks', url, '--record', file])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('--resume will not continue this session'),
  });
  expect(await logOf(file, 'method:tools/call {{secret:session-')).toMatchObject([{ state: 'ok' }]);
});

describe('output that the disk refuses', () => {
  it
    .runIf(existsSync('/dev/full'))
    .each([
      [['export', SAMPLE, '--format', 'har']],
      [['log', SAMPLE]],
      [['call', 'list_tasks', 'demo']],
      [['check', 'demo']],
      [['--help']],
    ])('is one line and exit 2: %j', (args) => {
    const { status, stderr } = inShell('exec "$@" > /dev/full', args);
    expect([status, stderr]).toEqual([2, 'wirelens: The disk is full, so the output could not be written.\n']);
  });

  it.runIf(posix)('is noticed when only its end is cut off', () => {
    const { status, stderr } = inShell('ulimit -f 1; exec "$@" > rows', ['log', SAMPLE, '--json'], scratch());
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^wirelens: the output: EFBIG.*\n$/)]);
  });
});

describe.each(['little', 'big'])('UTF-16, %s end first', (order) => {
  function utf16(text) {
    const bytes = Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    return order === 'big' ? bytes.swap16() : bytes;
  }
  function saved(name, text) {
    const path = join(scratch(), name);
    writeFileSync(path, utf16(text));
    return path;
  }

  it('is read as arguments, a fixture and a configuration, and named in a recording', async () => {
    const file = join(scratch(), 'add.wirelens');
    const added = await wirelens(['call', 'add_task', '-', 'demo', '--record', file], {
      input: utf16('{"title":"Größe 🙂"}'),
    });
    expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining('Größe 🙂') });
    const fixture = saved('add.json', (await wirelens(['export', file, '--format', 'fixture'])).stdout);
    expect(await wirelens(['replay', fixture, 'demo'])).toMatchObject({ code: 0 });
    const config = saved('mcp.json', '{"mcpServers":{"größe":{"command":"node"}}}');
    expect(await wirelens(['import', config])).toMatchObject({ code: 0, stdout: expect.stringContaining('größe') });
    expect(await wirelens(['log', saved('copy.wirelens', readFileSync(file, 'utf8'))])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('copy.wirelens is UTF-16'),
    });
  });
});
