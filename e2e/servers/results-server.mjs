// A stdio server with one tool for each way that a call can end. It writes JSON by hand, so numbers keep their digits.
import { createInterface } from 'node:readline';

const text = (value) => JSON.stringify({ content: [{ type: 'text', text: value }] });
const needsCount = { type: 'object', properties: { count: { type: 'integer' } }, required: ['count'] };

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
      `"result":${text('# Report\n\n<b>raw</b> ![chart](http://chart.invalid/a.png) [run](javascript:void(0))')}`,
  },
  huge: { answer: () => `"result":${text('A line of a long report.\n'.repeat(2_000_000))}` },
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
  capabilities: { tools: {} },
  serverInfo: { name: 'results', version: '1' },
};

function answer({ method, params }, line) {
  if (method === 'initialize') return `"result":${JSON.stringify(hello)}`;
  if (method === 'tools/list') return `"result":${JSON.stringify({ tools })}`;
  if (method === 'tools/call') return TOOLS[params.name].answer(line);
  return '"error":{"code":-32601,"message":"Method not found"}';
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const body = request.id !== undefined && answer(request, line);
  if (body) console.log(`{"jsonrpc":"2.0","id":${JSON.stringify(request.id)},${body}}`);
}
