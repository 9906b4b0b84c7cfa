// An SDK server of both eras that asks for input, runs tasks and changes its lists. `--http` serves one client.
import { createServer } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  inputRequired,
  isLegacyRequest,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

const store = new InMemoryTaskStore();
const grown = [];
let modernHttp;

const REQUESTS = {
  form: inputRequired.elicit({
    message: 'Your name?',
    requestedSchema: { type: 'object', properties: { name: { type: 'string' } } },
  }),
  url: inputRequired.elicitUrl({ message: 'Sign in.', url: 'https://example.test/sign-in' }),
  sampling: inputRequired.createMessage({
    messages: [{ role: 'user', content: { type: 'text', text: 'Say hello.' } }],
    maxTokens: 10,
  }),
  roots: inputRequired.listRoots(),
};
const requestsFor = (kinds) => Object.fromEntries(kinds.map((kind) => [kind, REQUESTS[kind]]));
const report = (value) => ({ content: [], structuredContent: value });

const WORK = {
  result: (task) => task.complete(report({ done: true })),
  'tool-error': (task) => task.complete({ isError: true, content: [{ type: 'text', text: 'No luck.' }] }),
  failure: (task) => task.fail({ code: -32603, message: 'The disk is full.' }),
  input: async (task) => task.complete(report(await task.requireInput(requestsFor(['form', 'roots'])))),
  endless: (task) => task.status('Still at it.'),
};

function makeServer() {
  const tasks = new TasksExtension(store, { defaultPollIntervalMs: 50 });
  const server = new McpServer({ name: 'asking', version: '1' }, { extensions: [tasks] });
  const register = (name) => {
    server.registerTool(name, {}, () => report({}));
    server.registerPrompt(name, {}, () => ({ messages: [] }));
    server.registerResource(name, `test://${name}`, {}, () => ({ contents: [] }));
  };
  ['seed', ...grown].forEach(register);

  server.registerTool('ask', { inputSchema: z.object({ kinds: z.array(z.string()) }) }, ({ kinds }, { mcpReq }) =>
    mcpReq.inputResponses ? report(mcpReq.inputResponses) : inputRequired({ inputRequests: requestsFor(kinds) }),
  );
  server.registerTool('task', { inputSchema: z.object({ work: z.string() }) }, async ({ work }, context) => {
    const created = await tasks.create(context);
    WORK[work](store.handle(created.taskId)).catch(console.error);
    return created;
  });
  server.registerTool('grow', {}, () => {
    grown.push(`grown_${grown.length}`);
    register(grown.at(-1));
    for (const list of ['tools', 'prompts', 'resources']) modernHttp?.notify[`${list}Changed`]();
    return report({});
  });
  return server;
}

if (process.argv.includes('--http')) {
  modernHttp = createMcpHandler(makeServer, { legacy: 'reject' });
  const session = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => 'only', keepAliveMs: 100 });
  await makeServer().connect(session);
  const fetch = async (request) =>
    (await isLegacyRequest(request)) ? session.handleRequest(request) : modernHttp.fetch(request);
  const serve = toNodeHandler({ fetch });
  const http = createServer((request, response) => void serve(request, response));
  http.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
} else {
  serveStdio(makeServer);
  process.stdin.on('end', () => store.close());
}
