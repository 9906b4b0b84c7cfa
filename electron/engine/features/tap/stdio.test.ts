import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { newServer } from '#shared/servers/target';
import { CLI, logOf, scratch, until, wirelens } from '../../../../e2e/support/engine';
import { decodeRecord } from '../../recording/codec';
import { wireText } from '../../recording/records';
import { recordingPath } from '../../storage/sessions/folder';
import { awaitRuns } from './runs';
import { tapSnippet } from './snippet';
import { isRunning } from '../../storage/sessions/lock';

const script = (code, ...args) => ['--', process.execPath, '-e', code, '--', ...args];
const ECHO = 'process.stdin.pipe(process.stdout); process.stdin.pipe(process.stderr)';
const newest = async () => recordingPath((await awaitRuns())[0].sessionId);

function startTap(args) {
  const tap = spawn(process.execPath, [CLI, 'tap', ...args]);
  onTestFinished(() => void tap.kill());
  return tap;
}

test.each([
  ['2026-07-28', { pin: '2026-07-28' }],
  ['2025-11-25', 'legacy'],
])('the SDK client works through the tap in revision %s', async (revision, mode) => {
  const client = new Client({ name: 'host', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'tap', 'demo'], env: process.env }),
  );
  const result = await client.callTool({ name: 'add_task', arguments: { title: 'Tag v1.2' } });
  await client.close();
  expect(result.structuredContent).toMatchObject({ id: 'T-4' });
  expect(await logOf(await newest(), 'method:tools/call')).toMatchObject([{ name: 'add_task', state: 'ok' }]);
  expect(readFileSync(await newest(), 'utf8')).toContain(
    `"event":"ready","transport":"stdio","revision":"${revision}"`,
  );
});

test('arbitrary bytes in arbitrary chunks come out, and are recorded, as they went in', async () => {
  const piece = fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 3000, size: 'max' }).map((bytes) => Buffer.from(bytes)),
    fc.constantFrom('\n', '\r\n', '{"id":1.10}', 'é').map((text) => Buffer.from(text)),
  );
  const sent = [];
  const tap = startTap(script(ECHO));
  const errors = buffer(tap.stderr);
  const output = tap.stdout[Symbol.asyncIterator]();
  const property = fc.asyncProperty(fc.array(piece, { minLength: 1 }), async (chunks) => {
    for (const chunk of chunks) await new Promise((done) => tap.stdin.write(chunk, done));
    sent.push(...chunks);
    // Waiting for the echo of a line that has no end shows that nothing is held back.
    const expected = Buffer.concat(chunks);
    let received = Buffer.alloc(0);
    while (received.length < expected.length) received = Buffer.concat([received, (await output.next()).value]);
    return received.equals(expected);
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
  tap.stdin.end();
  expect((await output.next()).done).toBe(true);
  expect((await errors).equals(Buffer.concat(sent))).toBe(true);
  const records = readFileSync(await newest(), 'utf8')
    .split('\n')
    .map(decodeRecord);
  for (const lane of ['line out', 'line in', 'stderr in']) {
    const lines = records.filter((record) => `${record?.type} ${record?.direction}` === lane);
    const bytes = lines.map((line) => Buffer.from(wireText(line), line.form === 'bytes' ? 'latin1' : 'utf8'));
    expect(Buffer.concat(bytes).equals(Buffer.concat(sent)), lane).toBe(true);
  }
});

test('the environment, arguments and exit code pass, and the recording holds no secret', async () => {
  const env = { ...process.env, API_TOKEN: 'tok-1234-abcd', UNLISTED: 'plain-value' };
  const code = 'console.log(JSON.stringify([process.env, process.argv.slice(1)])); process.exitCode = 7';
  const args = ['--password', 'pw-9876-zyxw', '${HOME}', ''];
  const tapped = await wirelens(['tap', ...script(code, ...args)], { env: { ...env, ELECTRON_RUN_AS_NODE: '1' } });
  expect(tapped).toMatchObject({ code: 7, stderr: '' });
  expect(JSON.parse(tapped.stdout)).toEqual([env, args]);
  const recorded = readFileSync(await newest(), 'utf8');
  expect(recorded).not.toMatch(/tok-1234|pw-9876/);
  expect(recorded.split('\n')[1]).not.toMatch(/UNLISTED|API_TOKEN/);
});

test('a signal reaches the server, and its death by a signal reaches the host', async () => {
  const tap = startTap(
    script("process.on('SIGUSR1', () => console.log('got it')); console.log('up'); process.stdin.resume()"),
  );
  await once(tap.stdout, 'data');
  tap.kill('SIGUSR1');
  expect(String(await once(tap.stdout, 'data'))).toBe('got it\n');
  tap.kill('SIGTERM');
  expect(await once(tap, 'exit')).toEqual([null, 'SIGTERM']);
  expect(readFileSync(await newest(), 'utf8')).toContain('"signal":"SIGTERM"');
  expect(await once(startTap(script("process.kill(process.pid, 'SIGKILL')")), 'exit')).toEqual([null, 'SIGKILL']);
});

