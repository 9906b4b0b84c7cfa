// Starts a server's process, and says why if that fails.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import spawn from 'cross-spawn';
import type { Failure } from '#shared/api/servers';
import { errorMessage } from '#shared/format';
import type { TargetOf } from '#shared/servers/config';
import { FailureError } from '../../system/failure';
import { errorCode } from '../../system/files';
import { findProgram } from '../../system/programs';
import { childEnvironment } from './environment';
import { ProcessTree } from './process-tree';
import { startWatchdog } from './watchdog';

export interface Child {
  process: ChildProcessWithoutNullStreams;
  env: Record<string, string>;
  tree: ProcessTree;
  exited: Promise<{ code: number | null; signal: string | null; notStarted?: Failure }>;
  /** To be called by whoever is about to read its output. */
  release: () => void;
}

/** The servers that still run, each with how to stop its watchdog. If this thread exits first, they end with it. */
const running = new Map<ProcessTree, () => unknown>();
process.once('exit', () => {
  for (const [tree, stopWatchdog] of running) {
    tree.survey();
    tree.signal('SIGKILL');
    stopWatchdog();
  }
});

export function startFailure(
  error: unknown,
  { command, cwd }: Pick<TargetOf<'stdio'>, 'command' | 'cwd'>,
  path: string | undefined,
): Failure {
  if (cwd && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    return { message: `The working folder ${cwd} does not exist.`, hint: 'Choose another folder, or leave it empty.' };
  }
  if (errorCode(error) === 'EACCES') {
    return {
      message: `"${command}" is not executable.`,
      hint: 'Put its interpreter first, as in "node server.js", or make it executable.',
    };
  }
  if (errorCode(error) !== 'ENOENT') return { message: `"${command}" could not be started: ${errorMessage(error)}` };
  const message = `The command "${command}" was not found.`;
  if (/\s/.test(command)) return { message, hint: 'If it includes arguments, give each of them separately.' };
  if (/[/\\]/.test(command))
    return { message, hint: `Check the path. A relative one starts at ${cwd ?? process.cwd()}.` };
  return {
    message,
    hint: 'Check the spelling, install it, or give its full path.',
    output: `PATH searched: ${path ?? ''}`,
  };
}

export async function startChild(target: TargetOf<'stdio'>): Promise<Child> {
  const env = await childEnvironment(target.env, target.inheritEnv);
  let child: ChildProcessWithoutNullStreams;
  try {
    const options = { cwd: target.cwd || undefined, env, detached: process.platform !== 'win32', windowsHide: true };
    // In a thread cross-spawn cannot look in the working folder, and takes exit code 1 of what it missed for "not found".
    const inFolder = process.platform === 'win32' && options.cwd && findProgram(target.command, options.cwd);
    child = spawn(inFolder || target.command, target.args, options) as ChildProcessWithoutNullStreams;
    if (child.pid === undefined) await once(child, 'spawn');
  } catch (error) {
    throw new FailureError(startFailure(error, target, env.PATH));
  }
  const tree = new ProcessTree(child.pid ?? NaN);
  const stopWatchdog = startWatchdog(child.pid ?? NaN, 'in-order');
  running.set(tree, stopWatchdog);
  const exited = new Promise<Awaited<Child['exited']>>((resolve) => {
    child.once('exit', (code, signal) => resolve({ code, signal }));
    // On Windows a missing command shows only when cmd.exe exits, and is reported in place of the exit.
    child.on('error', (error) => resolve({ code: 1, signal: null, notStarted: startFailure(error, target, env.PATH) }));
  }).finally(() => {
    running.delete(tree);
    if (process.platform !== 'win32') tree.signal('SIGKILL');
    return stopWatchdog();
  });
  // When a child exits, Node throws away the output that nobody listens for.
  const hold = () => {};
  const outputs = [child.stdout, child.stderr].map((stream) => stream.on('readable', hold));
  return {
    process: child,
    env,
    tree,
    exited,
    release: () => outputs.forEach((stream) => stream.off('readable', hold)),
  };
}
