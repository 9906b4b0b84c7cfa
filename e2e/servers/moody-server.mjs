// Its tools answer in every way that statistics must tell apart.
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const say = (text, isError) => ({ result: { content: [{ type: 'text', text }], isError } });
const later = (ms, answer) => new Promise((resolve) => setTimeout(resolve, ms, answer));
const held = [];
let calls = 0;

const tools = {
  read: () => say('read'),
  /** Of ten calls, two are tool errors and one is refused. */
  read_flaky() {
    const turn = calls++ % 10;
    if (turn === 9) return { error: { code: -32603, message: 'The pool is empty' } };
    return later(turn, turn < 2 ? say('The disk is full', true) : say('read'));
  },
  /** Answers only once three calls wait, and says how many did. */
  gather: () =>
    new Promise((resolve) => {
      if (held.push(resolve) === 3)
        setTimeout(() => held.splice(0).forEach((end, _, all) => end(say(`${all.length}`))), 5);
    }),
  hang: () => new Promise(() => {}),
  crash: () => (++calls > 3 ? process.exit(1) : say('alive')),
};

const listed = (name) => ({ name, inputSchema: { type: 'object' }, annotations: { readOnlyHint: name === 'read' } });
const methods = {
  initialize: () => ({
    result: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'moody', version: '1' } },
  }),
  'tools/list': () => ({ result: { tools: Object.keys(tools).map(listed) } }),
  'tools/call': ({ name }) => tools[name](),
  'subscriptions/listen': () => later(5, { result: {} }),
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  send({ id, ...(await (methods[method]?.(params) ?? { error: { code: -32601, message: 'Method not found' } })) });
});