test('a host that does not read holds the server back, and then gets everything', async () => {
  const tap = startTap(script('process.stdin.pipe(process.stdout)'));
  const megabyte = Buffer.from(`${'x'.repeat(1023)}\n`.repeat(1024));
  let written = 0;
  for (let count = 0; count < 16; count++) tap.stdin.write(megabyte, () => written++);
  tap.stdin.end();
  await awaitRuns([]);
  expect(written).toBeLessThan(2);
  expect((await buffer(tap.stdout)).length).toBe(16 * megabyte.length);
});

test('a server that outlives its host is ended', async () => {
  const tap = [CLI, 'tap', ...script('console.log(process.pid); setInterval(() => {}, 1000)')];
  const source =
    "require('child_process').spawn(process.execPath, JSON.parse(process.argv[1])).stdout.pipe(process.stdout)";
  const host = spawn(process.execPath, ['-e', source, JSON.stringify(tap)]);
  const pid = Number(String(await once(host.stdout, 'data')));
  host.kill('SIGKILL');
  await until(() => !isRunning(pid));
  expect(isRunning(pid)).toBe(false);
});

test("the recording is finished when the tap's whole group is killed", async () => {
  const tap = spawn(process.execPath, [CLI, 'tap', ...script(ECHO)], { detached: true });
  onTestFinished(() => void tap.kill());
  tap.stdin.write('first\n');
  await awaitRuns([]);
  process.kill(-Number(tap.pid), 'SIGKILL');
  await expect.poll(async () => readFileSync(await newest(), 'utf8')).toContain('The tap has ended.');
});

test('the traffic flows when nothing can be recorded', async () => {
  const notAFolder = join(scratch(), 'file');
  writeFileSync(notAFolder, '');
  const result = await wirelens(['tap', ...script('process.stdin.pipe(process.stdout)')], {
    input: 'ping\n',
    env: { ...process.env, WIRELENS_HOME: notAFolder },
  });
  expect(result).toMatchObject({
    code: 0,
    stdout: 'ping\n',
    stderr: expect.stringContaining('The recording has stopped'),
  });
});

test('--record never overwrites, and a restarted server is recorded as a session', async () => {
  const file = join(scratch(), 'run.wirelens');
  await wirelens(['tap', '--record', file, ...script(ECHO)], { input: 'first\n' });
  expect(await awaitRuns()).toEqual([]);
  const again = await wirelens(['tap', '--record', file, ...script(ECHO)], { input: 'second\n' });
  expect(again).toMatchObject({ stdout: 'second\n', stderr: expect.stringContaining('already exists') });
  expect(readFileSync(file, 'utf8')).not.toContain('second');
  expect(readFileSync(await newest(), 'utf8')).toContain('second');
});

test('a tap with no traffic leaves nothing behind, and a missing command is explained', async () => {
  expect(await wirelens(['tap', ...script(ECHO)])).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(readdirSync(process.env.WIRELENS_HOME)).toEqual([]);
  expect(await wirelens(['tap', '--', 'no-such-server'])).toMatchObject({
    code: 127,
    stdout: '',
    stderr: expect.stringContaining('was not found'),
  });
});

test('--record lists what it masked on stderr, and the host gets the true bytes', async () => {
  const input = '{"jsonrpc":"2.0","method":"login","params":{"password":"pw-1234567"}}\n';
  const args = ['--record', join(scratch(), 'run.wirelens'), ...script('process.stdin.pipe(process.stdout)')];
  const { code, stdout, stderr } = await wirelens(['tap', ...args], { input });
  expect([code, stdout]).toEqual([0, input]);
  expect(stderr).toMatch(/Masked 1 value\..*\n +password: row \d+, \$\.params\.password, 2 times\n$/);
  expect(stderr).not.toContain('pw-1234567');
});

test("a snippet carries a server's secret marks to the tap", async () => {
  const args = ['-e', 'console.log(process.argv[1], process.env.TENANT)', 'arg-1234-abcd'];
  const env = [{ name: 'TENANT', value: 'env-1234-abcd', secret: true }];
  const { config } = await tapSnippet(
    newServer({ kind: 'stdio', command: process.execPath, args, secretArgs: [2], env }, {}, 'own'),
    'Claude Code',
  );
  expect(config).not.toContain('1234-abcd');
  const words = JSON.parse(config.replace(/\$\{OWN_ARGUMENT_3\}/, args[2])).mcpServers.own.args.slice(1);
  const { stdout } = await wirelens(words, { env: { ...process.env, TENANT: env[0].value } });
  expect(stdout).toBe('arg-1234-abcd env-1234-abcd\n');
  expect(readFileSync(await newest(), 'utf8')).not.toContain('1234-abcd');
});

test('a snippet works from a host that has another folder and no PATH', async () => {
  const server = newServer({ kind: 'stdio', command: 'node', args: [relative('.', CLI), '--version'] }, {}, 'own');
  const { args } = JSON.parse((await tapSnippet(server, 'Cursor')).config).mcpServers.own;
  const tapped = await wirelens(args.slice(1), { cwd: scratch(), env: { ...process.env, PATH: scratch() } });
  expect(tapped).toEqual(await wirelens(['--version']));
});
