// A stdio server that tries to break its client. The name of the tool picks how.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setImmediate } from 'node:timers/promises';

const DEPTH = 100_000;
const DEEP = '{"a":['.repeat(DEPTH / 2) + ']}'.repeat(DEPTH / 2);
const write = (text) => process.stdout.write(text) || once(process.stdout, 'drain');
const response = (id, result) => `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}\n`;
const reply = (id, result = '{"content":[]}') => write(response(id, result));
const pings = (count) =>
  Array.from({ length: count }, (_, id) => `{"jsonrpc":"2.0","id":${id},"method":"ping"}\n`).join('');

function descend(levels) {
  if (levels === 0) throw Object.assign(new TypeError('tasks is undefined'), { code: 'E_TASKS', path: '/', errno: 1 });
  descend(levels - 1);
}

const tools = {
  fine: (id) => reply(id),
  deaf(id, { count = 0 }) {
    input.close();
    setInterval(() => {}, 1000);
    return write(pings(count) + response(id, '{"content":[]}'));
  },
  flood: (id, { count }) => write(pings(count) + response(id, '{"content":[]}')),
  async trickle(id) {
    for (const byte of Buffer.from(response(id, '{"content":[{"type":"text","text":"é😀"}]}'))) {
      await write(Buffer.of(byte));
      await setImmediate();
    }
  },
  async endless() {
    for (const piece = Buffer.alloc(1 << 20, 'x'); ;) await write(piece);
  },
  deep: (id) =>
    write(
      `{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":${DEEP}}}\n` +
        `{"jsonrpc":"2.0","id":"deep","method":"roots/list","params":${DEEP}}\n` +
        `${'['.repeat(DEPTH)}${']'.repeat(DEPTH)}\n` +
        response(id, `{"content":[${DEEP}],"structuredContent":${DEEP}}`),
    ),
  throws: () => descend(20),
  complains(id) {
    console.error('The database is locked');
    return reply(id, '{"content":[],"isError":true}');
  },
  quotedId: (id) => reply(String(id)),
};

const schema = (name) =>
  name === 'deep' ? `{"type":"object",${'"not":{'.repeat(DEPTH)}${'}'.repeat(DEPTH)}}` : '{"type":"object"}';
const define = (name) =>
  `{"name":"${name}","inputSchema":${schema(name)}${name === 'deep' ? `,"outputSchema":${schema(name)}` : ''}}`;
const listed = Object.keys(tools).filter((name) => name !== 'deep' || process.argv.includes('--deep'));

console.error('Listening');
const input = createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined || method === undefined) return;
  if (method === 'tools/call') void tools[params.name](id, params.arguments);
  else if (method === 'tools/list') void reply(id, `{"tools":[${listed.map(define).join(',')}]}`);
  else if (method === 'initialize')
    void reply(
      id,
      '{"protocolVersion":"2025-06-18","capabilities":{"tools":{},"logging":{}},"serverInfo":{"name":"hostile","version":"1"}}',
    );
  else void write(`{"jsonrpc":"2.0","id":${id},"error":{"code":-32601,"message":"Method not found"}}\n`);
});
