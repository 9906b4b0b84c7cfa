import type { ChildProcessWithoutNullStreams as Child } from 'node:child_process';
import { once } from 'node:events';
import spawn from 'cross-spawn';
import { formatDuration } from '#shared/format';
import type { TargetOf } from '#shared/servers/config';
import { startFailure } from '../../net/transports/child';
import { ProcessTree } from '../../net/transports/process-tree';
import { exitEvent } from '../../net/transports/stdio';
import { startWatchdog } from '../../net/transports/watchdog';
import { isRunning } from '../../storage/sessions/lock';
import { failureText } from '../../system/failure';
import { errorCode } from '../../system/files';
import { settlesWithin } from '../../system/waiting';
import type { Feed } from './feed';
import { closeOwn, takeStdin } from './pipe-ends';

/** Longer than hosts wait before they send a signal of their own. */
const QUIET_MS = 5000;
const TERM_MS = 2000;
const HOST_PID = process.ppid;
/** How long the pipes may stay open and quiet after the exit, held by something that the server started. */
const DRAIN_MS = 500;
const SIGNALS: NodeJS.Signals[] =
  process.platform === 'win32'
    ? ['SIGINT', 'SIGTERM', 'SIGHUP']
    : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2', 'SIGALRM'];

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Why the server never ran. */
  problem?: string;
}

const { stdin, stdout, stderr } = process;

const flushed = (stream: NodeJS.WriteStream): Promise<unknown> =>
  stream.writableLength === 0 ? Promise.resolve() : new Promise((done) => stream.write('', done));

/** Resolves to whether `done` came before the server's stdout had stood still for `ms`. */
async function settlesWhileActive(done: Promise<unknown>, child: Child, ms: number): Promise<boolean> {
  let moved = false;
  const onData = () => (moved = true);
  child.stdout.on('data', onData);
  while (!(await settlesWithin(done, ms))) {
    const waitsForHost = [child.stdout, child.stderr].some((stream) => stream.isPaused() && !stream.destroyed);
    if (!moved && !waitsForHost) {
      child.stdout.off('data', onData);
      return false;
    }
    moved = false;
  }
  return true;
}

const closed = (stream: NodeJS.EventEmitter): Promise<unknown> => new Promise((done) => stream.once('close', done));

/** Resolves when the host is gone and the server is quiet. A host that is still there can send a signal of its own. */
async function abandonment(child: Child, hostHasLeft: () => boolean): Promise<void> {
  do await settlesWhileActive(new Promise(() => {}), child, QUIET_MS);
  while (!hostHasLeft() && process.ppid === HOST_PID && isRunning(HOST_PID));
}

async function endAbandoned(child: Child, exited: Promise<unknown>, feed: Feed): Promise<void> {
  // Its id may be another process's by now.
  if (child.exitCode !== null || child.signalCode !== null) return;
  const tree = new ProcessTree(child.pid ?? NaN);
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    feed.note(`The server has outlived its stdin by over ${formatDuration(QUIET_MS)}, so the tap sends it ${signal}.`);
    tree.survey();
    tree.signal(signal);
    child.kill(signal);
    if (await settlesWithin(exited, TERM_MS)) return;
  }
}

/** Runs the server on this process's own stdio, and resolves when all its output has been passed on. */
export async function tapStdio(target: TargetOf<'stdio'>, feed: Feed): Promise<Ending> {
  const { ELECTRON_RUN_AS_NODE: _forTheTapOnly, ...inherited } = process.env;
  // Windows ignores the case of names, but a copy of the environment does not.
  const spelledAsInherited = (name: string) =>
    (process.platform === 'win32' && Object.keys(inherited).find((own) => own.toUpperCase() === name.toUpperCase())) ||
    name;
  const env: NodeJS.ProcessEnv = {
    ...inherited,
    ...Object.fromEntries(target.env.map(({ name, value }) => [spelledAsInherited(name), value])),
  };
  const notStarted = (error: unknown): Ending => {
    const problem = failureText(startFailure(error, target, env.PATH));
    feed.add({ type: 'event', event: 'error', message: problem });
    // A shell's codes for the same faults.
    return { code: errorCode(error) === 'ENOENT' ? 127 : 126, signal: null, problem };
  };
  let child: Child;
  let toldToEnd = false;
  // These stay until the process ends, so that a host's signal cannot cut the recording short.
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      child.kill(signal);
      toldToEnd ||= signal === 'SIGTERM' || signal === 'SIGINT';
      feed.note(`The tap was sent ${signal}, and passed it on.`);
    });
  }
  try {
    child = spawn(target.command, target.args, { cwd: target.cwd, env, windowsHide: true }) as Child;
    if (child.pid === undefined) await once(child, 'spawn');
  } catch (error) {
    return notStarted(error);
  }
  // SIGKILL cannot be passed on. The server stays in the host's process group, to keep its signals and its terminal.
  const stopWatchdog = startWatchdog(child.pid ?? NaN, 'at-once');
  feed.add({ type: 'event', event: 'start', pid: child.pid, message: 'The host started the server.' });
  const exited = new Promise<Ending>((resolve) => {
    // On Windows a missing command shows only when cmd.exe exits.
    child.once('exit', (code, signal) => resolve({ code, signal })).on('error', (error) => resolve(notStarted(error)));
  }).finally(stopWatchdog);
  const drained = closed(child);
  const input = takeStdin(child).on('error', () => {});
  const [inputClosed, outputClosed] = [closed(input), closed(child.stdout)];

  feed.relay(stdin, input, 'out');
  feed.relay(child.stdout, stdout, 'in');
  feed.relay(child.stderr, stderr, 'stderr');

  // Each side meets the same end of a stream, or the same broken pipe, as it would without the tap.
  const hostClosed = { stdin: false, stdout: false };
  const hungUp = new Promise((done) => stdin.on('end', done).on('error', done)).then(() => {
    hostClosed.stdin = true;
    input.end();
    feed.note("The host closed the server's stdin.");
  });
  stderr.on('error', () => child.stderr.destroy());
  stdout.removeAllListeners('error').on('error', () => {
    hostClosed.stdout = true;
    child.stdout.destroy();
  });
  void inputClosed.then(() => closeOwn(stdin.destroy()));
  void outputClosed.then(() => flushed(stdout)).then(() => closeOwn(stdout));

  const abandoned = Promise.race([hungUp, inputClosed, outputClosed])
    .then(() => abandonment(child, () => hostClosed.stdin && hostClosed.stdout))
    .then(() => endAbandoned(child, exited, feed));

  const ending = await exited;
  const signalled = new Promise((done) => SIGNALS.forEach((signal) => process.once(signal, done)));
  // A launcher may leave a child to serve, which holds both pipes. A failure is not kept from the host for that.
  const served =
    ending.code === 0 && !toldToEnd ? Promise.race([inputClosed, outputClosed, abandoned]) : Promise.resolve();
  const passedOn = served
    .then(() => settlesWhileActive(drained, child, DRAIN_MS))
    .then(() => Promise.all([stdout, stderr].map(flushed)));
  await Promise.race([passedOn, signalled]);
  feed.add(exitEvent(ending.code, ending.signal));
  return ending;
}
