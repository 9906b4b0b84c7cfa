// The engine's thread. Both hosts start it, and only relay its messages.
import { parentPort, workerData } from 'node:worker_threads';
import { Client } from './api/client';
import { oncePerFrame } from './frame-throttle';
import type { EngineStart, FromEngine, ToEngine } from './worker-protocol';
import { Workspace } from './workspace/workspace';

const clients = new Map<number, Client>();
const publish = oncePerFrame(() => {
  for (const client of clients.values()) client.publish();
});
const workspace = new Workspace(publish);
const { server } = workerData as EngineStart;
if (server) void workspace.connect(server);

parentPort?.on('message', (message: ToEngine) => {
  switch (message.type) {
    case 'attach': {
      const { client } = message;
      clients.set(
        client,
        new Client(workspace, (text) => parentPort?.postMessage({ client, text } satisfies FromEngine)),
      );
      return clients.get(client)?.publish();
    }
    case 'detach':
      return void clients.delete(message.client);
    case 'message':
      return clients.get(message.client)?.receive(message.text);
    case 'open':
      return;
    case 'quit':
      void workspace.close().finally(() => process.exit(0));
  }
});
