import http, { type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { limits } from '#shared/limits';
import { headerValue, mediaTypeOf, type Header } from '#shared/wire/http-head';
import { headersOf, writtenHead } from '../../net/http/heads';
import { foreignReason } from '../../system/loopback';
import type { Feed } from './feed';
import { redirectEndpoint, redirecting } from './own-urls';
import type { Upstream } from './upstream';

/** RFC 9110, section 7.6.1, and what Node's server has already acted on. */
const HOP_BY_HOP = ['connection', 'keep-alive', 'proxy-connection', 'te', 'trailer', 'upgrade', 'expect'];
const FRAMING = ['content-length', 'transfer-encoding'];

function endToEnd(message: IncomingMessage, ...also: string[]): Header[] {
  const named = (message.headers.connection?.toLowerCase().split(/\s*,\s*/) ?? []).filter(
    (name) => !FRAMING.includes(name),
  );
  const dropped = new Set([...HOP_BY_HOP, ...named, ...also]);
  return headersOf(message).filter(([name]) => !dropped.has(name.toLowerCase()));
}

const headOf = (response: IncomingMessage): string =>
  [
    `HTTP/${response.httpVersion} ${response.statusCode} ${response.statusMessage}`,
    ...headersOf(response).map((header) => header.join(': ')),
    '\r\n',
  ].join('\r\n');

function refuse(response: ServerResponse, status: number, reason: string): void {
  const body = { jsonrpc: '2.0', id: null, error: { code: -32000, message: `Wirelens tap: ${reason}` } };
  response
    .writeHead(status, http.STATUS_CODES[status], { 'Content-Type': 'application/json' })
    .end(JSON.stringify(body));
}

function refusalOf(request: IncomingMessage): string | undefined {
  const { origin, 'sec-fetch-site': site } = request.headers;
  // Another site's link or image carries no Origin.
  if (origin === undefined && site === 'cross-site') return 'Requests from other sites are not allowed.';
  return foreignReason(request, 'any-local-page');
}

/** A reverse proxy for the origin of the server. */
export function createHttpTap(behind: Upstream, feed: Feed): Server {
  const target = behind.url;
  let exchanges = 0;

  function forward(request: IncomingMessage, response: ServerResponse, path: string): void {
    const exchange = ++exchanges;
    const { socket } = request;
    const own = endToEnd(request).map(([name, value]): Header => [
      name,
      name.toLowerCase() === 'host' ? target.host : value,
    ]);
    const upstream = behind.send(request.method, path, own);
    upstream.maxHeadersCount = 0;
    feed.add({ type: 'request', exchange, url: target.origin + path, head: writtenHead(upstream) });
    let ended = false;
    let halfClosed = false;
    const end = (broken?: string, byHost?: boolean) => {
      if (!ended) feed.add({ type: 'end', exchange, broken, byHost });
      ended = true;
    };
    const fail = (error: unknown) => {
      if (ended) return;
      // The server has taken the host's half-close for its leaving.
      if (halfClosed) return void response.destroy();
      const reason = behind.explain(error);
      end(reason);
      upstream.destroy();
      // What has been written still arrives, and the missing end of the body tells the client that it broke.
      if (response.headersSent) response.socket?.destroySoon();
      else refuse(response, 502, reason);
    };

    function pass(answer: IncomingMessage): void {
      feed.add({ type: 'response', exchange, head: headOf(answer) });
      const redirect = redirecting(target, `http://${request.headers.host}`);
      const headers = endToEnd(answer, 'transfer-encoding').map(([name, value]): Header => [
        name,
        name.toLowerCase() === 'location' ? redirect(value) : value,
      ]);
      response.sendDate = false;
      response.writeHead(answer.statusCode ?? 502, answer.statusMessage, headers.flat());
      const ofOpenLength = headerValue(headers, 'content-length') === undefined;
      // The head goes out with the body's first bytes if they are here, and otherwise at once.
      setImmediate(() => answer.readableDidRead || ended || response.write(Buffer.alloc(0)));
      const mayNameEndpoint = request.method === 'GET' && ofOpenLength && mediaTypeOf(headers) === 'text/event-stream';
      const sink = mayNameEndpoint ? redirectEndpoint(response, redirect) : response;
      feed.relay(answer, sink, 'in', exchange);
      answer.on('error', fail).on('end', () => {
        sink.end();
        end();
      });
    }

    upstream.on('error', fail).on('response', (answer) => {
      try {
        pass(answer);
      } catch (error) {
        fail(error);
      }
    });
    feed.relay(request, upstream, 'out', exchange);
    request.on('end', () => {
      upstream.end();
      feed.add({ type: 'request-end', exchange });
    });
    // A host that has left and one that has only finished sending look alike, so the server is left to judge.
    const sent = new Promise((done) => upstream.once('finish', done));
    const halfClose = () =>
      void sent.then(() => {
        halfClosed = true;
        if (!ended) upstream.socket?.end();
      });
    socket.once('end', halfClose);
    response.on('close', () => {
      socket.off('end', halfClose);
      if (!ended || !request.complete) upstream.destroy();
      end('The host closed the connection.', true);
    });
  }

  const server = http.createServer({ maxHeaderSize: limits.headerBytes, requestTimeout: 0 }, (request, response) => {
    const refusal = refusalOf(request);
    if (refusal) return refuse(response, 403, refusal);
    if (!request.url?.startsWith('/')) return refuse(response, 400, 'Ask for a path, not for a whole URL.');
    try {
      forward(request, response, request.url);
    } catch (error) {
      refuse(response, 502, behind.explain(error));
    }
  });
  server.maxHeadersCount = 0;
  return Object.assign(server, { httpAllowHalfOpen: true });
}
