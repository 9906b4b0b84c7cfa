import { randomUUID } from 'node:crypto';
import { createServer, type Server } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { foreignReason } from '../system/loopback';
import { createEventStore } from './event-store';
import type { Fault } from './faults';
import { urisOf } from './resources';
import { createDemoServer, createLastingDemoServer } from './server';
import { TaskStore } from './tasks';

export const DEMO_PATH = '/mcp';

/** Clients often leave without a DELETE, so the oldest session gives way. */
const MAX_SESSIONS = 1000;

const errorBody = (message: string) => ({ jsonrpc: '2.0', error: { code: -32000, message } });

/** Node holds a response's head back until the first write, so a quiet stream begins with an empty one. */
function withHeadAtOnce(response: Response): Response {
  const emptyFirst = new TransformStream({ start: (stream) => stream.enqueue(new Uint8Array()) });
  return new Response(response.body?.pipeThrough(emptyFirst), response);
}

/** The 2025 revisions need a session for elicitation, subscriptions and cancelling. Without a `store`, each session has its own tasks and can resume its streams. */
function sessionHandler(fault?: Fault, store?: TaskStore): (request: Request) => Promise<Response> {
  const sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();
  return async (request) => {
    const sessionId = request.headers.get('mcp-session-id');
    if (sessionId !== null) {
      const session = sessions.get(sessionId);
      if (!session) return Response.json(errorBody('Session not found.'), { status: 404 });
      const response = await session.handleRequest(request);
      return request.method === 'GET' ? withHeadAtOnce(response) : response;
    }
    if (request.method !== 'POST') {
      return Response.json(errorBody('Only POST works without a session.'), {
        status: 405,
        headers: { allow: 'POST' },
      });
    }
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      eventStore: store ? undefined : createEventStore(),
      async onsessioninitialized(id) {
        sessions.set(id, transport);
        const [oldest] = sessions.values();
        if (sessions.size > MAX_SESSIONS) await oldest?.close();
      },
    });
    transport.onclose = () => sessions.delete(transport.sessionId ?? '');
    await createLastingDemoServer(store ?? new TaskStore(), fault).connect(transport);
    const response = await transport.handleRequest(request);
    if (!transport.sessionId) await transport.close();
    return response;
  };
}

/** Serves both eras, with one set of tasks for all clients. */
function sharedHandler(fault?: Fault): (request: Request) => Promise<Response> {
  const store = new TaskStore();
  const legacy = sessionHandler(fault, store);
  const modern = createMcpHandler(() => createDemoServer(store, fault), { legacy: 'reject' });
  store.watch((id) => urisOf(id).forEach((uri) => modern.notify.resourceUpdated(uri)));
  return async (request) => ((await isLegacyRequest(request)) ? legacy(request) : modern.fetch(request));
}

/** `stateful` serves only the 2025 revisions, since the later ones have no sessions. */
export function createDemoHttpServer(stateful: boolean, fault?: Fault): Server {
  const serve = toNodeHandler({ fetch: stateful ? sessionHandler(fault) : sharedHandler(fault) });
  return createServer((request, response) => {
    const refuse = (status: number, message: string) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(errorBody(message)));
    const reason = foreignReason(request, 'any-local-page');
    if (reason) refuse(403, reason);
    else if (request.url?.split('?')[0] !== DEMO_PATH) refuse(404, `The MCP endpoint is ${DEMO_PATH}.`);
    else void serve(request, response);
  });
}
