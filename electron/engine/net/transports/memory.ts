import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import { MessageChannel, Worker } from 'node:worker_threads';
import { errorMessage } from '#shared/format';
import type { ServerOptions, TargetOf } from '#shared/servers/config';
import type { Recorder } from '../../recording/recorder';
import { failed } from '../../system/failure';
import { settlesWithin } from '../../system/waiting';
import { childEnvironment } from './environment';
import { Pipes } from './pipes';
import { portStream, type ModuleStart } from './port-stream';
import type { Receiver, Transport } from './transport';

/** Runs a module's server, or the demo, in a worker thread, so that a crash or an endless loop stays there. */
export async function openMemory(
  target: TargetOf<'module' | 'demo'>,
  options: ServerOptions,
  recorder: Recorder,
  receiver: Receiver,
): Promise<Transport> {
  const file = target.kind === 'module' ? resolve(target.file) : undefined;
  if (file && !existsSync(file)) {
    throw failed(`The module ${file} does not exist.`, 'Give a JavaScript file that exports a server or a factory.');
  }
  const fault = target.kind === 'demo' ? target.fault : undefined;
  const { port1, port2 } = new MessageChannel();
  const worker = new Worker(new URL('./module-worker.mjs', import.meta.url), {
    workerData: { file, fault, port: port2 } satisfies ModuleStart,
    transferList: [port2],
    env: await childEnvironment(target.kind === 'module' ? target.env : []),
    stdout: true,
    stderr: true,
  });
  const started = `Started ${file ?? 'the demo'} in a worker thread${fault ? `, with the fault ${fault}` : ''}`;
  recorder.record({ type: 'event', event: 'start', message: started });
  const stream = portStream(port1);
  const pipes = new Pipes(recorder, receiver, stream, stream);
  // The protocol has its own pipe, so whatever the module prints is only a log.
  pipes.readStderr(worker.stdout);
  pipes.readStderr(worker.stderr);

  let closing = false;
  let crash: unknown;
  worker.on('error', (error) => (crash = error));
  const ended = new Promise<number>((done) => worker.once('exit', done)).then(async (code) => {
    await pipes.drained();
    // A process prints its uncaught error to stderr, and a thread only hands it over.
    if (crash instanceof Error && crash.stack) pipes.readStderr(Readable.from(Buffer.from(`${crash.stack}\n`)));
    await pipes.drained();
    const message = crash
      ? `The module failed: ${errorMessage(crash)}`
      : `The module's thread exited with code ${code}.`;
    recorder.record({ type: 'event', event: 'exit', code, message });
    if (!closing) receiver.onClose({ message, output: pipes.lastStderr });
  });

  return {
    kind: 'memory',
    send: (message) => pipes.send(message),
    async close() {
      closing = true;
      stream.end();
      if (!(await settlesWithin(ended, options.shutdownWaitMs))) await worker.terminate();
      await ended;
    },
  };
}
