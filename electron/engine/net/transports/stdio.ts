import { formatDuration } from '#shared/format';
import { hideInTarget } from '#shared/secrets/settings';
import type { ServerOptions, TargetOf } from '#shared/servers/config';
import { describeTarget } from '#shared/servers/describe';
import { keepInherited } from '../../recording/masking/config';
import type { Recorder } from '../../recording/recorder';
import { settlesWithin } from '../../system/waiting';
import type { Child } from './child';
import { Pipes } from './pipes';
import type { Receiver, Transport } from './transport';

/** How long the pipes may stay open after the exit, held by a process that could not be ended. */
const DRAIN_MS = 1000;

export function exitEvent(code: number | null, signal: string | null) {
  const message = signal ? `The server was ended by ${signal}.` : `The server exited with code ${code}.`;
  return { type: 'event', event: 'exit', code: code ?? undefined, signal: signal ?? undefined, message } as const;
}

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
  { process: child, env, tree, exited, release }: Child,
  options: ServerOptions,
  recorder: Recorder,
  receiver: Receiver,
): Promise<Transport> {
  release();
  keepInherited(recorder.vault, env);
  const shown = describeTarget(hideInTarget(target, recorder.vault.keep));
  recorder.record({ type: 'event', event: 'start', pid: child.pid, message: `Started ${shown}` });
  const pipes = new Pipes(recorder, receiver, child.stdin, child.stdout);
  pipes.readStderr(child.stderr);

  let closing = false;
  const ended = exited.then(async ({ code, signal, notStarted }) => {
    if (!(await settlesWithin(pipes.drained(), DRAIN_MS)))
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
    await pipes.drained();
    const event = exitEvent(code, signal);
    const { message } = event;
    recorder.record(event);
    const output = pipes.lastStderr;
    if (!closing) receiver.onClose(notStarted ?? { message, hint: exitHint(output, env, pipes.hasSpoken), output });
  });

  return {
    kind: 'stdio',
    send: (message) => pipes.send(message),
    stderrSinceRequest: () => pipes.stderrSinceRequest,
    async close(atOnce) {
      closing = true;
      if (child.exitCode === null && child.signalCode === null) tree.survey();
      child.stdin.end();
      if (atOnce) tree.signal('SIGTERM');
      for (const [signal, after] of [
        ['SIGTERM', 'its stdin was closed'],
        ['SIGKILL', 'SIGTERM'],
      ] as const) {
        if (await settlesWithin(exited, options.shutdownWaitMs)) break;
        const message = `The server was still running ${formatDuration(options.shutdownWaitMs)} after ${after}, so it is sent ${signal}.`;
        recorder.record({ type: 'event', event: 'note', signal, message });
        tree.survey();
        tree.signal(signal);
      }
      await ended;
    },
  };
}
