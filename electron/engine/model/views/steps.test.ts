import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drawingOf } from '#shared/diagram/drawing';
import { sequenceOf } from '#shared/diagram/step';
import { protectedServer, signIn } from '../../../../e2e/support/auth';
import { node, openEngine, scratch, wirelens } from '../../../../e2e/support/engine';
import { connectTo, LEGACY, MODERN, scripted } from '../../../../e2e/support/protocol';

/** Answers a call after as many log messages as it asks for. With `mixed`, every other one is progress. */
const CHATTY = `
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
require('readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const { count = 0, mixed } = params?.arguments ?? {};
  for (let n = 0; n < count; n++) send({ method: mixed && n % 2 ? 'notifications/progress' : 'notifications/message', params: { level: 'info', data: n } });
  if (id !== undefined) send({ id, result: method === 'initialize' ? { protocolVersion: '2025-11-25', capabilities: { logging: {} }, serverInfo: { name: 's', version: '1' } } : { content: [] } });
});`;

async function chatter(args) {
  const engine = openEngine();
  const server = await engine.connect(node('-e', CHATTY), { protocol: '2025-11-25' });
  return { ...engine, call: (await server.call('chat', JSON.stringify(args))).rowId };
}

const textsOf = ({ steps }) => sequenceOf(steps).marks.map(({ text }) => text);

test('like notifications fold between a request and its response, and a note parts them', async () => {
  const { api, call } = await chatter({ count: 1200 });
  expect(textsOf(api.diagramAround(call)).slice(-3)).toEqual([
    'tools/call chat',
    expect.stringMatching(/^1,200 × notifications\/message/),
    expect.stringMatching(/^ok · /),
  ]);
  await api.setNote(call + 500, 'Here');
  expect(
    api
      .diagramAround(call)
      .steps.slice(-3)
      .map(({ count, row }) => [count, row.note]),
  ).toEqual([
    [499, undefined],
    [1, 'Here'],
    [700, undefined],
  ]);
  expect([0, 1, 2, 9, -1].map((distance) => api.stepFrom(call + 7, distance) - call)).toEqual([1, 500, 501, 501, 0]);
});

test('a window holds a bounded stretch of the filtered log, and an export refuses too many steps', async () => {
  const { api, call, rows } = await chatter({ count: 10_002, mixed: true });
  const { steps, before, after } = api.diagramAround(5000);
  expect([steps.length, steps[60].row.id, before, after]).toEqual([121, 5000, 4939, call + 10_002 - 5060]);
  await expect(api.previewExport('svg', { query: '' })).rejects.toThrow('at most 10,000 steps');
  rows('method:tools/call');
  expect(api.diagramAround(5000)).toMatchObject({ steps: [{ row: { id: call } }], before: 0, after: 0 });
  rows('method:none');
  expect([api.diagramAround(1).steps, api.stepFrom(1, 1)]).toEqual([[], undefined]);
});

test('a saved session exports with its notes, which stay text', async () => {
  const { api, call } = await chatter({ count: 2 });
  await api.setNote(call, '<script>a & b</script>;\n%%{init}%% \u0000#1');
  const file = join(scratch(), 'saved.wirelens');
  await api.saveSessionAs(file);
  const exported = async (format) =>
    (await wirelens(['export', file, '--format', format, '--filter', 'method:tools/call'])).stdout;
  expect((await exported('mermaid')).split('\n').slice(3)).toEqual([
    '  C->>S1: tools/call chat',
    '  Note over C,S1:wrap: #60;script#62;a #38; b#60;/script#62;#59; #37;#37;#123;init#125;#37;#37; #35;1',
    expect.stringMatching(/^ {2}S1-->>C: ok · /),
    '',
  ]);
  expect(await exported('svg')).toContain('&#60;script&#62;a &#38; b&#60;/script&#62;; %%{init}%% #1</text>');
});

test('a refused probe has its answer', async () => {
  const { api } = await connectTo(scripted(LEGACY, {}));
  const texts = textsOf(api.diagramAround(1));
  expect(texts[texts.indexOf('server/discover') + 1]).toMatch(/^error -32601 · /);
});

test('a 401 is an answer, and sign-in goes to the authorization server, in the exports too', async () => {
  const { api } = await signIn({ url: (await protectedServer()).url });
  const { lanes, marks } = sequenceOf(api.diagramAround(1).steps);
  const partyOf = (pattern) => lanes[marks.find(({ text }) => pattern.test(text)).lane];
  expect(marks.find(({ text }) => text.startsWith('HTTP 401'))).toMatchObject({ shape: 'response', lane: 0 });
  expect(partyOf(/oauth-protected-resource/)).toBe(lanes[0]);
  for (const path of [/oauth-authorization-server/, /POST .*register/, /POST .*token/])
    expect(partyOf(path)).toMatch(/^sign-in 127\.0\.0\.1:\d+$/);
  expect(await api.exportText('mermaid', { query: '' })).toMatch(/S1-->>C: HTTP 401.*C->>S2: POST \S*token/s);
  expect(await api.exportText('svg', { query: '' })).toContain(`>${lanes[1]}</text>`);
});

test('a call that is cancelled at a question keeps the answer that asked it', async () => {
  const asks = '{"resultType":"input_required","inputRequests":{"a":{"method":"elicitation/create"}}}';
  const { server, api, nextQuestion } = await connectTo(scripted(MODERN, { 'tools/call': [asks] }));
  const called = server.call('t', '{}', 'call');
  await nextQuestion();
  api.cancel('call');
  expect(textsOf(api.diagramAround((await called).rowId)).slice(-2)).toEqual([
    expect.stringMatching(/^input · /),
    'cancelled: tools/call t',
  ]);
});

test.each([1, 2, 5, 6, 30])('with %i servers, each text can be seen at once with its server', (count) => {
  const lanes = Array.from({ length: count }, (_, lane) => `a-server-called-${lane}`);
  const marks = lanes.flatMap((_, lane) =>
    ['request', 'remark', 'note'].flatMap((shape) =>
      ['ok', 'long 長い '.repeat(30)].map((text) => ({ step: { row: { id: 1 } }, lane, shape, text })),
    ),
  );
  const { width, bands } = drawingOf({ lanes, marks }, 640);
  expect(width <= 640).toBe(count < 30);
  expect(bands.filter(({ left, right }) => left < 0 || right > width || right - left > 640)).toEqual([]);
});
