import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import {
  asArguments,
  CLI,
  fromRoot,
  listen,
  node,
  scratch,
  serveHttp,
  serveProgram,
  unruly,
  wirelens,
} from '../../e2e/support/engine';

const UNRULY = asArguments(unruly());
const HOSTILE = asArguments(node(fromRoot('e2e/servers/hostile-server.mjs')));
const newFile = () => join(scratch(), 'run.wirelens');

it("mentions this run's findings once, and keeps the exit code", async () => {
  const file = newFile();
  const noisy = await wirelens(['call', 'noisy', '--record', file, ...UNRULY]);
  expect([noisy.code, noisy.stderr.match(/stdout-not/g)?.length], noisy.stderr).toEqual([0, 1]);
  expect((await wirelens(['send', '{"method":"ping"}', '--resume', file, ...UNRULY])).stderr).not.toContain(
    'stdout-not',
  );
});

it('mentions a result that breaks its schema, once', async () => {
  const { code, stderr } = await wirelens([
    'call',
    'list_tasks',
    ...asArguments(node(CLI, 'demo', '--fault', 'broken-schema')),
  ]);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^wirelens: tool-output-mismatch .*priority.*\n$/)]);
});

it("shows the server's stderr since a call that fails", async () => {
  const { code, stderr } = await wirelens(['call', 'complains', ...HOSTILE]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('since the request:\nThe database is locked\n')]);
});

it('keeps the error line of a crash, once', async () => {
  const { stderr } = await wirelens(['call', 'throws', ...HOSTILE]);
  expect(stderr.match(/^TypeError: tasks is undefined\n +at descend/gm)).toHaveLength(1);
});

it('names an id of the wrong type', async () => {
  expect((await wirelens(['call', 'quotedId', ...HOSTILE])).stderr).toMatch(
    /has the id "(\d)", but the request had \1,/,
  );
});

const refusal = (code) => `{"jsonrpc":"2.0","id":null,"error":{"code":${code},"message":"No"}}`;

it.each([
  [200, 'application/json', refusal(-32603), 1],
  [400, 'application/json', refusal(-32020), 1],
  [403, 'text/plain', 'No', 1],
  [406, 'text/plain', 'No', 1],
  [421, 'text/plain', 'No', 1],
  [404, 'application/json', refusal(-32601), 2],
  [403, 'text/html', '<title>Firewall</title>', 2],
  [502, 'text/plain', 'No', 2],
])('an opening answered with %i %s %s exits %i', async (status, type, body, code) => {
  const url = await serveHttp((_, response) => response.writeHead(status, { 'content-type': type }).end(body));
  expect((await wirelens(['list', 'tools', url])).code).toBe(code);
});

it('sends a message whose header contradicts it, and blames a supplied session id on nobody else', async () => {
  const url = await serveProgram(CLI, 'demo', '--http', '0');
  const sent = await wirelens([
    'send',
    '{"id":"mine","method":"tools/list"}',
    url,
    '--header',
    'Mcp-Method: prompts/list',
  ]);
  expect([sent.code, JSON.parse(sent.stdout)]).toMatchObject([1, { id: 'mine', error: { code: -32020 } }]);

  const issuing = await serveHttp((_, response, body) => {
    const { id, method } = JSON.parse(body || '{}');
    if (method !== 'initialize') return response.writeHead(404).end();
    const result = { protocolVersion: '2025-11-25', capabilities: {}, serverInfo: { name: 's', version: '1' } };
    return response
      .writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': 'issued' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  const { stderr } = await wirelens(['list', 'tools', issuing, '--header', 'Mcp-Session-Id: mine']);
  expect(stderr).toContain('the session id that you gave');
  expect(stderr).not.toContain('load balancer');
});

it('takes "error": null beside a result, and "result": null beside an error', async () => {
  const url = await serveHttp((_, response, body) => {
    const { id, method } = JSON.parse(body || '{}');
    const result = { initialize: { protocolVersion: '2025-06-18', capabilities: {} }, 'tools/list': { tools: [] } }[
      method
    ];
    const error = result ? null : { code: -32601, message: 'Not here' };
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, result: result ?? null, error }));
  });
  expect((await wirelens(['list', 'tools', url])).code).toBe(0);
  expect(await wirelens(['list', 'prompts', url])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Not here'),
  });
});

it('leaves no recording of a server that never started, and says when a resumed one is of another kind', async () => {
  const file = newFile();
  expect((await wirelens(['list', 'tools', '--record', file, '--', 'no-such-command'])).code).toBe(2);
  const vacated = createServer();
  const url = await listen(vacated);
  await once(vacated.close(), 'close');
  expect((await wirelens(['list', 'tools', url, '--record', file])).stderr).toContain('refused the connection');
  expect(existsSync(file)).toBe(false);
  expect((await wirelens(['call', 'throws', '--record', file, ...HOSTILE])).code).toBe(2);
  expect((await wirelens(['list', 'tools', 'demo', '--resume', file])).stderr).toContain(
    'made with a command, and this is the demo',
  );
});

it('masks what --secret names, and refuses a name that is not given', async () => {
  const file = newFile();
  const args = ['call', 'environment', '--env', 'COLOUR=hush-5551212', '--record', file];
  expect(await wirelens([...args, '--secret', 'COLOR', ...UNRULY])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--secret takes'),
  });
  expect((await wirelens([...args, '--secret', 'COLOUR', ...UNRULY])).stdout).toContain('hush-5551212');
  expect(readFileSync(file, 'utf8')).not.toContain('5551212');
});
