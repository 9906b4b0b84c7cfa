// Whatever a server or a host does, the host sees the same with the tap as without.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { buffer, text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, listen, serveProgram, until } from '../../../../e2e/support/engine';

const STAY = 'setInterval(() => {}, 1000);';
const launching = (code, stdio = 'inherit') =>
  `require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(code)}], { stdio: ${JSON.stringify(stdio)} }).unref();`;
/** Slower than the tap waits for the last output of a server that has exited. */
const SLOW_ECHO = "process.stdin.on('data', (data) => setTimeout(() => process.stdout.write(data), 800));";

function start([command, ...args]) {
  const child = spawn(command, args, { detached: true });
  const { stdin } = child;
  // Node closes it at the exit, which hosts in other languages do not.
  child.stdin = null;
  const exit = once(child, 'exit');
  onTestFinished(async () => {
    try {
      process.kill(-Number(child.pid), 'SIGKILL');
    } catch {
      // All of it has ended.
    }
    await exit;
  });
  let lines;
  const line = async () => (await (lines ??= createInterface(child.stdout)[Symbol.asyncIterator]()).next()).value;
  return { child, stdin: stdin.on('error', () => {}), exit, line };
}

const BEHAVIOURS = {
  'a launcher exits, and its child serves': {
    server: launching(`${SLOW_ECHO} console.log('up')`),
    async host({ stdin, line, exit }) {
      const seen = [await line()];
      stdin.write('one\n');
      seen.push(await line());
      stdin.end('two\n');
      return [...seen, await line(), await line(), await exit];
    },
    sees: ['up', 'one', 'two', undefined, [0, null]],
  },
  'the host has closed stdin before the launcher exits': {
    server: launching(SLOW_ECHO),
    host: ({ stdin, child }) => stdin.end('one\n') && text(child.stdout),
    sees: 'one\n',
  },
  'a server crashes, and its helper holds every pipe': {
    server: `${launching(STAY)} process.exitCode = 3`,
    host: ({ exit }) => exit,
    sees: [3, null],
  },
  'a server exits, and its helper holds stdout': {
    server: `${launching(STAY, ['ignore', 1, 2])} process.stdin.resume()`,
    host: ({ stdin, exit }) => stdin.end() && exit,
    sees: [0, null],
  },
  'a server closes stdout, and goes on reading': {
    server: "fs.writeSync(1, 'last'); fs.closeSync(1); process.stdin.pipe(process.stderr)",
    async host({ child, stdin, exit }) {
      const output = await text(child.stdout);
      stdin.end('after');
      return [output, await text(child.stderr), await exit];
    },
    sees: ['last', 'after', [0, null]],
  },
  'a server closes stdin, and goes on writing': {
    server: `fs.closeSync(0); process.on('SIGUSR2', () => console.log('still here')); console.log('up'); ${STAY}`,
    async host({ child, stdin, line }) {
      await line();
      await until(() => stdin.errored || void stdin.write(''));
      child.kill('SIGUSR2');
      return [stdin.errored.code, await line()];
    },
    sees: ['EPIPE', 'still here'],
  },
  'the host closes stdout, and goes on writing': {
    server: `process.stdout.once('error', () => { console.error('broken'); process.stdin.pipe(process.stderr) });
      process.stdout.on('error', () => {}); setInterval(() => process.stdout.write('x'), 5)`,
    async host({ child, stdin }) {
      child.stdout.destroy();
      const first = String(await once(child.stderr, 'data'));
      stdin.write('after');
      return [first, String(await once(child.stderr, 'data'))];
    },
    sees: ['broken\n', 'after'],
  },
  "the host signals its group, and reaches a launcher's child": {
    server: `${launching(`process.on('SIGUSR2', () => console.log('got it')); console.log('up'); ${STAY}`)}
      process.on('SIGUSR2', () => {}); ${STAY}`,
    async host({ child, line }) {
      await line();
      process.kill(-Number(child.pid), 'SIGUSR2');
      return line();
    },
    sees: 'got it',
  },
  'a reply is too large for the heap of the recorder': {
    server: `process.stdout.write('{"id":1,"result":[' + '{},'.repeat(1e7) + '0]}\\n'); process.stdin.pipe(process.stdout)`,
    tapFlags: ['--max-old-space-size=32'],
    async host({ child, stdin, exit }, tapped) {
      const output = buffer(child.stdout);
      if (tapped) expect(String(await once(child.stderr, 'data'))).toContain('The recording has stopped');
      stdin.end('after\n');
      return [(await output).length, await exit];
    },
    sees: [30_000_028, [0, null]],
  },
};

describe.skipIf(process.platform === 'win32')('on stdio', () => {
  test.each(Object.entries(BEHAVIOURS))('%s', async (_name, behaviour) => {
    const { server, sees, tapFlags = [] } = behaviour;
    const command = [process.execPath, '-e', server];
    const seen = [[], [process.execPath, ...tapFlags, CLI, 'tap', '--']].map((tap) =>
      behaviour.host(start([...tap, ...command]), tap.length > 0),
    );
    expect(await Promise.all(seen)).toEqual([sees, sees]);
  });

  test('the end of stdout passes through the pipe of a shell', async () => {
    const server = [process.execPath, '-e', `fs.writeSync(1, 'last'); fs.closeSync(1); ${STAY}`];
    for (const tap of [[], [process.execPath, CLI, 'tap', '--']])
      expect(await start(['sh', '-c', '"$@" | { cat; echo " and end"; }', 'sh', ...tap, ...server]).line()).toBe(
        'last and end',
      );
  });
});

test.each([
  ['answers after it', true, (response) => response.end('late'), /^HTTP\/1.1 200 .*late$/s],
  ['streams across it', true, (response) => response.write('a', () => response.end('b')), /a.*b\r\n0\r\n\r\n$/s],
  ['takes it for leaving', false, () => {}, /^$/],
])('an HTTP host half-closes, and the server %s', async (_name, httpAllowHalfOpen, answer, sees) => {
  const server = createServer((request, response) => request.resume().socket.once('end', () => answer(response)));
  const direct = await listen(Object.assign(server, { httpAllowHalfOpen }));
  for (const url of [direct, await serveProgram(CLI, 'tap', '--listen', '0', direct)]) {
    const { host, hostname, port } = new URL(url);
    const request = `POST / HTTP/1.1\r\nHost: ${host}\r\nContent-Length: 300000\r\n\r\n${'x'.repeat(300_000)}`;
    expect(await text(connect(Number(port), hostname).end(request))).toMatch(sees);
  }
});
