import { McpServer, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { LISTS } from '#shared/wire/lists';
import { isModern } from '#shared/wire/revisions';
import { version } from '../../../package.json';
import { FAULTS, type Fault } from './faults';
import { registerPrompts, registerResources, urisOf } from './resources';
import { TaskStore } from './tasks';
import { registerInteractiveTools, registerTaskTools } from './tools';

/** Every list fits one page, so any cursor is invented. The SDK's own handlers ignore it. */
function refuseCursors({ server }: McpServer): void {
  for (const { method } of Object.values(LISTS)) {
    server.use(method, (request, context, next) => {
      if (request.params?.cursor !== undefined)
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'This server gave no such cursor.');
      return next(request, context);
    });
  }
}

export function createDemoServer(store: TaskStore, fault?: Fault): McpServer {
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
  const tools = registerTaskTools(server, store);
  if (fault) FAULTS[fault.name](tools, store, fault.stdout);
  registerInteractiveTools(server, store);
  registerResources(server, store);
  registerPrompts(server, store);
  refuseCursors(server);
  return server;
}

/** A server that lasts as long as its connection or session, and so can tell its client of changes. */
export function createLastingDemoServer(store: TaskStore, fault?: Fault): McpServer {
  const demo = createDemoServer(store, fault);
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

/** The demo for a pair of pipes. Every server that the factory makes has the same tasks. */
export function demoFactory(fault?: Fault): () => McpServer {
  const store = new TaskStore();
  return () => createLastingDemoServer(store, fault);
}
