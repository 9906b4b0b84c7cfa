// A 2026 server on loopback that issues a fresh token at each login, and then wants it back.
import { decodeHeaderValue } from '#shared/wire/mcp-headers';
import { openEngine, serveHttp, until } from './engine';
import { MODERN } from './protocol';

const said = (text, more) => ({ content: [{ type: 'text', text }], ...more });

/** The results of `login`, by its argument `place`. None has a name or shape that would give the token away. */
export const PLACES = {
  whole: (token) => said(token, { structuredContent: { ticket: token } }),
  prose: (token) => said(`It's "$(ready)".\nYour ticket is ${token}. Keep it.`),
  // As PHP writes it.
  json: (token) => said(JSON.stringify({ user: 'ada', ticket: token }).replaceAll('/', '\\/')),
  url: (token) => said(`Open https://app.example/?ticket=${encodeURIComponent(token)}&lang=en`),
  meta: (token) => said('Done.', { _meta: { 'example/ticket': token } }),
  key: (token) => said('Done.', { structuredContent: { [token]: 'ada', count: 1 } }),
};

const TOOLS = [
  { name: 'login', inputSchema: { type: 'object' } },
  { name: 'ask', inputSchema: { type: 'object' } },
  {
    name: 'use',
    inputSchema: { type: 'object', properties: { password: { type: 'string', 'x-mcp-header': 'Ticket' } } },
  },
];

export async function serveIssuer({
  mint = () => `t${crypto.randomUUID().replaceAll('-', '')}/+=`,
  login = (token, place) => PLACES[place](token),
  greet = (token) => `Hello, holder of ${token}!`,
} = {}) {
  const [issued, used] = [[], []];
  function issue() {
    const token = mint();
    issued.push(token);
    return token;
  }
  const check = (...given) => {
    used.push(given[0]);
    return given.every((token) => token === issued.at(-1)) ? said(greet(given[0])) : said('Denied.', { isError: true });
  };
  function call({ name, arguments: args, inputResponses }, header = '') {
    if (name === 'login') return login(issue(), args.place);
    if (name === 'use') return check(args.password, decodeHeaderValue(header) ?? header);
    if (inputResponses) return check(inputResponses.code.content.password);
    const requestedSchema = { type: 'object', properties: { password: { type: 'string' } } };
    const params = { mode: 'form', message: `Type ${issue()} to go on.`, requestedSchema };
    return { resultType: 'input_required', inputRequests: { code: { method: 'elicitation/create', params } } };
  }
  const url = await serveHttp((request, response, body) => {
    const { id, method, params } = JSON.parse(body);
    const own =
      method === 'tools/call'
        ? call(params, request.headers['mcp-param-ticket'])
        : { supportedVersions: [MODERN], capabilities: { tools: {} }, tools: TOOLS, ttlMs: 0, cacheScope: 'private' };
    const result = { resultType: 'complete', ...own };
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  return { url, issued, used };
}

/** Logs in and uses the token, once for each of `places`. At the place `question`, the server asks for it back. */
export async function recordIssuer(places, options) {
  const issuer = await serveIssuer(options);
  const engine = openEngine();
  const server = await engine.connect({ kind: 'url', url: issuer.url });
  for (const place of places) {
    if (place === 'question') {
      const asking = server.call('ask');
      const { id } = await until(() => engine.session.state().questions[0]);
      engine.api.answer(id, {
        result: JSON.stringify({ action: 'accept', content: { password: issuer.issued.at(-1) } }),
      });
      await asking;
    } else await server.call('login', JSON.stringify({ place }));
    await server.call('use', JSON.stringify({ password: issuer.issued.at(-1) }));
  }
  return { ...engine, ...issuer, server };
}
