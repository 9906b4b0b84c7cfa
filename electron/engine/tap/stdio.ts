import type { ChildProcessWithoutNullStreams as Child } from 'node:child_process';
import { once } from 'node:events';
import spawn from 'cross-spawn';
import { formatDuration } from '#shared/format';
import type { TargetOf } from '#shared/servers/config';
import { failureText } from '../failure';
import { errorCode } from '../files';
import { isRunning } from '../sessions/lock';
import { ProcessTree } from '../transports/process-tree';
import { startFailure } from '../transports/child';
import { describeExit } from '../transports/stdio';
import { settlesWithin } from '../waiting';
import type { Feed } from './feed';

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
  child.stdout.on('data', () => (moved = true));
  while (!(await settlesWithin(done, ms))) {
    const waitsForHost = [child.stdout, child.stderr].some((stream) => stream.isPaused() && !stream.destroyed);
    if (!moved && !waitsForHost) return false;
    moved = false;
  }
  return true;
}

async function endAbandoned(child: Child, exited: Promise<unknown>, feed: Feed): Promise<void> {
  // A host that is still there may be waiting for an answer, and can send a signal of its own.
  do if (await settlesWhileActive(exited, child, QUIET_MS)) return;
  while (!child.stdout.destroyed && process.ppid === HOST_PID && isRunning(HOST_PID));
  const tree = new ProcessTree(child.pid ?? NaN);
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    feed.add({
      type: 'event',
      event: 'note',
      message: `The server has outlived its stdin by over ${formatDuration(QUIET_MS)}, so the tap sends it ${signal}.`,
    });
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
  // These stay until the process ends, so that a host's signal cannot cut the recording short.
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      child.kill(signal);
      feed.add({ type: 'event', event: 'note', message: `The tap was sent ${signal}, and passed it on.` });
    });
  }
  try {
    child = spawn(target.command, target.args, { cwd: target.cwd, env, windowsHide: true }) as Child;
    if (child.pid === undefined) await once(child, 'spawn');
  } catch (error) {
    return notStarted(error);
  }
  feed.add({ type: 'event', event: 'start', pid: child.pid, message: 'The host started the server.' });
  const exited = new Promise<Ending>((resolve) => {
    // On Windows a missing command shows only when cmd.exe exits.
    child.once('exit', (code, signal) => resolve({ code, signal })).on('error', (error) => resolve(notStarted(error)));
  });
  const drained = new Promise((done) => child.once('close', done));

  let hungUp = false;
  const hangUp = () => {
    if (hungUp) return;
    hungUp = true;
    child.stdin.end();
    feed.add({ type: 'event', event: 'note', message: "The host closed the server's stdin." });
    void endAbandoned(child, exited, feed);
  };
  child.stdin.on('error', () => {});
  feed.relay(stdin, child.stdin, 'out');
  feed.relay(child.stdout, stdout, 'in');
  feed.relay(child.stderr, stderr, 'stderr');
  stdin.on('end', hangUp).on('error', hangUp);
  // The server meets the same broken pipe as it would without the tap.
  stderr.on('error', () => child.stderr.destroy());
  stdout.removeAllListeners('error').on('error', () => {
    child.stdout.destroy();
    hangUp();
  });

  const ending = await exited;
  const signalled = new Promise((done) => SIGNALS.forEach((signal) => process.once(signal, done)));
  const passedOn = settlesWhileActive(drained, child, DRAIN_MS).then(() => Promise.all([stdout, stderr].map(flushed)));
  await Promise.race([passedOn, signalled]);
  const { code, signal } = ending;
  feed.add({
    type: 'event',
    event: 'exit',
    code: code ?? undefined,
    signal: signal ?? undefined,
    message: describeExit(code, signal),
  });
  return ending;
}
