import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PROBE_RULES } from '#shared/rules/probes';
import { httpHandler } from '../../../../e2e/servers/probed-server.mjs';
import {
  asArguments,
  CLI,
  fromRoot,
  listen,
  logOf,
  node,
  openEngine,
  scratch,
  serveHttp,
  until,
  wirelens,
} from '../../../../e2e/support/engine';
import { EVERYTHING, startEverything } from '../../../../e2e/support/processes';
import { scripted } from '../../../../e2e/support/protocol';
import { createDemoHttpServer } from '../../demo/http';

const MODERN = '2026-07-28';
const LEGACY = '2025-11-25';
const PAGE = 'https://app.example';
const TOKEN = 'right-token-0123456789';
const bearer = [{ name: 'Authorization', value: `Bearer ${TOKEN}` }];
const onStdio = (...faults) => node(fromRoot('e2e/servers/probed-server.mjs'), ...faults);
const onHttp = async (handler, headers = []) => ({ kind: 'url', url: await serveHttp(handler), headers });

async function check(target, { origin, ...options } = {}) {
  const engine = openEngine();
  const server = await engine.connect(target, options);
  await engine.api.runCheck(server.id, { origin });
  const report = engine.api.checkReport(server.id);
  const having = (outcome, level) =>
    report.results
      .filter((result) => result.outcome === outcome && (!level || result.level === level))
      .map(({ rule, revision }) => (revision ? `${rule} ${revision}` : rule));
  const advice = (topic) => report.advice.filter((item) => item.topic === topic);
  return { ...engine, server, report, having, advice };
}

/** Lets `intercept` answer a request in place of the correct server. */
const intercepted = (intercept, inner = httpHandler()) =>
  onHttp((request, response, body) => intercept(request, response, body) || inner(request, response, body));

