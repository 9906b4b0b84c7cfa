// A server of both eras that passes every probe, except for the faults that it is given.
// As a program it serves stdio, with its faults as arguments. `httpHandler` serves Streamable HTTP.
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const MODERN = '2026-07-28';
const LEGACY = ['2025-11-25', '2025-06-18', '2025-03-26'];
const VERSION = 'io.modelcontextprotocol/protocolVersion';
const serverInfo = { name: 'probed', version: '1' };
const capabilities = { tools: {}, prompts: {}, resources: {} };
const TOOLS = ['first', 'second'].map((name) => ({ name, inputSchema: { type: 'object' } }));

const refusal = (code, status = 200, data) => ({ status, error: { code, message: 'Refused', data } });
const isModern = ({ params }) => params?._meta?.[VERSION] !== undefined;

function answerer(has) {
  let listings = 0;
  function serve(method, params, modern) {
    if (method.endsWith('/list') && params.cursor && params.cursor !== 'page-2' && !has('any-cursor'))
      return refusal(-32602);
    switch (method) {
      case 'tools/list':
        return { result: { tools: has('shuffles') && listings++ % 2 ? TOOLS.toReversed() : TOOLS } };
      case 'prompts/list':
        return has('no-prompt-list') ? refusal(-32601) : { result: { prompts: [] } };
      case 'resources/list':
        return { result: { resources: [], nextCursor: params.cursor || has('one-page') ? undefined : 'page-2' } };
      case 'resources/templates/list':
        return { result: { resourceTemplates: has('catch-all') ? [{ name: 'any', uriTemplate: '{+uri}' }] : [] } };
      case 'resources/read':
        return has('empty-contents')
          ? { result: { contents: [] } }
          : refusal(modern || has('newer-code') ? -32602 : -32002);
      case 'prompts/get':
        return refusal(has('prompt-internal') ? -32603 : -32602);
      case 'tools/call':
        return has('tool-is-error') ? { result: { content: [], isError: true } } : refusal(-32602);
      default:
        if (has('exits')) process.exit(3);
        if (has('ignores')) return undefined;
        return refusal(has('method-internal') ? -32603 : -32601, modern && !has('method-200') ? 404 : 200);
    }
  }
  function legacy({ method, params = {} }) {
    if (method === 'ping') return { result: has('pong') ? { pong: true } : {} };
    if (method !== 'initialize') return serve(method, params, false);
    const known = LEGACY.includes(params.protocolVersion);
    if (has('modern-only')) return refusal(-32022, 400, { supported: [MODERN] });
    if (!known && has('refuses-revision')) return refusal(-32602);
    const protocolVersion = known || has('echoes') ? params.protocolVersion : LEGACY[0];
    return { result: { protocolVersion, capabilities, serverInfo } };
  }
  function modern({ method, params }) {
    if (params._meta[VERSION] !== MODERN && !has('any-revision'))
      return refusal(-32022, 400, has('no-supported') ? {} : { supported: [MODERN], requested: params._meta[VERSION] });
    if (!params._meta['io.modelcontextprotocol/clientCapabilities'] && !has('any-meta')) return refusal(-32602, 400);
    const discovers = method === 'server/discover' && !has('no-discover');
    const answer = discovers ? { result: { supportedVersions: [MODERN], capabilities } } : serve(method, params, true);
    const _meta = { 'io.modelcontextprotocol/serverInfo': serverInfo };
    if (answer?.result) Object.assign(answer.result, { resultType: 'complete', ttlMs: 0, cacheScope: 'public', _meta });
    return answer;
  }
  return (message) => (isModern(message) ? modern(message) : legacy(message));
}

function headerFault({ method, params }, headers, has) {
  const due = {
    'mcp-protocol-version': params._meta[VERSION],
    'mcp-method': method,
    'mcp-name': params.uri ?? params.name,
  };
  return Object.entries(due).some(
    ([name, value]) => headers[name] !== value && !has(`${headers[name] === undefined ? 'optional' : 'any'}-${name}`),
  );
}

export function httpHandler(...faults) {
  const has = (fault) => faults.includes(fault);
  const answer = answerer(has);
  const sessions = new Set();
  const handler = ({ method, headers }, response, body) => {
    const end = (status) => response.writeHead(status).end();
    if (headers.host?.endsWith('.invalid') && !has('any-host')) return end(421);
    if (headers.origin?.endsWith('.invalid') && !has('any-origin')) return end(has('origin-400') ? 400 : 403);
    if (has('protected') && headers.authorization !== 'Bearer right-token-0123456789') {
      if (!headers.authorization || !has('any-token')) return end(401);
    }
    const session = headers['mcp-session-id'];
    if (method === 'DELETE') return end(has('no-delete') ? 405 : sessions.delete(session) ? 200 : 404);
    if (method !== 'POST') return end(has('get-404') ? 404 : 405);
    const message = JSON.parse(body);
    const send = (reply) => {
      if (!reply) return;
      const { status = 200, ...rest } = reply;
      response.writeHead(status, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...rest }));
    };
    if (isModern(message)) {
      if (session && has('echoes-session')) response.setHeader('mcp-session-id', session);
      return send(headerFault(message, headers, has) ? refusal(-32020, 400) : answer(message));
    }
    if (message.method === 'initialize') {
      const reply = answer(message);
      if (reply.result) {
        const id = randomUUID();
        sessions.add(id);
        response.setHeader('mcp-session-id', id);
      }
      return send(reply);
    }
    if (!session) return end(has('no-session-404') ? 404 : 400);
    if (!sessions.has(session)) return end(has('ended-400') ? 400 : 404);
    if (!LEGACY.includes(headers['mcp-protocol-version'] ?? LEGACY[2]) && !has('any-version-header')) return end(400);
    return message.id === undefined ? end(202) : send(answer(message));
  };
  return Object.assign(handler, { sessions });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const has = (fault) => process.argv.includes(fault);
  const answer = answerer(has);
  if (has('banner')) console.log('Server started');
  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    const { result, error } = (message.id !== undefined && answer(message)) || {};
    if (result || error) console.log(JSON.stringify({ jsonrpc: '2.0', id: message.id, result, error }));
  }
}
