// A hand-written stdio server that misbehaves on request. It works on text, so it can say what no SDK would.
//   --probe error|ignore|exit          what it does with server/discover
//   --pages three|loop|endless         how tools/list pages
//   --stubborn                         ignores the end of stdin and SIGTERM
import { spawn } from 'node:child_process';

import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';

const { values: options } = parseArgs({
  strict: false,
  options: { probe: { type: 'string', default: 'error' }, pages: { type: 'string' }, stubborn: { type: 'boolean' } },
});

const write = (text) => process.stdout.write(text);
const reply = (id, result) => write(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}\n`);
const say = (id, text) => reply(id, JSON.stringify({ content: [{ type: 'text', text }] }));
const notify = (method, params) => write(`${JSON.stringify({ jsonrpc: '2.0', method, params })}\n`);
const sleeper = (detached) =>
  spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached, stdio: 'ignore' }).pid;

const tools = {
  echo: ({ id }, line) => reply(id, `{"content":[],"structuredContent":{"received":${line}}}`),
  environment({ id }) {
    for (const value of Object.values(process.env)) console.error(value, encodeURIComponent(value));
    say(id, JSON.stringify({ env: process.env, cwd: process.cwd(), args: process.argv.slice(2) }));
  },
  grandchildren: ({ id }) => say(id, JSON.stringify([process.pid, sleeper(false), sleeper(true)])),
  noisy({ id }) {
    write('\u001b[31mserver starting\u001b[0m\n');
    write(Buffer.from([0x62, 0x61, 0x64, 0xff, 0xfe, 0x0a]));
    say(id, 'after \u001b[2J the \u009b noise');
  },
  crash() {
    console.error('TypeError: tasks is undefined');
    process.stdout.write('{"jsonrpc":"2.0","id"', () => process.exit(3));
  },
  hang() {},
  glued({ id, params }) {
    const text = JSON.stringify({ jsonrpc: '2.0', id, result: { content: [] } }, null, params.arguments.indent);
    write((params.arguments.shape ?? 'Loading...%\n').replaceAll('%', text));
  },
  tick({ params }) {
    let progress = 0;
    setInterval(
      () => notify('notifications/progress', { progressToken: params._meta.progressToken, progress: ++progress }),
      10,
    ).unref();
  },
  oversized: () => write(`${'x'.repeat(257 << 20)}\n`),
};

const define = (name) => ({ name, inputSchema: { type: 'object' } });

function page(cursor = '0') {
  if (!options.pages) return { tools: [...Object.keys(tools).map(define), 42, { name: 'shapeless' }] };
  const next = {
    three: cursor === '2' ? undefined : String(Number(cursor) + 1),
    loop: '1',
    endless: String(Number(cursor) + 1),
  };
  return { tools: [define(`page_${cursor}`)], nextCursor: next[options.pages] };
}

const refuse = (id, code, message) => write(`${JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } })}\n`);

const methods = {
  'server/discover'({ id }) {
    if (options.probe === 'exit') process.exit(1);
    if (options.probe === 'error') refuse(id, -32601, 'Method not found');
  },
  initialize: ({ id }) =>
    reply(
      id,
      '{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"unruly","version":"1"}}',
    ),
  'tools/list': ({ id, params }) => reply(id, JSON.stringify(page(params?.cursor))),
  'tools/call': (message, line) =>
    (tools[message.params.name] ?? (({ id }) => refuse(id, -32602, 'Unknown tool')))(message, line),
};

createInterface({ input: process.stdin }).on('line', (line) => {
  let message;
  try {
    message = JSON.parse(line);
  } catch {
    return refuse(null, -32700, 'Parse error');
  }
  if (message.id === undefined) return;
  (methods[message.method] ?? (({ id }) => refuse(id, -32601, 'Method not found')))(message, line);
});

if (options.stubborn) {
  process.on('SIGTERM', () => {});
  setInterval(() => {}, 1000);
}
