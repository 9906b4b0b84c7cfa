// The engine's thread. Both hosts start it, and only relay its messages.
import { inspect } from 'node:util';
import { parentPort, workerData } from 'node:worker_threads';
import { errorMessage } from '#shared/format';
import { Client } from './service/window-link';
import { oncePerFrame } from './service/frame-throttle';
import { warmUp } from './warm-up';
import type { EngineStart, FromEngine, ToEngine } from './worker-protocol';
import { App, firstSession } from './service/service';

/** By then the window has started. */
const WARM_UP_AFTER_MS = 300;

const clients = new Map<number, Client>();
const publish = oncePerFrame(() => {
  for (const client of clients.values()) client.publish();
});
const start = workerData as EngineStart;
const app = new App(firstSession(start), publish);
app.workspace.recording.restForLaunch();
if (start.server) void app.workspace.launch(start.server).catch(showProblem);
else setTimeout(() => void warmUp(), WARM_UP_AFTER_MS).unref();

function showProblem(error: unknown): void {
  app.workspace.session.problem = errorMessage(error);
  publish();
}

// One fault must not cost the other connections. Node sends an unhandled rejection here too.
process.on('uncaughtException', (error: unknown) => {
  const { session, vault } = app.workspace;
  const problem = vault.mask(`Wirelens met a fault of its own, and carries on: ${errorMessage(error)}`);
  // Publishing may be what throws.
  if (session.problem === problem) return;
  console.error(`wirelens: ${vault.mask(inspect(error))}`);
  showProblem(problem);
});

parentPort?.on('message', (message: ToEngine) => {
  switch (message.type) {
    case 'attach': {
      const { client } = message;
      clients.set(client, new Client(app, (text) => parentPort?.postMessage({ client, text } satisfies FromEngine)));
      return clients.get(client)?.publish();
    }
    case 'detach':
      return void clients.delete(message.client);
    case 'message':
      return clients.get(message.client)?.receive(message.text);
    case 'open':
      return void app.openFile(message.path).catch(showProblem);
    case 'quit':
      void app.close().finally(() => process.exit(0));
  }
});
