import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { META } from '#shared/wire/revisions';
import { conversation, JSON_TYPE, SERVER_INFO, STREAM } from '../../../../e2e/support/conversation';
import { LEGACY, MODERN } from '../../../../e2e/support/protocol';
import { Log } from '../log';
import { Recording } from '../../recording/recording';

const error = { code: -32600, message: 'No' };
const stdio = (revision = LEGACY) => conversation(revision).open();
const http = (revision = LEGACY) => conversation(revision, { over: 'http' }).open();
const rulesOf = (findings) => findings.map(({ rule }) => rule);
const SECRET = 'sk-9f8e7d6c5b4a39281706f5e4d3c2b1a0';

describe('a server is not blamed for', () => {
  test.each([
    ['an error with a null id', stdio, (talk) => talk.server({ id: null, error })],
    [
      "answering the client's broken message",
      stdio,
      (talk) => {
        talk.client('{"jsonrpc":"2.0","id":9,"method":');
        talk.server({ id: 9, error });
      },
    ],
    [
      'answering an id that the client used twice',
      stdio,
      (talk) => {
        for (const speak of [talk.client, talk.client]) speak({ id: 9, method: 'ping' });
        for (const speak of [talk.server, talk.server]) speak({ id: 9, result: {} });
      },
    ],
    [
      'a response that crosses a cancellation',
      stdio,
      (talk) => {
        talk.ask('ping');
        talk.client({ method: 'notifications/cancelled', params: { requestId: 2 } });
        talk.server({ id: 2, result: {} });
      },
    ],
    [
      'a line that was cut off',
      stdio,
      (talk) => talk.server(Buffer.from('{"jsonrpc":"2.0","result":"é').subarray(0, -1), ''),
    ],
    [
      'a batch in 2025-03-26',
      () => stdio('2025-03-26'),
      (talk) => {
        talk.client('[{"jsonrpc":"2.0","id":8,"method":"ping"},{"jsonrpc":"2.0","id":9,"method":"ping"}]');
        talk.server('[{"jsonrpc":"2.0","id":9,"result":{}},{"jsonrpc":"2.0","id":8,"result":{}}]');
      },
    ],
    [
      'a rule of a later revision',
      () => stdio('2024-11-05'),
      (talk) =>
        talk.answer('tools/list', {
          tools: [{ name: 'a b', title: null, inputSchema: { type: 'object', required: true } }],
        }),
    ],
    [
      'refusing server/discover',
      () => conversation(MODERN),
      (talk) => {
        talk.ask('server/discover');
        talk.server({ id: 1, error: { code: -32002, message: 'Not initialized' } });
      },
    ],
    [
      'treating a request with no _meta as an older one',
      () => stdio(MODERN),
      (talk) => {
        talk.client({ id: 9, method: 'tools/list' });
        talk.server({ id: 9, result: { tools: [] } });
      },
    ],
    [
      'the progress of a task',
      stdio,
      (talk) => {
        talk.answer('tools/call', { task: { taskId: 'a' } }, { name: 'slow', task: {}, _meta: { progressToken: 1 } });
        talk.notify('progress', { progressToken: 1, progress: 1 });
      },
    ],
    [
      'either way of ending a subscription',
      () => stdio(MODERN),
      (talk) => {
        talk.answer('subscriptions/listen', {});
        talk.ask('subscriptions/listen');
        talk.notify('cancelled', { requestId: 3, _meta: { [META.subscriptionId]: 3 } });
      },
    ],
    [
      'repeating the URI that it was asked for',
      stdio,
      (talk) => talk.answer('resources/read', { contents: [{ uri: 'my notes', text: '' }] }, { uri: 'my notes' }),
    ],
    [
      'comments and empty events',
      http,
      (talk) => talk.post('ping').head(200, STREAM).block(': hi\n\n').event('', 'a').event(talk.response({})).end(),
    ],
    [
      'a body that was cut off',
      http,
      (talk) => talk.post('ping').head(200, JSON_TYPE).body('{"jsonrpc":').end('The socket closed.'),
    ],
    [
      'an event that was cut off',
      http,
      (talk) => talk.post('ping').head(200, STREAM).block('data: {"jsonrpc":').end('The socket closed.'),
    ],
    [
      "a proxy's error page",
      http,
      (talk) => talk.post('ping').head(502, { 'Content-Type': 'text/html' }).body('<html>').end(),
    ],
    ['refusing a hand-made GET', http, (talk) => talk.get({ Accept: 'text/html' }).head(406).end()],
    [
      'a replayed event',
      http,
      (talk) => {
        talk.post('ping').head(200, STREAM).event(talk.response({}), 'b').end();
        talk.get({ 'Last-Event-ID': 'a' }).head(200, STREAM).event(talk.response({}), 'b');
      },
    ],
    [
      'what refers to the time before a session was joined',
      () => conversation(LEGACY, { over: 'http' }),
      (talk) =>
        talk
          .get({ 'Mcp-Session-Id': 'a', 'MCP-Protocol-Version': LEGACY })
          .head(200, STREAM)
          .event({ method: 'notifications/progress', params: { progressToken: 1, progress: 1 } })
          .event({ id: 1, method: 'roots/list' }),
    ],
    [
      'the ways of HTTP+SSE',
      () => conversation(LEGACY, { over: 'sse' }),
      (talk) => {
        const stream = talk.get().head(200, STREAM).block('event: endpoint\ndata: /messages\n\n');
        talk.post('initialize', { protocolVersion: LEGACY }).head(202).body('Accepted').end();
        stream.event(talk.response({ protocolVersion: LEGACY, capabilities: {}, serverInfo: SERVER_INFO }));
        talk.http('POST', { method: 'notifications/initialized' }).head(202).body('Accepted').end();
      },
    ],
    [
      'a mask',
      stdio,
      (talk) => {
        talk.vault.keep('KEY', SECRET);
        const outputSchema = { type: 'object', properties: { key: { pattern: '^sk-' } } };
        talk.answer('tools/list', { tools: [{ name: 'key', inputSchema: { type: 'object' }, outputSchema }] });
        const content = [
          { type: 'text', text: 'Here' },
          { type: 'resource_link', name: 'a', uri: `keys://${SECRET}` },
        ];
        talk.answer('tools/call', { content, structuredContent: { key: SECRET } }, { name: 'key' });
      },
    ],
  ])('%s', async (_what, open, speak) => {
    const talk = open();
    speak(talk);
    expect(await talk.findings()).toEqual({ live: [], reopened: [] });
  });

  test('a response whose request was on a damaged line', async () => {
    const talk = stdio();
    talk.answer('ping', {});
    const { file } = talk.log.recording;
    file.flush();
    writeFileSync(file.path, readFileSync(file.path, 'utf8').replace('"method":"ping"', '"meth'));
    const reopened = new Log(Recording.open(file.path));
    await reopened.load();
    reopened.recording.close();
    expect([reopened.damagedLines(), ...reopened.findings]).toEqual([1]);
  });
});