describe('each probe', () => {
  test('passes on a correct server', async () => {
    const both = await check(await onHttp(httpHandler('protected'), bearer));
    const modernOnly = await check(await onHttp(httpHandler('modern-only')));
    const results = [...both.report.results, ...modernOnly.report.results].filter(({ revision }) => revision);
    expect(results.filter(({ outcome }) => outcome !== 'passed')).toEqual([]);
    expect(new Set(results.map(({ rule }) => rule))).toEqual(new Set(PROBE_RULES.map(({ id }) => id)));
    expect([...both.having('failed', 'must'), ...modernOnly.having('failed', 'must')]).toEqual([]);
    expect([both.report.revisions, modernOnly.report.revisions]).toEqual([[MODERN, LEGACY], [MODERN]]);
  });

  const FAULTS = [
    ['method-internal', 'unknown-method-wrong-error', MODERN, LEGACY],
    ['method-200', 'unknown-method-wrong-error', MODERN],
    ['echoes', 'initialize-version-echoed', LEGACY],
    ['pong', 'ping-not-answered', LEGACY],
    ['no-discover', 'discover-missing', MODERN],
    ['any-revision', 'unsupported-version-wrong-error', MODERN],
    ['no-supported', 'unsupported-version-wrong-error', MODERN],
    ['any-meta', 'missing-meta-accepted', MODERN],
    ['no-prompt-list', 'declared-list-fails', MODERN],
    ['any-origin', 'http-origin-unchecked', MODERN, LEGACY],
    ['origin-400', 'http-origin-unchecked', MODERN, LEGACY],
    ['any-version-header', 'http-version-header-unchecked', LEGACY],
    ['any-mcp-method', 'http-header-mismatch-accepted', MODERN],
    ['any-mcp-name', 'http-header-mismatch-accepted', MODERN],
    ['any-mcp-protocol-version', 'http-header-mismatch-accepted', MODERN],
    ['optional-mcp-method', 'http-header-missing-accepted', MODERN],
    ['optional-mcp-name', 'http-header-missing-accepted', MODERN],
    ['modern-only get-404', 'http-legacy-leftovers', MODERN],
    ['modern-only echoes-session', 'http-legacy-leftovers', MODERN],
    ['no-session-404', 'session-missing-status', LEGACY],
    ['ended-400', 'session-ended-status', LEGACY],
    ['shuffles', 'tool-order-unstable', MODERN],
    ['tool-is-error', 'unknown-tool-not-protocol-error', MODERN, LEGACY],
    ['empty-contents', 'resource-missing-wrong-error', MODERN, LEGACY],
    ['prompt-internal', 'prompt-bad-request-wrong-error', MODERN, LEGACY],
    ['any-cursor', 'cursor-invalid-accepted', MODERN, LEGACY],
    ['protected any-token', 'auth-bad-token-status', MODERN, LEGACY],
  ];

  test.each(FAULTS)('%s breaks %s and no other probe', async (faults, rule, ...revisions) => {
    const headers = faults.includes('protected') ? bearer : [];
    const { report, session } = await check(await onHttp(httpHandler(...faults.split(' ')), headers));
    const failed = report.results.filter(({ outcome, revision }) => outcome === 'failed' && revision);
    expect(failed.map((result) => [result.rule, result.revision])).toEqual(
      revisions.map((revision) => [rule, revision]),
    );
    for (const { row } of failed) expect(session.log.findings.ofRow(row).map((found) => found.rule)).toContain(rule);
  });

  test('only notes the 2026 code for a missing resource in an older revision', async () => {
    const { having } = await check(await onHttp(httpHandler('newer-code')));
    expect([having('failed'), having('note')]).toEqual([[], [`resource-missing-wrong-error ${LEGACY}`]]);
  });

  test('sends no cursor to a server that does not page', async () => {
    const { report, rows } = await check(await onHttp(httpHandler('one-page', 'any-cursor')));
    expect(report.results.map(({ rule }) => rule)).not.toContain('cursor-invalid-accepted');
    expect(rows('"wirelens-check-" method:resources/list')).toEqual([]);
  });

  test('makes the code for an unknown method a MUST only in 2026 over HTTP', async () => {
    const levels = async (target) =>
      (await check(target)).report.results.flatMap(({ outcome, level, revision }) =>
        outcome === 'failed' && revision ? `${revision} ${level}` : [],
      );
    expect(await levels(await onHttp(httpHandler('method-internal')))).toEqual([`${MODERN} must`, `${LEGACY} should`]);
    expect(await levels(onStdio('method-internal'))).toEqual([`${MODERN} should`, `${LEGACY} should`]);
  });

  test('has a fault that fires it', () => {
    expect(new Set(FAULTS.map(([, rule]) => rule))).toEqual(new Set(PROBE_RULES.map(({ id }) => id)));
  });

  test('is judged by the revision in use', async () => {
    const handler = httpHandler(
      'origin-400',
      'no-prompt-list',
      'empty-contents',
      'refuses-revision',
      'any-version-header',
    );
    const { report, having } = await check(await onHttp(handler), { protocol: '2025-03-26' });
    expect(report.revisions).toEqual(['2025-03-26']);
    expect(having('failed', 'must')).toEqual([]);
    expect(having('failed')).toEqual(['resource-missing-wrong-error 2025-03-26']);
    expect(having('note')).toEqual(['declared-list-fails 2025-03-26', 'initialize-version-echoed 2025-03-26']);
  });
});

