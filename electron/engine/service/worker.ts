// The engine's thread. Both hosts start it, and only relay its messages.
import { inspect } from 'node:util';
import { parentPort, workerData } from 'node:worker_threads';
import { errorMessage } from '#shared/format';
import { oncePerFrame } from './frame-throttle';
import { firstSession, Service } from './service';
import { WindowLink } from './window-link';
import type { EngineStart, FromEngine, ToEngine } from './worker-protocol';

const links = new Map<number, WindowLink>();
const publish = oncePerFrame(() => {
  for (const link of links.values()) link.publish();
});
const start = workerData as EngineStart;
const service = new Service(firstSession(start), publish);
if (start.server) void service.latest.launch(start.server).catch(showProblem);

function showProblem(error: unknown): void {
  service.latest.store.problem = errorMessage(error);
  publish();
}

// One fault must not cost the other connections. Node sends an unhandled rejection here too.
process.on('uncaughtException', (error: unknown) => {
  const mask = (text: string) => [...service.sessions].reduce((masked, { vault }) => vault.mask(masked), text);
  const problem = mask(`Wirelens met a fault of its own, and carries on: ${errorMessage(error)}`);
  // Publishing may be what throws.
  if (service.latest.store.problem === problem) return;
  console.error(`wirelens: ${mask(inspect(error))}`);
  showProblem(problem);
});

parentPort?.on('message', (message: ToEngine) => {
  switch (message.type) {
    case 'attach': {
      const { client } = message;
      const link = new WindowLink(service, (text) => parentPort?.postMessage({ client, text } satisfies FromEngine));
      links.set(client, link);
      return link.publish();
    }
    case 'detach':
      links.get(message.client)?.detach();
      return void links.delete(message.client);
    case 'message':
      return links.get(message.client)?.receive(message.text);
    case 'open':
      return void service.show({ path: message.path }).catch(showProblem);
    case 'quit':
      void service.close().finally(() => process.exit(0));
  }
});
