import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CLI, node, openEngine, serveHttp, serveProgram, unruly } from '../../../e2e/support/engine';
import { startEverything } from '../../../e2e/support/processes';

const failureOf = async (target, options) => (await openEngine().connect(target, options)).state().status.failure;
const at = (url, headers = {}) => ({
  kind: 'url',
  url,
  headers: Object.entries(headers).map(([name, value]) => ({ name, value })),
});
const demo = () => serveProgram(CLI, 'demo', '--http', '0');

describe('stdio', () => {
  it('names a variable that the allowlist held back', async () => {
    vi.stubEnv('WEATHER_API_KEY', 'wk-123456789');
    const failure = await failureOf(node('-e', 'console.error("FATAL: WEATHER_API_KEY is not set"); process.exit(1)'));
    expect(failure).toMatchObject({
      message: 'The server exited with code 1.',
      hint: expect.stringContaining('--env WEATHER_API_KEY'),
    });
  });

  it.each([
    [{ shape: 'Loading...%\n' }, 'printed other text on the same line'],
    [{ shape: '% done\n' }, 'printed other text on the same line'],
    [{ shape: '%\n', indent: 2 }, 'spread it over several lines'],
  ])('says which call %j swallowed, with no wait for the timeout', async (args, reason) => {
    const { answer, outcome } = await (await openEngine().connect(unruly())).call('glued', JSON.stringify(args));
    expect([answer.state, outcome.failure.message]).toEqual([
      'failed',
      expect.stringMatching(new RegExp(`reply to tools/call glued was lost.*${reason}`)),
    ]);
  });

  it('takes the real reply when the server only logs it first', async () => {
    const server = await openEngine().connect(unruly());
    expect((await server.call('glued', JSON.stringify({ shape: 'Sending %\n%\n' }))).outcome.type).toBe('result');
  });
});

describe('HTTP', () => {
  it('offers /mcp for a wrong path', async () => {
    const url = await demo();
    expect(await failureOf(at(url.replace('/mcp', '/api')))).toMatchObject({
      message: expect.stringContaining('404'),
      suggestedUrl: url,
    });
  });

  it('offers /sse on an older server', async () => {
    const server = await startEverything('sse');
    onTestFinished(() => server.stop());
    expect((await failureOf(at(server.url.replace('/sse', '/')))).suggestedUrl).toBe(server.url);
  });

  it('offers the other IP family', async () => {
    const { port } = new URL(await demo());
    const listener = createServer().listen(0, '::1');
    const hasIpv6 = await once(listener, 'listening').then(
      () => true,
      () => false,
    );
    listener.close();
    const failure = await failureOf(at(`http://[::1]:${port}/mcp`));
    expect(failure.suggestedUrl).toBe(hasIpv6 ? `http://127.0.0.1:${port}/mcp` : undefined);
    expect(failure.message).toContain(hasIpv6 ? 'refused' : 'could not be reached');
  });

  it('says that a port does not speak TLS', async () => {
    expect((await failureOf(at((await demo()).replace('http:', 'https:')))).hint).toBe(
      'Use http:// in place of https://.',
    );
  });

  it.each([
    [{ Host: 'wrong.invalid' }, '"Host: wrong.invalid"'],
    [{ Origin: 'https://wrong.invalid' }, '"Origin: https://wrong.invalid"'],
    [{ 'Mcp-Method': 'tools/list' }, 'Mcp-Method says "tools/list", but the body says "server/discover"'],
  ])('names the header in %j', async (headers, hint) => {
    expect((await failureOf(at(await demo(), headers))).hint).toContain(hint);
  });

  it.each([
    [401, { Authorization: 'Bearer old-token-1' }, 'not accept the credentials that were sent (expired)'],
    [421, {}, 'does not accept "Host: 127.0.0.1'],
    [502, {}, 'proxy or gateway'],
  ])('explains %i', async (status, headers, hint) => {
    const url = await serveHttp((_request, response) =>
      response.writeHead(status, { 'www-authenticate': 'Bearer error_description="expired"' }).end(),
    );
    expect((await failureOf(at(url, headers))).hint).toContain(hint);
  });

  it('lists the revisions that the server supports', async () => {
    const error = { code: -32022, message: 'Unsupported', data: { supported: ['2027-03-01'] } };
    const url = await serveHttp((_request, response) =>
      response.writeHead(400).end(JSON.stringify({ jsonrpc: '2.0', id: 1, error })),
    );
    expect((await failureOf(at(url))).hint).toContain('It supports 2027-03-01');
  });

  it('suspects a load balancer when a fresh session is unknown', async () => {
    const url = await serveHttp((_request, response, body) => {
      const { id, method } = JSON.parse(body);
      if (method !== 'initialize') return response.writeHead(404).end();
      return response.writeHead(200, { 'mcp-session-id': 'a' }).end(JSON.stringify({ jsonrpc: '2.0', id, result: {} }));
    });
    expect((await failureOf(at(url))).hint).toContain('load balancer probably');
  });
});