describe('an unclear outcome is not checked', () => {
  test.each([401, 403, 429, 500, 502, 504])('HTTP %i', async (status) => {
    const target = await intercepted(
      (_, response, body) => /no-such-method|"cursor":"wirelens/.test(body) && response.writeHead(status).end('No'),
    );
    const { having, report } = await check(target, { protocol: MODERN });
    expect(having('failed', 'must')).toEqual([]);
    expect(having('unchecked')).toEqual([`cursor-invalid-accepted ${MODERN}`, `unknown-method-wrong-error ${MODERN}`]);
    expect(report.results.find(({ outcome }) => outcome === 'unchecked').detail).toContain(`HTTP ${status}`);
  });

  test('a session that cannot be ended, a template for every URI, and a token that is not needed', async () => {
    const { having } = await check(await onHttp(httpHandler('no-delete', 'catch-all', 'empty-contents'), bearer), {
      protocol: LEGACY,
    });
    expect(having('failed')).toEqual([]);
    expect(having('unchecked')).toEqual(
      ['resource-missing-wrong-error', 'auth-bad-token-status', 'session-ended-status'].map(
        (rule) => `${rule} ${LEGACY}`,
      ),
    );
  });

  test('silence, unless the answer takes no work and the server answers other requests', async () => {
    const target = await intercepted((_, __, body) => body.includes('prompts/get'), httpHandler('ignores'));
    const { having } = await check(target, { protocol: LEGACY, timeoutMs: 700 });
    expect(having('failed')).toEqual([`unknown-method-wrong-error ${LEGACY}`]);
    expect(having('unchecked')).toEqual([`prompt-bad-request-wrong-error ${LEGACY}`]);
  });

  test('a server that falls silent for good', async () => {
    let silent = false;
    const target = await intercepted(
      (request, _, body) => request.method === 'POST' && (silent ||= body.includes('"cursor":"wirelens')),
    );
    const { having, report } = await check(target, { timeoutMs: 500 });
    expect(having('failed')).toEqual([]);
    expect(report.failure.message).toContain('stopped answering');
  });
});

describe('a check', () => {
  test('goes on after a probe has crashed a stdio server', async () => {
    const { report, having, server } = await check(onStdio('exits'), { protocol: LEGACY });
    expect(having('failed')).toEqual([`unknown-method-wrong-error ${LEGACY}`]);
    expect(report.results.find(({ outcome }) => outcome === 'failed').detail).toContain('exited');
    expect(having('passed')).toContain(`initialize-version-echoed ${LEGACY}`);
    expect(server.state().status.state).toBe('connected');
  });

  test('calls no listed tool, ends its own sessions and no other, and leaves the window as it was', async () => {
    const handler = httpHandler();
    const called = [];
    const target = await intercepted((_, __, body) => {
      if (body.includes('tools/call')) called.push(JSON.parse(body).params.name);
    }, handler);
    const { api, connect } = openEngine();
    const server = await connect(target, { protocol: LEGACY });
    const [sessions, state] = [[...handler.sessions], server.state()];
    await api.runCheck(server.id);
    expect(called).toEqual([expect.stringMatching(/^wirelens-check-/)]);
    expect([[...handler.sessions], server.state()]).toEqual([sessions, state]);

    const { code } = await wirelens(['check', target.url, '--header', `Mcp-Session-Id: ${sessions[0]}`]);
    expect([code, [...handler.sessions]]).toEqual([0, sessions]);
  });

  test('follows a redirect within the origin', async () => {
    const target = await intercepted(
      (request, response) => request.url === '/' && response.writeHead(307, { location: '/mcp' }).end(),
    );
    const { having } = await check(target);
    expect([...having('failed'), ...having('unchecked')]).toEqual([]);
  });

  test('can be cancelled while it waits', async () => {
    const handler = httpHandler();
    let waiting = false;
    const target = await intercepted((_, __, body) => body.includes('no-such-method') && (waiting = true), handler);
    const { api, connect } = openEngine();
    const { id } = await connect(target, { protocol: LEGACY });
    const running = api.runCheck(id);
    await until(() => waiting);
    expect(api.checkReport(id)).toMatchObject({ state: 'running', revisions: [LEGACY] });
    api.cancel(id);
    await running;
    const { state, results, failure } = api.checkReport(id);
    expect([state, failure, handler.sessions.size]).toEqual(['cancelled', undefined, 1]);
    expect(results.filter(({ outcome }) => outcome !== 'passed')).toEqual([]);
  });

  test('does not count a muted rule', async () => {
    const { having } = await check(await onHttp(httpHandler('pong')), { mutedRules: ['ping-not-answered'] });
    expect([having('failed'), having('note')]).toEqual([[], [`ping-not-answered ${LEGACY}`]]);
  });
});

