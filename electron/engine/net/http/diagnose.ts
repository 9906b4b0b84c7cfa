// After a failure to connect, looks on the same server for the address that the person meant.
import type { Failure } from '#shared/api/servers';
import { mediaTypeOf } from '#shared/wire/http-head';
import { accepts } from './address';
import type { HttpClient, HttpResponse } from './client';
import { MESSAGE_HEADERS } from './heads';

const PROBE_MS = 2000;
const PING = '{"jsonrpc":"2.0","id":"path-check","method":"ping"}';
const OTHER_LOOPBACKS: Partial<Record<string, string[]>> = {
  '127.0.0.1': ['[::1]'],
  '[::1]': ['127.0.0.1'],
  localhost: ['127.0.0.1', '[::1]'],
};

async function speaksMcp(client: HttpClient, url: URL, method: 'POST' | 'GET'): Promise<boolean> {
  const enough = new AbortController();
  let head: HttpResponse | undefined;
  const response = await client
    .request({
      url,
      method,
      ...(method === 'POST'
        ? { headers: MESSAGE_HEADERS, body: PING }
        : { headers: [['Accept', 'text/event-stream']] }),
      signal: AbortSignal.any([enough.signal, AbortSignal.timeout(PROBE_MS)]),
      onHead: (received) => (head = received),
      onEvent: () => enough.abort(),
    })
    .catch(() => head);
  if (!response || response.status === 404) return false;
  return (
    response.status === 401 ||
    mediaTypeOf(response.headers) === 'text/event-stream' ||
    !!response.body?.text.includes('"jsonrpc"')
  );
}

const suggest = (failure: Failure, url: URL, why: string): Failure => {
  const suggestedUrl = url.origin + url.pathname;
  return {
    ...failure,
    hint: `${why} Connect to ${suggestedUrl}${url.search} instead.`,
    output: undefined,
    suggestedUrl,
  };
};

/** `response` is what the server answered, if it did. */
export async function withSuggestion(
  failure: Failure,
  client: HttpClient,
  response: HttpResponse | undefined,
): Promise<Failure> {
  const elsewhere = (change: Partial<URL>) => Object.assign(new URL(client.url), change);
  for (const hostname of (failure.cause === 'gone' && OTHER_LOOPBACKS[client.url.hostname]) || []) {
    const url = elsewhere({ hostname });
    if (await accepts(url))
      return suggest(failure, url, `The server listens on ${hostname.startsWith('[') ? 'IPv6' : 'IPv4'} only.`);
  }
  const isPage = response?.status === 200 && mediaTypeOf(response.headers) === 'text/html';
  if (!isPage && response?.status !== 404 && response?.status !== 405) return failure;
  for (const [pathname, method] of [
    ['/mcp', 'POST'],
    ['/sse', 'GET'],
  ] as const) {
    const url = elsewhere({ pathname });
    if (pathname === client.url.pathname) continue;
    client.recorder.note(`Looking for the MCP endpoint at ${pathname}.`);
    if (await speaksMcp(client, url, method)) return suggest(failure, url, 'An MCP server answers on another path.');
  }
  return failure;
}