test('a live finding judges the true bytes, and shows no part of a secret', async () => {
  const talk = stdio();
  talk.vault.keep('KEY', SECRET);
  talk.answer('resources/list', { resources: [{ name: 'a', uri: `${'x'.repeat(100)} ${SECRET}` }] });
  talk.server(`key=${SECRET}`);
  const { live, reopened } = await talk.findings();
  expect(rulesOf(live)).toEqual(['resource-uri-invalid', 'stdout-not-protocol']);
  expect(JSON.stringify(live)).not.toContain('sk-9');
  expect(reopened).toEqual([live[1]]);
});

test('the level follows the revision', async () => {
  const levels = [];
  for (const revision of ['2025-03-26', '2025-06-18']) {
    const talk = conversation(revision).open({ client: {} });
    talk.server({ id: 1, method: 'roots/list' });
    levels.push((await talk.findings()).live[0].level);
  }
  expect(levels).toEqual(['should', 'must']);
});

test('a large listing is judged after it is shown', async () => {
  const talk = stdio();
  const row = talk.answer('tools/list', {
    tools: Array.from({ length: 5000 }, (_, n) => ({ name: `tool ${n}`, inputSchema: { type: 'object' } })),
  });
  expect([...talk.log.findings]).toEqual([]);
  const { live, reopened } = await talk.findings();
  expect(live).toEqual([
    { rule: 'tool-name-format', level: 'should', row, message: expect.stringContaining('4,999 more') },
  ]);
  expect(reopened).toEqual(live);
});