describe('advice', () => {
  test('on Host and on deployment', async () => {
    const guarded = await check(await onHttp(httpHandler()));
    expect(guarded.advice('host')).toMatchObject([{ outcome: 'passed' }]);
    expect(guarded.advice('deployment').map(({ detail }) => /any instance|sticky/.exec(detail)[0])).toEqual([
      'any instance',
      'sticky',
    ]);
    const open = await check(await onHttp(httpHandler('any-host')));
    expect([open.advice('host')[0].outcome, open.having('failed')]).toEqual(['note', []]);
  });

  const CORS = {
    'access-control-allow-origin': PAGE,
    'access-control-allow-headers': 'Content-Type, MCP-Protocol-Version, Mcp-Session-Id',
    'access-control-expose-headers': 'Mcp-Session-Id',
  };

  test.each([
    [LEGACY, {}, 'would work'],
    [LEGACY, { 'access-control-allow-origin': 'https://other.example' }, 'Access-Control-Allow-Origin'],
    [LEGACY, { 'access-control-expose-headers': 'ETag' }, 'Add Mcp-Session-Id to Access-Control-Expose-Headers'],
    [MODERN, {}, 'Add mcp-method, mcp-name to'],
    [MODERN, { 'access-control-allow-headers': '*' }, 'would work'],
    [MODERN, { 'access-control-allow-headers': '*' }, 'Add authorization to', bearer],
  ])('on a browser client in %s with %o', async (protocol, changes, words, headers = []) => {
    const target = await intercepted((request, response) => {
      response.setHeaders(new Map(Object.entries({ ...CORS, ...changes })));
      return request.method === 'OPTIONS' && response.writeHead(204).end();
    });
    const { advice } = await check({ ...target, headers }, { protocol, origin: `${PAGE}/some/page` });
    expect(advice('browser')[0].detail).toContain(words);
  });
});

describe('real servers', () => {
  const demoOnHttp = async (stateful) => ({ kind: 'url', url: `${await listen(createDemoHttpServer(stateful))}/mcp` });
  const factory = () => {
    const server = new McpServer({ name: 'guarded', version: '1' });
    server.registerTool('noop', {}, () => ({ content: [] }));
    return server;
  };
  async function guarded(serve) {
    const guards = [localhostHostValidation(), localhostOriginValidation()];
    const server = createServer(
      (request, response) => guards.every((guard) => guard(request, response)) && serve(request, response),
    );
    return { kind: 'url', url: await listen(server) };
  }
  const guardedSdk = (options) => guarded(toNodeHandler(createMcpHandler(factory, options)));
  function guardedSse() {
    const streams = new Map();
    return guarded((request, response) => {
      const stream = streams.get(request.url.split('sessionId=')[1]);
      if (stream) return stream.handlePostMessage(request, response);
      if (request.method !== 'GET') return response.writeHead(405).end();
      const opened = new SSEServerTransport('/messages', response);
      streams.set(opened.sessionId, opened);
      return factory().connect(opened);
    });
  }

  test.each([
    ['the demo on stdio', () => node(CLI, 'demo'), [MODERN, LEGACY]],
    ['the demo on HTTP', () => demoOnHttp(false), [MODERN, LEGACY]],
    ['the stateful demo', () => demoOnHttp(true), [LEGACY]],
    ['a guarded SDK server', () => guardedSdk(), [MODERN, LEGACY]],
    ['an older SDK server on stdio', () => node(EVERYTHING, 'stdio'), [LEGACY]],
    ['a guarded SDK server on HTTP+SSE', guardedSse, [LEGACY]],
    ['a guarded SDK server of the newer era', () => guardedSdk({ legacy: 'reject' }), [MODERN]],
  ])('%s breaks no MUST', async (_, target, revisions) => {
    const { report, having, session } = await check(await target());
    expect([report.revisions, having('failed', 'must'), having('unchecked')]).toEqual([revisions, [], []]);
    expect(session.log.findings.groups().filter(({ level }) => level === 'must')).toEqual([]);
  });

  test.each([
    ['streamableHttp', ['http-origin-unchecked', 'session-ended-status'], 'sticky'],
    ['sse', ['http-origin-unchecked'], 'Migrate'],
  ])('server-everything on %s has its known faults', async (transport, rules, deployment) => {
    const server = await startEverything(transport);
    onTestFinished(() => server.stop());
    const { having, advice } = await check({ kind: 'url', url: server.url });
    expect(having('failed', 'must')).toEqual(rules.map((rule) => `${rule} ${LEGACY}`));
    expect(having('failed', 'should')).toContain(`unknown-tool-not-protocol-error ${LEGACY}`);
    expect(advice('deployment')[0].detail).toContain(deployment);
  });
});

