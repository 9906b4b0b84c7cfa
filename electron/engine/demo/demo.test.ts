import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, httpRequest, startDemoHttp, startNode } from '../../../e2e/support/processes';

const ERAS = { '2026-07-28': { pin: '2026-07-28' }, '2025-11-25': 'legacy' } as const;

async function serveHttp() {
  const demo = await startDemoHttp();
  onTestFinished(() => demo.stop());
  return demo.url;
}

async function connect(revision, url?: string) {
  const client = new Client(
    { name: 'test', version: '1' },
    { versionNegotiation: { mode: ERAS[revision] }, capabilities: { elicitation: { form: {} } } },
  );
  onTestFinished(() => client.close());
  await client.connect(
    url
      ? new StreamableHTTPClientTransport(new URL(url))
      : new StdioClientTransport({ command: process.execPath, args: [CLI, 'demo'] }),
  );
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
  return client;
}

const call = (client, name, args = {}) => client.callTool({ name, arguments: args });
const addTask = async (client) => (await call(client, 'add_task', { title: 'Tag v1.2' })).structuredContent;

describe.each(Object.keys(ERAS))('revision %s', (revision) => {
  test('every stdio process starts at T-4', async () => {
    for (const client of await Promise.all([connect(revision), connect(revision)])) {
      expect(await addTask(client)).toEqual({ id: 'T-4', title: 'Tag v1.2', priority: 'normal', status: 'open' });
    }
  });

  test('HTTP clients of one process share the tasks', async () => {
    const url = await serveHttp();
    expect((await addTask(await connect(revision, url))).id).toBe('T-4');
    expect((await addTask(await connect(revision, url))).id).toBe('T-5');
  });

  describe.each(['stdio', 'HTTP'])('over %s', (transport) => {
    const open = async () => connect(revision, transport === 'HTTP' ? await serveHttp() : undefined);

    test('tools check their input, and answer in both forms', async () => {
      const client = await open();
      for (const tool of (await client.listTools()).tools) {
        expect(tool).toMatchObject({ outputSchema: { type: 'object' }, annotations: { openWorldHint: false } });
      }
      for (const title of ['ab', 'x'.repeat(81)])
        expect((await call(client, 'add_task', { title })).isError).toBe(true);
      expect(await call(client, 'complete_task', { task_id: 'T-9' })).toMatchObject({
        isError: true,
        content: [{ text: expect.stringContaining('no task T-9') }],
      });
      await call(client, 'complete_task', { task_id: 'T-1' });
      const { content, structuredContent } = await call(client, 'list_tasks', { status: 'done' });
      expect(structuredContent.tasks.map(({ id }) => id)).toEqual(['T-1', 'T-3']);
      expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    });

    test('resources and the prompt complete their arguments', async () => {
      const client = await open();
      const complete = async (ref, name, value) =>
        (await client.complete({ ref, argument: { name, value } })).completion.values;
      expect(await complete({ type: 'ref/resource', uri: 'tasks://task/{id}' }, 'id', 't-2')).toEqual(['T-2']);
      expect(await complete({ type: 'ref/prompt', name: 'plan_day' }, 'priority', 'h')).toEqual(['high']);
      const { messages } = await client.getPrompt({ name: 'plan_day', arguments: { priority: 'high' } });
      expect(messages[0].content.text).toContain('T-2 Fix the login redirect');
      expect((await client.readResource({ uri: 'tasks://task/T-2' })).contents[0].text).toContain('"high"');
      await expect(client.readResource({ uri: 'tasks://task/T-9' })).rejects.toThrow('T-9');
    });

    test('a subscriber hears of changes to its resource only', async () => {
      const client = await open();
      const updated = [];
      client.setNotificationHandler('notifications/resources/updated', ({ params }) => void updated.push(params.uri));
      const uri = 'tasks://board';
      await (revision === '2026-07-28'
        ? client.listen({ resourceSubscriptions: [uri] })
        : client.subscribeResource({ uri }));
      // A 2025 client opens its stream in the background, so the first change may come too early.
      await expect.poll(() => addTask(client).then(() => updated.length)).toBeGreaterThan(1);
      expect(new Set(updated)).toEqual(new Set([uri]));
      expect((await client.readResource({ uri })).contents[0].text).toContain('- [ ] T-4 Tag v1.2');
    });

    test('a review reports progress and logs, and stops when cancelled', async () => {
      const client = await open();
      const logs = [];
      client.setNotificationHandler('notifications/message', ({ params }) => void logs.push(params.data));
      const review = (seconds, options?) =>
        client.callTool(
          { name: 'review_tasks', arguments: { seconds }, _meta: { 'io.modelcontextprotocol/logLevel': 'debug' } },
          options,
        );
      const cancel = new AbortController();
      const cancelled = review(1.5, {
        signal: cancel.signal,
        onprogress: (progress) => cancel.abort(progress.message),
      });
      await expect(cancelled).rejects.toThrow('Reviewed T-1');
      // The first review would have logged its other tasks by the end of this one.
      expect((await review(1.2)).structuredContent).toEqual({ reviewed: 3, open: 2 });
      await expect.poll(() => logs.map((line) => line.slice(0, 3))).toEqual(['T-1', 'T-1', 'T-2', 'T-3']);
    });

    test('deleting asks first', async () => {
      const client = await open();
      const answers = [{ action: 'decline' }, { action: 'accept', content: { confirm: true } }];
      client.setRequestHandler('elicitation/create', () => answers.shift());
      for (const deleted of [false, true]) {
        expect((await call(client, 'delete_task', { task_id: 'T-1' })).structuredContent).toEqual({
          id: 'T-1',
          deleted,
        });
      }
      expect((await call(client, 'list_tasks')).structuredContent.tasks).toHaveLength(2);
    });
  });
});

test('over HTTP it refuses foreign callers, other paths and ended sessions', async () => {
  const url = await serveHttp();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  const status = async (headers, address = url, method = 'GET') =>
    (await httpRequest(address, { method, headers })).status;
  expect(await status({ host: 'example.test' })).toBe(403);
  expect(await status({ origin: 'http://example.test' })).toBe(403);
  expect(await status({ origin: 'http://localhost:5173' })).toBe(405);
  expect(await status({}, `${url}/other`)).toBe(404);
  const session = { 'mcp-session-id': (await connect('2025-11-25', url)).transport.sessionId };
  expect(await status(session, url, 'DELETE')).toBe(200);
  expect(await status(session, url, 'DELETE')).toBe(404);
});

test('the GET stream sends its head before any event', async () => {
  const url = await serveHttp();
  const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const initialize = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params });
  const opened = await httpRequest(url, { method: 'POST', headers }, initialize);
  const session = { ...headers, 'mcp-session-id': opened.headers['mcp-session-id'] };
  const stream = await fetch(url, { headers: session });
  await httpRequest(url, { method: 'DELETE', headers: session });
  // A head that waited would have come with the first keep-alive comment.
  expect([stream.status, await stream.text()]).toEqual([200, '']);
});

test('a port in use is named', async () => {
  const { port } = new URL(await serveHttp());
  const second = startNode([CLI, 'demo', '--http', port]);
  expect(await second.closed).toBe(2);
  expect(second.output.stderr).toContain(`wirelens: Port ${port} is already in use`);
});
