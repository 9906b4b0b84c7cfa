// Repeats whatever it has: its settings, a call's arguments, or a file. With --http it serves sessions on a free port.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const tools = {
  settings: (_args, headers) => JSON.stringify({ env: process.env, args: process.argv.slice(2), headers }, null, 2),
  echo: (args) => JSON.stringify(args),
  read: ({ file }) => readFileSync(file, 'utf8'),
};

function answer({ id, method, params }, headers) {
  if (id === undefined) return undefined;
  const reply = (members) => JSON.stringify({ jsonrpc: '2.0', id, ...members });
  if (method === 'initialize') {
    const serverInfo = { name: 'telling', version: '1' };
    return reply({ result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  }
  if (method === 'tools/list')
    return reply({ result: { tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })) } });
  if (method === 'ping') return reply({ result: {} });
  if (method !== 'tools/call') return reply({ error: { code: -32601, message: 'Method not found' } });
  const said = tools[params.name](params.arguments, headers);
  if (!headers) console.error(said);
  return reply({ result: { content: [{ type: 'text', text: said }] } });
}

async function serve(request, response) {
  if (request.method !== 'POST') return response.writeHead(405).end();
  const message = JSON.parse(await text(request));
  const body = answer(message, request.headers);
  if (!body) return response.writeHead(202).end();
  const session = message.method === 'initialize' ? { 'Mcp-Session-Id': randomUUID() } : {};
  return response.writeHead(200, { 'Content-Type': 'application/json', ...session }).end(body);
}

if (process.argv[2] === '--http') {
  const server = createServer((request, response) => void serve(request, response));
  server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
} else {
  for await (const line of createInterface({ input: process.stdin })) {
    const body = answer(JSON.parse(line));
    if (body) console.log(body);
  }
}