test("a task's result is held to its tool's schema", async () => {
  const talk = stdio();
  talk.answer('tools/list', {
    tools: [{ name: 'slow', inputSchema: { type: 'object' }, outputSchema: { type: 'object' } }],
  });
  talk.answer('tools/call', { task: { taskId: 'a' } }, { name: 'slow', task: {} });
  talk.answer('tasks/result', { content: [] }, { taskId: 'a' });
  expect(rulesOf((await talk.findings()).reopened)).toEqual(['tool-output-mismatch']);
});

test('among many results each gets its own validation, also after one that cannot be checked', async () => {
  const talk = stdio();
  const outputSchema = { type: 'object', properties: { word: { pattern: '^(a+)+$' } } };
  talk.answer('tools/list', { tools: [{ name: 'say', inputSchema: { type: 'object' }, outputSchema }] });
  const wordAt = (n) => (n === 400 ? `${'a'.repeat(60)}!` : n % 300 === 1 ? 'b' : 'a');
  const first = talk.log.index.rows.count + 1;
  for (let n = 0; n < 1000; n++) {
    const structuredContent = { word: wordAt(n) };
    const content = [{ type: 'text', text: JSON.stringify(structuredContent) }];
    talk.answer('tools/call', { content, structuredContent }, { name: 'say' });
  }
  const { live, reopened } = await talk.findings();
  expect(live.map(({ row }) => row - first)).toEqual([1, 301, 601, 901]);
  expect(reopened).toEqual(live);
});

test('every row of a flood keeps its finding, though only the first keep their own words', async () => {
  const talk = stdio();
  for (let n = 0; n < 3000; n++) talk.server(`line ${n}`);
  const { live } = await talk.findings();
  expect(talk.log.findings.groups()).toMatchObject([{ rule: 'stdout-not-protocol', count: 3000 }]);
  expect(new Set(live.map(({ message }) => message)).size).toBe(1001);
});

test("a probe's finding survives in the file, and takes no row", async () => {
  const talk = stdio();
  const finding = { rule: 'ping-not-answered', level: 'must', row: talk.ask('ping'), message: 'Silence.' };
  talk.recorder.report(finding);
  expect(await talk.findings()).toEqual({ live: [finding], reopened: [finding] });
  expect(talk.log.index.rows.count).toBe(finding.row);
});

test('no JSON makes a rule throw, and a file gives the findings that were made live', async () => {
  const KEYS =
    'tools content contents resources messages completion values inputSchema outputSchema structuredContent inputRequests requestedSchema properties type name uri blob data method params mode _meta resultType nextCursor progress progressToken items'.split(
      ' ',
    );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 1, true, '', 'object', 'image', 'resource', 'input_required', 'elicitation/create'),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(...KEYS), tie('value'), { maxKeys: 8 }),
    ),
  }));
  const methods = fc.constantFrom(
    'tools/list',
    'tools/call',
    'prompts/get',
    'resources/read',
    'completion/complete',
    'elicitation/create',
    'notifications/progress',
    'constructor',
  );
  for (const talk of [stdio(), stdio(MODERN)]) {
    for (const [method, body] of fc.sample(fc.tuple(methods, value), { numRuns: 1500, seed: 1 })) {
      talk.server({ method, params: body, id: method.includes('create') ? body : undefined });
      const asked = talk.request(method);
      talk.client(asked);
      talk.server({ id: asked.id, result: body });
    }
    const { live, reopened } = await talk.findings();
    expect(new Set(rulesOf(live)).size).toBeGreaterThan(5);
    expect(reopened).toEqual(live);
  }
});
