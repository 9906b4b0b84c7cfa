// The wide benchmark's server. With --http it prints its origin, and serves /mcp (Streamable HTTP) and /sse (HTTP+SSE).
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { lookupResult, payload, SECRET } from './payloads.mjs';

const amount = { type: 'string', default: '0' };
const { values: options } = parseArgs({
  options: { tools: amount, fields: amount, choices: amount, http: { type: 'boolean' } },
});

const times = (count, make) => Array.from({ length: Number(count) }, (_, n) => make(n));
const object = (properties) => ({ type: 'object', properties });
const tool = (name, properties, description = `Outil « ${name} »`) => ({
  name,
  description,
  inputSchema: object(properties),
});
const integer = { type: 'integer' };
const FIELDS = [
  { type: 'string', description: '説明 "quoted"' },
  integer,
  { type: 'boolean' },
  { enum: ['ja', 'nein'] },
  { type: 'array', items: integer },
];

const tools = [
  tool('flood', { count: integer }),
  tool('mutter', { count: integer }),
  {
    ...tool('lookup', { n: integer, query: { type: 'string' } }),
    outputSchema: object({
      series: { type: 'array', items: { type: 'number' } },
      trace: { type: 'string', pattern: '^Error: ' },
    }),
  },
  tool('form', Object.fromEntries(times(options.fields, (n) => [`field_${n}`, FIELDS[n % FIELDS.length]]))),
  tool('pick', { choice: { type: 'string', enum: ['none', ...times(options.choices, (n) => `größe-${n}-end`)] } }),
  ...times(options.tools, (n) =>
    tool(
      `varied_${n}`,
      { where: object({ any: { anyOf: [object({ größe: integer }), { type: 'null' }] } }) },
      JSON.stringify(payload(n)),
    ),
  ),
];

const write = (stream, text) => stream.write(text) || once(stream, 'drain');
const say = (text) => ({ content: [{ type: 'text', text }] });
const leak = (n) => (n % 100 === 1 ? SECRET : undefined);

async function callTool({ name, arguments: { count, n } = {} }, send) {
  if (name === 'lookup') return lookupResult(n);
  for (let at = 1; at <= count; at++) {
    const data = { note: `event-${at}-end`, token: leak(at), value: payload(at) };
    if (name === 'flood') await send({ method: 'notifications/message', params: { level: 'info', data } });
    else
      await write(process.stderr, `\u001b[33mwarn\u001b[0m ${data.note} ${JSON.stringify([data.token, data.value])}\n`);
  }
  return say('DONE');
}

const methods = {
  initialize: () => ({
    protocolVersion: '2025-11-25',
    capabilities: { tools: {}, logging: {} },
    serverInfo: { name: 'varied', version: '1.0.0' },
  }),
  ping: () => ({}),
  'logging/setLevel': () => ({}),
  'tools/list': () => ({ tools }),
  'tools/call': callTool,
};

async function answer({ id, method, params }, stream, frame) {
  if (id === undefined || !method) return;
  const send = (message) => write(stream, frame(JSON.stringify({ jsonrpc: '2.0', ...message })));
  const result = await methods[method]?.(params, send);
  await send(result ? { id, result } : { id, error: { code: -32601, message: 'Method not found' } });
}

const asEvent = (text) => `event: message\ndata: ${text}\n\n`;
const EVENTS = { 'content-type': 'text/event-stream' };
const legacyStreams = [];

async function serve(request, response) {
  const [, route, number] = request.url.split('/');
  if (request.method === 'GET' && route === 'sse')
    return response
      .writeHead(200, EVENTS)
      .write(`event: endpoint\ndata: /messages/${legacyStreams.push(response) - 1}\n\n`);
  if (request.method !== 'POST' || route === 'sse') return response.writeHead(405).end();
  const message = await json(request);
  if (route === 'messages' || message.id === undefined) {
    response.writeHead(202).end();
    return answer(message, legacyStreams[number], asEvent);
  }
  if (message.method === 'server/discover') return response.writeHead(400).end();
  const streams = message.params?.name === 'flood';
  response.writeHead(200, streams ? EVENTS : { 'content-type': 'application/json' });
  await answer(message, response, streams ? asEvent : String);
  response.end();
}

if (options.http) {
  const server = createServer(serve).listen(0, '127.0.0.1', () =>
    console.log(`http://127.0.0.1:${server.address().port}`),
  );
} else {
  createInterface({ input: process.stdin }).on(
    'line',
    (line) => void answer(JSON.parse(line), process.stdout, (text) => `${text}\n`),
  );
}
