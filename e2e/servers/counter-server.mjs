// A stateful SDK server with a counter for each session, and streams that can be resumed. It prints its URL first.
// `POST /control/ACTION` lets a test act behind the client's back, and answers with what the server has seen.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';

const sessions = new Map();
const streams = new Set();
const seen = { initialize: 0, deleted: 0, calls: 0, ids: [] };
let announced = 0;
let release = () => {};

function eventStore() {
  const events = [];
  return {
    storeEvent: async (stream, message) => `event-${events.push({ stream, message }) - 1}`,
    async replayEventsAfter(id, { send }) {
      const last = Number(id.slice('event-'.length));
      const { stream } = events[last];
      for (const [index, event] of events.entries())
        if (index > last && event.stream === stream) await send(`event-${index}`, event.message);
      return stream;
    },
  };
}

async function newSession() {
  const server = new McpServer({ name: 'counter', version: '1' }, { capabilities: { logging: {} } });
  const say = (text) => ({ content: [{ type: 'text', text: String(text) }] });
  let count = 0;
  server.registerTool('count', {}, () => say(++count));
  server.registerTool('held', {}, () => new Promise((done) => (release = () => done(say('released')))));
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    eventStore: eventStore(),
    onsessioninitialized: (id) => sessions.set(id, { server, transport }),
    onsessionclosed: (id) => (seen.deleted += sessions.delete(id)),
  });
  await server.connect(transport);
  return transport;
}

const controls = {
  state() {},
  announce: () =>
    Promise.all(
      Array.from(sessions.values(), ({ server }) =>
        server.sendLoggingMessage({ level: 'info', data: `news-${++announced}` }),
      ),
    ),
  cut: () => streams.forEach((response) => response.destroy()),
  release: () => release(),
  forget: () => sessions.clear(),
};

const http = createServer(async (request, response) => {
  if (request.url.startsWith('/control/')) {
    await controls[request.url.slice('/control/'.length)]();
    return response.end(JSON.stringify({ ...seen, streams: streams.size, sessions: [...sessions.keys()] }));
  }
  const body = request.method === 'POST' ? await json(request) : undefined;
  const sessionId = request.headers['mcp-session-id'];
  if (body?.method === 'initialize') seen.initialize++;
  if (body?.method === 'tools/call') seen.calls++;
  if (sessionId && body?.method && body.id !== undefined) seen.ids.push(body.id);
  if (sessionId && !sessions.has(sessionId)) return response.writeHead(404).end();
  streams.add(response.on('close', () => streams.delete(response)));
  return (sessions.get(sessionId)?.transport ?? (await newSession())).handleRequest(request, response, body);
}).listen(Number(process.argv[2] ?? 0), '127.0.0.1', () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
