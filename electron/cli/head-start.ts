// Imports little, so that a server's process starts while the rest of the engine loads.
import { startAhead } from '../engine/net/transports/child';
import { exitFor, onStopSignal } from '../launch/signals';
import { readyServer, type ReadyServer } from './ready-server';
import type { TargetArguments } from './target';

export interface StartedServer extends ReadyServer {
  /** Called by whoever takes over ending the server on a signal. */
  handOver(): void;
}

export async function startServer(args: TargetArguments): Promise<StartedServer> {
  const server = await readyServer(args);
  const { target } = server.config;
  const handOver = onStopSignal(exitFor);
  // A file may yet be refused, and then nothing must have run.
  if (target.kind === 'stdio' && (args.options.record ?? args.options.resume) === undefined) await startAhead(target);
  return { ...server, handOver };
}
