import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import spawn from 'cross-spawn';
import type { Failure } from '#shared/api/servers';
import { errorMessage, formatDuration } from '#shared/format';
import { hideInTarget, hideInVariable } from '#shared/secrets/places';
import type { ServerOptions, TargetOf } from '#shared/servers/config';
import { describeTarget } from '#shared/servers/describe';
import { FailureError } from '../failure';
import { errorCode } from '../files';
import type { Tape } from '../recording/tape';
import { settlesWithin } from '../waiting';
import { childEnvironment } from './environment';
import { Pipes } from './pipes';
import { ProcessTree } from './process-tree';
import type { Receiver, Transport } from './transport';

/** How long the pipes may stay open after the exit, held by a process that could not be ended. */
const DRAIN_MS = 1000;

/** The servers that still run. If this thread ends without closing them, as on a crash, they end with it. */
const running = new Set<ProcessTree>();
process.once('exit', () => {
  for (const tree of running) {
    tree.survey();
    tree.signal('SIGKILL');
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

export const describeExit = (code: number | null, signal: string | null): string =>
  signal ? `The server was ended by ${signal}.` : `The server exited with code ${code}.`;

function exitHint(stderr: string, env: Record<string, string>, spoke: boolean): string {
  if (/\/dev\/std(?:out|err)/.test(stderr))
    return 'Its output goes to sockets, as with any host built on Node, and /dev/stderr cannot open those. Write ">&2".';
  if (!stderr && spoke)
    return 'It had been answering, and wrote nothing to stderr. Look for an exit in the code of the last request.';
  if (!stderr) return 'It wrote nothing to stderr. Check that this command starts an MCP server on stdio.';
  const heldBack = [...new Set(stderr.match(/\b[A-Z][A-Z\d_]{2,}\b/g))].find(
    (name) => name in process.env && !(name in env),
  );
  if (!heldBack) return 'Its last lines on stderr should say why.';
  return `It mentions ${heldBack}, which is set for you, but a server gets only a short list of your variables. Add ${heldBack}=\${env:${heldBack}} in its settings, or pass --env ${heldBack}.`;
}

export async function openStdio(
  target: TargetOf<'stdio'>,
  options: ServerOptions,
  tape: Tape,
  receiver: Receiver,
): Promise<Transport> {
  const env = await childEnvironment(target.env, target.inheritEnv);
  for (const [name, value] of Object.entries(env)) hideInVariable({ name, value }, tape.vault.keep);
  let child: ChildProcessWithoutNullStreams;
  try {
    const spawnOptions = {
      cwd: target.cwd || undefined,
      env,
      detached: process.platform !== 'win32',
      windowsHide: true,
    };
    child = spawn(target.command, target.args, spawnOptions) as ChildProcessWithoutNullStreams;
    if (child.pid === undefined) await once(child, 'spawn');
  } catch (error) {
    throw new FailureError(startFailure(error, target, env.PATH));
  }
  const pid = child.pid ?? NaN;
  const tree = new ProcessTree(pid);
  running.add(tree);
  tape.record({
    type: 'event',
    event: 'start',
    pid,
    message: `Started ${describeTarget(hideInTarget(target, tape.vault.keep))}`,
  });
  const pipes = new Pipes(tape, receiver, child.stdin, child.stdout);
  pipes.readStderr(child.stderr);

  let closing = false;
  let notStarted: Failure | undefined;
  const exited = new Promise<[number | null, string | null]>((resolve) => {
    child.once('exit', (code, signal) => resolve([code, signal]));
    // On Windows a missing command shows only when cmd.exe exits, and is reported in place of the exit.
    child.on('error', (error) => {
      notStarted = startFailure(error, target, env.PATH);
      resolve([1, null]);
    });
  });
  const ended = exited.then(async ([code, signal]) => {
    running.delete(tree);
    if (process.platform !== 'win32') tree.signal('SIGKILL');
    if (!(await settlesWithin(pipes.drained(), DRAIN_MS)))
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
    await pipes.drained();
    const message = describeExit(code, signal);
    tape.record({ type: 'event', event: 'exit', code: code ?? undefined, signal: signal ?? undefined, message });
    const output = pipes.lastStderr;
    if (!closing) receiver.onClose(notStarted ?? { message, hint: exitHint(output, env, pipes.hasSpoken), output });
  });

  return {
    kind: 'stdio',
    send: (message) => pipes.send(message),
    stderrSinceRequest: () => pipes.stderrSinceRequest,
    async close() {
      closing = true;
      if (child.exitCode === null && child.signalCode === null) tree.survey();
      child.stdin.end();
      for (const [signal, after] of [
        ['SIGTERM', 'its stdin was closed'],
        ['SIGKILL', 'SIGTERM'],
      ] as const) {
        if (await settlesWithin(exited, options.shutdownWaitMs)) break;
        tape.note(
          `The server was still running ${formatDuration(options.shutdownWaitMs)} after ${after}, so it is sent ${signal}.`,
        );
        tree.survey();
        tree.signal(signal);
      }
      await ended;
    },
  };
}
