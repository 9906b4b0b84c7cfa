import { describe, expect, test } from 'vitest';
import { PASSIVE_RULES } from '#shared/rules/passive';
import { META } from '#shared/wire/revisions';
import { conversation, JSON_TYPE, STREAM } from '../../../../e2e/support/conversation';
import { LEGACY, MODERN } from '../../../../e2e/support/protocol';

const legacy = (setup) => conversation(LEGACY).open(setup);
const modern = (setup) => conversation(MODERN).open(setup);
const overHttp = (revision = LEGACY, setup = {}) => conversation(revision, { over: 'http' }).open(setup);

const tool = (more) => ({ name: 'add', inputSchema: { type: 'object' }, ...more });
const text = (value) => ({ type: 'text', text: value });
const lists = (talk, ...tools) => talk.answer('tools/list', { tools });
const returns = (talk, result) => talk.answer('tools/call', { content: [], ...result }, { name: 'add' });
const fails = (talk, error) => (talk.ask('ping'), talk.server({ id: 2, error }));
const log = { level: 'info', data: 'hello' };
const listens = (talk) => talk.ask('subscriptions/listen', { notifications: { toolsListChanged: true } });
const subscribed = { _meta: { [META.subscriptionId]: 2 } };
const acknowledges = (talk) => talk.notify('subscriptions/acknowledged', { notifications: {}, ...subscribed });
const needsInput = (talk, result) => returns(talk, { resultType: 'input_required', ...result });
const form = (field) => ({ message: 'Who?', requestedSchema: { type: 'object', properties: { who: field } } });
const METADATA = 'http://localhost/.well-known/oauth-protected-resource';
const challenges = (talk, parameters) =>
  talk
    .post('tools/list')
    .head(401, { 'WWW-Authenticate': `Bearer ${parameters}` })
    .end();
const serves = (talk, url, document) => talk.authGet(url).head(200, JSON_TYPE).body(JSON.stringify(document)).end();
const pick = (broken, bad, good) => (broken ? bad : good);

