import { McpServer } from '@modelcontextprotocol/server';
import { isModern } from '#shared/wire/revisions';
import { version } from '../../package.json';
import { registerPrompts, registerResources, urisOf } from './resources';
import type { TaskStore } from './tasks';
import { registerInteractiveTools, registerTaskTools } from './tools';

export function createDemoServer(store: TaskStore): McpServer {
  const server = new McpServer(
    { name: 'wirelens-demo', title: 'Task tracker', version },
    {
      instructions: 'A small task tracker that keeps its tasks in memory. Start with list_tasks.',
      capabilities: {
        logging: {},
        tools: { listChanged: false },
        prompts: { listChanged: false },
        resources: { listChanged: false, subscribe: true },
      },
    },
  );
  registerTaskTools(server, store);
  registerInteractiveTools(server, store);
  registerResources(server, store);
  registerPrompts(server, store);
  return server;
}

/** A server that lasts as long as its connection or session, and so can tell its client of changes. */
export function createLastingDemoServer(store: TaskStore): McpServer {
  const demo = createDemoServer(store);
  const { server } = demo;
  const subscribed = new Set<string>();
  server.setRequestHandler('resources/subscribe', ({ params }) => {
    subscribed.add(params.uri);
    return {};
  });
  server.setRequestHandler('resources/unsubscribe', ({ params }) => {
    subscribed.delete(params.uri);
    return {};
  });
  server.onclose = store.watch((id) => {
    // From 2026-07-28 the SDK keeps the subscriptions, and drops what nobody listens for.
    const filteredBySdk = isModern(server.getNegotiatedProtocolVersion());
    for (const uri of urisOf(id)) {
      if (filteredBySdk || subscribed.has(uri)) server.sendResourceUpdated({ uri }).catch(console.error);
    }
  });
  return demo;
}
