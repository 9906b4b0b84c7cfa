// A stdio server whose tools each put something awkward in the log.
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const answer = (id, text, isError) => send({ id, result: { content: [{ type: 'text', text }], isError } });

const tools = {
  fail: (id) => answer(id, 'It went wrong.', true),
  mutter(id) {
    console.error('\x1b[31mwarned');
    console.log('a stray print');
    console.log(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":{"content":[],"serial":9007199254740993}}`);
  },
  hold(id) {
    tools.release = (ownId) => [id, ownId].forEach((each) => answer(each, 'RELEASED'));
  },
  release: (id) => answer(id, 'Nothing was held.'),
  crash: () => process.stderr.write('last words\n', () => process.exit(3)),
};

const results = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'log', version: '1.0.0' },
  },
  'tools/list': { tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })) },
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  if (method === 'tools/call') tools[params.name](id);
  else if (results[method]) send({ id, result: results[method] });
  else send({ id, error: { code: -32601, message: 'Method not found' } });
});
