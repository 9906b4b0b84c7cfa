import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { describe, expect, onTestFinished, test } from 'vitest';
import { newServer } from '#shared/servers/target';
import { asArguments, CLI, fromRoot, node, scratch, until } from '../../../../e2e/support/engine';
import { isRunning } from '../../storage/sessions/lock';
import { startChild } from './child';

/** A server that ignores its stdin and SIGTERM, with a child in its group and one outside. */
function stubborn() {
  const file = join(scratch(), 'pids');
  const code = `process.on('SIGTERM', () => {}); setInterval(() => {}, 1000);
    const pids = [false, true].map((detached) => child_process.spawn('sleep', ['100'], { detached }).pid);
    process.stdin.once('data', () => fs.writeFileSync(process.argv[1], [process.pid, ...pids].join(' ')));`;
  async function started() {
    const pids = (await until(() => existsSync(file) && readFileSync(file, 'utf8'))).split(' ').map(Number);
    onTestFinished(() => pids.filter(isRunning).forEach((pid) => process.kill(pid, 'SIGKILL')));
    return () => pids.filter(isRunning);
  }
  return { target: node('-e', code, file), started };
}

describe.skipIf(process.platform === 'win32')('a server and all that it started', () => {
  test.each([
    ['call', ['call', 'echo'], 1],
    ["call's group", ['call', 'echo'], -1],
    ['the app', ['--browser', '--no-open'], 1],
    ['the tap', ['tap'], 1],
  ])('end after SIGKILL of %s', async (_name, args, sign) => {
    const { target, started } = stubborn();
    const own = spawn(process.execPath, [CLI, ...args, ...asArguments(target)], { detached: true });
    onTestFinished(() => void own.kill());
    own.stdin.write('{}\n');
    const running = await started();
    process.kill(sign * own.pid, 'SIGKILL');
    await expect.poll(running).toEqual([]);
  });

  test("end with an engine's thread that runs no exit handler", async () => {
    const { target, started } = stubborn();
    const engine = new Worker(fromRoot('dist/node/engine-worker.js'), { workerData: { server: newServer(target) } });
    const running = await started();
    await engine.terminate();
    await expect.poll(running).toEqual([]);
  });

  test('may first finish on a closed stdin', async () => {
    const file = join(scratch(), 'saved');
    const code = `process.stdin.on('data', () => process.kill(process.ppid, 'SIGKILL'))
      .on('end', () => setTimeout(() => fs.writeFileSync(process.argv[1], ''), 50))`;
    await once(spawn(process.execPath, [CLI, 'call', 'echo', ...asArguments(node('-e', code, file))]), 'exit');
    await expect.poll(() => existsSync(file)).toBe(true);
  });
});

test.runIf(process.platform === 'linux')('no watchdog is left when its server has exited', async () => {
  const children = () => readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').match(/\d+/g) ?? [];
  const before = new Set(children());
  const added = () => children().filter((pid) => !before.has(pid));
  const child = await startChild(newServer(node('-e', 'process.stdin.resume()')).target);
  expect(added()).toHaveLength(2);
  child.process.stdin.end();
  await child.exited;
  expect(added()).toEqual([]);
});
