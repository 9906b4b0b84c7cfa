// A server with one tool for each way that a call can end. It writes JSON by hand, so numbers keep their digits.
// It speaks 2025-11-25 on stdio, or with --http 2026-07-28 on a free port.
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text as readText } from 'node:stream/consumers';

const text = (value) => JSON.stringify({ content: [{ type: 'text', text: value }] });
const needsCount = { type: 'object', properties: { count: { type: 'integer' } }, required: ['count'] };
const modern = process.argv.includes('--http');
const result = (value) => `"result":${JSON.stringify(modern ? { resultType: 'complete', ...value } : value)}`;

/** 8-bit mono silence at 8 kHz, after its WAV header. */
function silence(seconds) {
  const header = Buffer.from(
    '524946460000000057415645666d74201000000001000100401f0000401f0000010008006461746100000000',
    'hex',
  );
  header.writeUInt32LE(36 + seconds * 8000, 4);
  header.writeUInt32LE(seconds * 8000, 40);
  const data = Buffer.concat([header, Buffer.alloc(seconds * 8000, 128)]).toString('base64');
  return { type: 'audio', mimeType: 'audio/wav', data };
}

const DONE = { content: [{ type: 'text', text: 'The task is done' }] };
let finishing = false;
const task = (status) => ({
  taskId: 'job-1',
  status,
  statusMessage: 'Counting sheep',
  pollInterval: 50,
  pollIntervalMs: 50,
});

const TOOLS = {
  mirror: {
    inputSchema: needsCount,
    answer: (line) => `"result":{"content":[],"structuredContent":${/"arguments":(\{.*?\})/.exec(line)[1]}}`,
  },
  tool_error: { answer: () => '"result":{"isError":true,"content":[{"type":"text","text":"No such city"}]}' },
  protocol_error: { answer: () => '"error":{"code":-32603,"message":"The database is down"}' },
  broken_output: {
    outputSchema: needsCount,
    answer: () => '"result":{"content":[],"structuredContent":{"count":"3"}}',
  },
  markdown: {
    answer: () =>
      `"result":${text('# Report\n\n<b>raw</b> ![chart](http://chart.invalid/a.png) [run](javascript:void(0)) a**2 + b**2')}`,
  },
  huge: { answer: () => `"result":${text('A line of a long report.\n'.repeat(2_000_000))}` },
  media: {
    answer: () =>
      result({
        content: [
          silence(0.1),
          { type: 'resource', resource: { uri: 'notes://a', mimeType: 'text/plain', text: 'An embedded note' } },
          { type: 'resource', resource: { uri: 'notes://b/bytes.dat', blob: 'AP+A' } },
          { type: 'resource_link', name: 'Unlisted', uri: 'notes://unlisted' },
        ],
      }),
  },
  long_audio: { answer: () => result({ content: [silence(400)] }) },
  sign_in: {
    answer(_line, { arguments: { url } }) {
      const elicitations = [url, 'file:///notes.txt'].map((each) => ({
        mode: 'url',
        elicitationId: each,
        url: each,
        message: 'Sign in',
      }));
      return `"error":${JSON.stringify({ code: -32042, message: 'Not signed in', data: { elicitations } })}`;
    },
    inputSchema: { type: 'object', properties: { url: { type: 'string' } } },
  },
  bad_header: {
    inputSchema: { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'No Spaces' } } },
  },
  patient: {
    inputSchema: { type: 'object', properties: { finish: { type: 'string' } } },
    execution: { taskSupport: 'optional' },
    answer(_line, params) {
      finishing = Boolean(params.arguments.finish);
      if (modern) return result({ resultType: 'task', ...task('working') });
      return params.task ? result({ task: task('working') }) : `"result":${text('Done at once')}`;
    },
  },
  silent: { answer: () => undefined },
  crash: {
    answer() {
      console.error('panic: out of cheese');
      process.exit(3);
    },
  },
};

const tools = Object.entries(TOOLS).map(([name, tool]) => ({ name, inputSchema: { type: 'object' }, ...tool }));
const hello = {
  protocolVersion: '2025-11-25',
  capabilities: { tools: {}, tasks: { cancel: {}, requests: { tools: { call: {} } } } },
  serverInfo: { name: 'results', version: '1' },
};

function answer({ method, params }, line) {
  if (method === 'initialize') return `"result":${JSON.stringify(hello)}`;
  if (method === 'tools/list') return `"result":${JSON.stringify({ tools })}`;
  if (method === 'tools/call') return TOOLS[params.name].answer(line, params);
  if (method === 'server/discover' && modern)
    return result({
      supportedVersions: ['2026-07-28'],
      capabilities: { tools: {}, extensions: { 'io.modelcontextprotocol/tasks': {} } },
    });
  if (method === 'resources/read') return result({ contents: [{ uri: params.uri, text: `You read ${params.uri}` }] });
  if (method === 'tasks/get')
    return result(finishing ? { ...task('completed'), ...(modern && { result: DONE }) } : task('working'));
  if (method === 'tasks/result') return result(DONE);
  if (method === 'tasks/cancel') return result(modern ? {} : task('cancelled'));
  return '"error":{"code":-32601,"message":"Method not found"}';
}

function respond(line) {
  const request = JSON.parse(line);
  const body = request.id !== undefined && answer(request, line);
  return body && `{"jsonrpc":"2.0","id":${JSON.stringify(request.id)},${body}}`;
}

if (modern) {
  const server = createServer(async (request, response) => {
    const reply = respond(await readText(request));
    if (reply) response.writeHead(200, { 'Content-Type': 'application/json' }).end(reply);
  }).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
} else {
  for await (const line of createInterface({ input: process.stdin })) {
    const reply = respond(line);
    if (reply) console.log(reply);
  }
}