/** For each rule, how a conversation opens and what follows. The server breaks the rule when `broken` is true. */
const CONVERSATIONS = {
  'message-not-utf8': [
    legacy,
    (talk, broken) =>
      talk.server(Buffer.from('{"jsonrpc":"2.0","method":"notifications/café"}', pick(broken, 'latin1', 'utf8'))),
  ],
  'message-not-jsonrpc': [
    legacy,
    (talk, broken) => {
      talk.ask('ping');
      talk.server({ jsonrpc: pick(broken, '1.0', '2.0'), id: 2, result: {} });
    },
  ],
  'response-id-unmatched': [
    legacy,
    (talk, broken) => {
      talk.ask('ping');
      talk.server({ id: pick(broken, '2', 2), result: {} });
    },
  ],
  'response-result-xor-error': [
    legacy,
    (talk, broken) => {
      talk.ask('ping');
      talk.server({ id: 2, result: {}, error: pick(broken, null) });
    },
  ],
  'error-object-malformed': [legacy, (talk, broken) => fails(talk, { code: pick(broken, 'E_NO', 1), message: 'No' })],
  'error-code-reserved': [modern, (talk, broken) => fails(talk, { code: pick(broken, -32002, -32022), message: 'No' })],
  'notification-has-id': [
    legacy,
    (talk, broken) => talk.server({ id: pick(broken, null), method: 'notifications/message', params: log }),
  ],
  'server-request-id-invalid': [
    legacy,
    (talk, broken) => {
      talk.server({ id: 1, method: 'ping' });
      talk.client({ id: 1, result: {} });
      talk.server({ id: pick(broken, 1, 2), method: 'ping' });
    },
  ],
  'message-shape-invalid': [
    legacy,
    (talk, broken) => lists(talk, tool({ description: pick(broken, null, 'Adds'), unknown: 1 })),
  ],
  'result-type-invalid': [modern, (talk, broken) => returns(talk, { resultType: pick(broken, undefined, 'complete') })],
  'result-lacks-server-info': [modern, (talk, broken) => [1, 2].map(() => returns(talk, pick(broken, { _meta: {} })))],
  'meta-key-malformed': [
    legacy,
    (talk, broken) => returns(talk, { _meta: { [pick(broken, 'my key', 'com.example/my_key')]: 1 } }),
  ],
  'json-duplicate-key': [
    legacy,
    (talk, broken) =>
      talk.server(
        `{"jsonrpc":"2.0","method":"notifications/x","params":{"a":{"b":"b"},"b":[{"a":1}],"${pick(broken, '\\u0061', 'c')}":2}}`,
      ),
  ],
  'json-integer-unsafe': [
    legacy,
    (talk, broken) =>
      talk.server(
        `{"jsonrpc":"2.0","method":"notifications/x","params":{"a":"9007199254740993","b":0.90071992547409931,"c":${pick(broken, '9007199254740993', '9007199254740992')}}}`,
      ),
  ],
  'request-before-initialized': [
    () => legacy({ finish: false }),
    (talk, broken) => talk.server({ id: 1, method: pick(broken, 'roots/list', 'ping') }),
  ],
  'server-sent-request': [(broken) => pick(broken, modern, legacy)(), (talk) => talk.server({ id: 1, method: 'ping' })],
  'server-capability-undeclared': [
    (broken) => legacy({ server: pick(broken, {}, { logging: {} }) }),
    (talk) => talk.notify('message', log),
  ],
  'client-capability-ignored': [
    () => modern({ client: { roots: {} } }),
    (talk, broken) =>
      needsInput(talk, { inputRequests: { a: { method: pick(broken, 'sampling/createMessage', 'roots/list') } } }),
  ],
  'stdout-not-protocol': [
    legacy,
    (talk, broken) =>
      talk.recorder.record({
        type: pick(broken, 'line', 'stderr'),
        direction: 'in',
        form: 'text',
        text: 'Ready',
        after: '\n',
      }),
  ],
  'stdout-bad-framing': [
    legacy,
    (talk, broken) => talk.server('{"jsonrpc":"2.0","method":"notifications/x"}'.repeat(pick(broken, 2, 1))),
  ],
  'stdin-close-ignored': [
    (broken) => pick(broken, modern, legacy)(),
    (talk) => talk.recorder.record({ type: 'event', event: 'note', signal: 'SIGTERM', message: 'It had to be ended.' }),
  ],
  'http-content-type': [
    () => overHttp(),
    (talk, broken) =>
      talk
        .post('ping')
        .head(200, { 'Content-Type': pick(broken, 'text/plain', 'application/json; charset=utf-8') })
        .body(talk.response({}))
        .end(),
  ],
  'http-notification-status': [
    () => overHttp(),
    (talk, broken) =>
      talk
        .http('POST', { method: 'notifications/x' })
        .head(pick(broken, 204, 202))
        .end(),
  ],
  'http-get-wrong-answer': [
    () => overHttp(),
    (talk, broken) =>
      talk
        .get()
        .head(pick(broken, 404, 405))
        .end(),
  ],
  'http-response-on-get-stream': [
    () => overHttp(),
    (talk, broken) => {
      talk.post('ping').head(200, STREAM).event('', 'a').end();
      talk
        .get(pick(broken, {}, { 'Last-Event-ID': 'a' }))
        .head(200, STREAM)
        .event(talk.response({}));
    },
  ],
  'session-id-characters': [
    (broken) => overHttp(LEGACY, { headers: { 'Mcp-Session-Id': pick(broken, 'a b', 'a-b') } }),
    () => {},
  ],
  'sse-event-id-reused': [
    () => overHttp(),
    (talk, broken) => {
      talk.post('ping').head(200, STREAM).event(talk.response({}), 'a').end();
      talk
        .post('ping')
        .head(200, STREAM)
        .event(talk.response({}), pick(broken, 'a', 'b'))
        .end();
    },
  ],
  'sse-ends-without-response': [
    () => overHttp(),
    (talk, broken) =>
      talk
        .post('ping')
        .head(200, STREAM)
        .event('', pick(broken, undefined, 'a'))
        .end(),
  ],
  'sse-open-after-response': [
    () => overHttp(),
    (talk, broken) => {
      const stream = talk.post('ping').head(200, STREAM).event(talk.response({}));
      talk.wait(pick(broken, 5000, 50));
      stream.end('Wirelens closed the connection.');
    },
  ],
  'sse-buffering-header-missing': [
    () => overHttp(MODERN),
    (talk, broken) =>
      talk
        .post('ping')
        .head(200, pick(broken, { 'Content-Type': 'text/event-stream' }, STREAM))
        .event(talk.response({}))
        .end(),
  ],
  'legacy-sse-no-endpoint': [
    () => conversation(LEGACY, { over: 'sse' }),
    (talk, broken) =>
      talk
        .get()
        .head(200, STREAM)
        .block(pick(broken, ': hello\n\n', 'event: endpoint\ndata: /messages\n\n'))
        .end(),
  ],
  'tool-input-schema-not-object': [legacy, (talk, broken) => lists(talk, tool(pick(broken, { inputSchema: {} })))],
  'tool-schema-invalid': [
    legacy,
    (talk, broken) => {
      const $schema = pick(broken, undefined, 'http://json-schema.org/draft-07/schema#');
      lists(talk, tool({ inputSchema: { $schema, type: 'object', properties: { pair: { items: [{}, {}] } } } }));
    },
  ],
  'tool-name-format': [legacy, (talk, broken) => lists(talk, tool({ name: pick(broken, 'add task', 'tasks.add-1') }))],
  'tool-name-duplicate': [
    legacy,
    (talk, broken) => {
      talk.answer('tools/list', { tools: [tool()], nextCursor: '' });
      talk.answer('tools/list', { tools: [tool()] }, pick(broken, { cursor: '' }));
    },
  ],
  'tool-header-annotation-invalid': [
    modern,
    (talk, broken) =>
      lists(
        talk,
        tool({
          inputSchema: {
            type: 'object',
            properties: { a: { type: pick(broken, 'number', 'integer'), 'x-mcp-header': 'A' } },
          },
        }),
      ),
  ],
  'tool-output-mismatch': [
    legacy,
    (talk, broken) => {
      lists(
        talk,
        tool({ outputSchema: { type: 'object', properties: { sum: { type: 'integer' }, at: { format: 'date' } } } }),
      );
      returns(talk, { content: [text('No')], isError: true });
      returns(talk, { content: [text('Done')], structuredContent: { sum: pick(broken, '3', 3), at: 'today' } });
    },
  ],
  'tool-output-no-text-copy': [
    legacy,
    (talk, broken) => returns(talk, { content: pick(broken, [], [text('{}')]), structuredContent: {} }),
  ],
  'tool-output-text-differs': [
    legacy,
    (talk, broken) => {
      returns(talk, {
        content: [text('{"a":1}'), text('{"a":2}')],
        structuredContent: { result: [{ a: 1 }, { a: 2 }] },
      });
      returns(talk, { content: [text('{ "b": 2, "a": 1 }')], structuredContent: { a: 1, b: pick(broken, 3, 2) } });
    },
  ],
  'binary-content-invalid': [
    legacy,
    (talk, broken) =>
      returns(talk, {
        content: [{ type: 'image', mimeType: 'image/png', data: `${pick(broken, 'data:image/png;base64,', '')}aGk=` }],
      }),
  ],
  'resource-uri-invalid': [
    legacy,
    (talk, broken) =>
      talk.answer('resources/list', {
        resources: [{ name: 'a', uri: pick(broken, 'file:///my notes', 'file:///my%20notes') }],
      }),
  ],
  'completion-too-many-values': [
    legacy,
    (talk, broken) =>
      talk.answer('completion/complete', { completion: { values: Array(pick(broken, 101, 100)).fill('a') } }),
  ],
  'list-cursor-repeated': [
    legacy,
    (talk, broken) => {
      talk.answer('prompts/list', { prompts: [], nextCursor: 'a' });
      talk.answer('prompts/list', { prompts: [], nextCursor: pick(broken, 'a', 'b') }, { cursor: 'a' });
    },
  ],
  'cache-hints-invalid': [
    modern,
    (talk, broken) => {
      talk.answer('prompts/list', { prompts: [], nextCursor: 'a', cacheScope: 'public' });
      talk.answer('prompts/list', { prompts: [], cacheScope: pick(broken, 'private', 'public') }, { cursor: 'a' });
    },
  ],
  'progress-token-unknown': [
    legacy,
    (talk, broken) => {
      talk.ask('ping', { _meta: { progressToken: 7 } });
      if (broken) talk.server(talk.response({}));
      talk.notify('progress', { progressToken: 7, progress: 1 });
    },
  ],
  'progress-not-increasing': [
    legacy,
    (talk, broken) => {
      talk.ask('ping', { _meta: { progressToken: 7 } });
      for (const progress of [0, pick(broken, 0, 0.5)]) talk.notify('progress', { progressToken: 7, progress });
    },
  ],
  'log-not-requested': [
    modern,
    (talk, broken) => {
      talk.ask('tools/call', { _meta: { [META.logLevel]: pick(broken, undefined, 'info') } });
      talk.notify('message', log);
    },
  ],
  'subscription-ack-not-first': [
    modern,
    (talk, broken) => {
      listens(talk);
      if (!broken) acknowledges(talk);
      talk.notify('tools/list_changed', subscribed);
    },
  ],
  'subscription-stray-notification': [
    modern,
    (talk, broken) => {
      listens(talk);
      acknowledges(talk);
      talk.notify(pick(broken, 'prompts/list_changed', 'tools/list_changed'), subscribed);
    },
  ],
  'input-required-invalid': [
    modern,
    (talk, broken) => needsInput(talk, { requestState: pick(broken, undefined, 'a') }),
  ],
  'elicitation-malformed': [
    legacy,
    (talk, broken) =>
      talk.server({
        id: 1,
        method: 'elicitation/create',
        params: form(pick(broken, { type: 'object' }, { type: 'array', items: { enum: ['a'] } })),
      }),
  ],
  'auth-metadata-undiscoverable': [
    () => conversation(MODERN, { over: 'http' }),
    (talk, broken) => {
      challenges(talk, `resource_metadata="${METADATA}", scope="read"`);
      serves(talk, METADATA, {
        resource: 'http://localhost/mcp',
        authorization_servers: pick(broken, [], ['http://localhost']),
      });
    },
  ],
  'auth-challenge-lacks-scope': [
    () => conversation(MODERN, { over: 'http' }),
    (talk, broken) =>
      challenges(
        talk,
        `resource_metadata="${METADATA}", ${pick(broken, 'error_description="no scope=x"', 'scope=read')}`,
      ),
  ],
  'auth-pkce-not-advertised': [
    () => conversation(MODERN, { over: 'http' }),
    (talk, broken) => {
      challenges(talk, 'scope="read"');
      serves(talk, 'http://localhost/.well-known/oauth-authorization-server', {
        authorization_endpoint: 'http://localhost/authorize',
        code_challenge_methods_supported: pick(broken, undefined, ['S256']),
      });
    },
  ],
};

describe.each(PASSIVE_RULES.map(({ id }) => id))('%s', (id) => {
  test.each([true, false])('broken: %s', async (broken) => {
    const [open, speak] = CONVERSATIONS[id];
    const talk = open === legacy || open === modern ? open() : open(broken);
    speak(talk, broken);
    const { live, reopened } = await talk.findings();
    expect(live.map(({ rule }) => rule)).toEqual(broken ? [id] : []);
    expect(reopened).toEqual(live);
  });
});