describe('wirelens check', () => {
  test('finds no broken MUST in the demo in memory', async () => {
    const { code, stdout } = await wirelens(['check', 'demo']);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/No MUST broken.* in 2026-07-28 and 2025-11-25/)]);
    expect(stdout).toMatch(/^passed +A ping gets an empty result \(2025-11-25\)$/m);
    expect(PROBE_RULES.filter(({ id }) => new RegExp(`^passed.*${id}`, 'm').test(stdout))).toEqual([]);
  });

  test('exits 0 for a broken SHOULD, and says how to fix it', async () => {
    const { code, stdout } = await wirelens(['check', ...asArguments(onStdio('any-cursor'))]);
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /SHOULD +cursor-invalid-accepted \(2026-07-28\)\n +resources\/list with an invented cursor got a result.*\n +Fix: /,
    );
  });

  test('exits 1 for a broken MUST, with JSON and JUnit that lead to the recording and hold no secret', async () => {
    const [junit, record] = [join(scratch(), 'report.xml'), join(scratch(), 'check.wirelens')];
    const { url } = await intercepted((request, response, body) => {
      if (!body.includes('no-such-method')) return false;
      const error = { code: -32000, message: `Not for ${request.headers.authorization}` };
      return response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(body).id, error }));
    });
    const options = ['--json', '--junit', junit, '--record', record, '--protocol', MODERN];
    const { code, stdout } = await wirelens(['check', url, '--header', `Authorization: Bearer ${TOKEN}`, ...options]);
    const failed = JSON.parse(stdout).results.filter(({ outcome }) => outcome === 'failed');
    expect([code, failed]).toMatchObject([1, [{ rule: 'unknown-method-wrong-error', level: 'must' }]]);
    expect((await logOf(record))[failed[0].row - 1].method).toBe('wirelens/no-such-method');
    expect(readFileSync(junit, 'utf8')).toMatch(
      /failures="1".*name="An unknown method gets error -32601 \(2026-07-28\)"[^>]*>\s*<failure/s,
    );
    expect(stdout + readFileSync(junit, 'utf8') + readFileSync(record, 'utf8')).not.toContain(TOKEN);
  });

  test('includes what the traffic itself shows', async () => {
    const { code, stdout } = await wirelens(['check', ...asArguments(onStdio('banner'))]);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/MUST +stdout-not-protocol\n.*Server started/)]);
  });

  test('checks a 2026 server that cannot be discovered', async () => {
    const { code, stdout } = await wirelens(['check', ...asArguments(onStdio('modern-only', 'no-discover'))]);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/MUST +discover-missing/)]);
  });

  test('exits 2 for no answer and for bad usage', async () => {
    const url = await serveHttp(() => {});
    const junit = join(scratch(), 'report.xml');
    expect((await wirelens(['check', url, '--timeout', '0.2', '--junit', junit])).code).toBe(2);
    expect(readFileSync(junit, 'utf8')).toContain('errors="1"');
    expect(await wirelens(['check', 'demo', '--origin', 'app.example'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('origin'),
    });
  });
});

test('tools that are served but not declared break a MUST', async () => {
  const server = scripted('2025-11-25', {
    initialize: ['{"protocolVersion":"2025-11-25","capabilities":{}}'],
    'tools/list': ['{"tools":[{"name":"t","inputSchema":{"type":"object"}}]}'],
  });
  expect((await wirelens(['check', ...asArguments(server)])).stdout).toContain('server-capability-undeclared');
});
