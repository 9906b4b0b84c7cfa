import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { foreignReason, listenOnLoopback } from '../../system/loopback';
import { errorBody, type Mock } from './mock';

const PATH = '/mcp';
const EVENT_STREAM = 'text/event-stream';
const JSON_TYPE = 'application/json';
const REFUSED = -32000;

async function bodyOf(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((bytes += chunk.length) > limits.messageBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

async function serve(mock: Mock, request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const refuse = (status: number, text: string) =>
    response
      .writeHead(status, { 'content-type': JSON_TYPE, allow: 'POST', connection: 'close' })
      .end(errorBody('null', REFUSED, text));
  const reason = foreignReason(request, 'any-local-page');
  if (reason) return refuse(403, reason);
  if (request.url?.split('?')[0] !== PATH) return refuse(404, `The MCP endpoint is ${PATH}.`);
  if (request.method !== 'POST') return refuse(405, 'The mock takes POST only.');
  const text = Number(request.headers['content-length']) > limits.messageBytes ? undefined : await bodyOf(request);
  if (text === undefined) return refuse(413, `A message may be at most ${formatBytes(limits.messageBytes)}.`);

  const closed = new AbortController();
  response.once('close', () => closed.abort());
  const send = (message: string) => {
    if (!response.headersSent) response.writeHead(200, { 'content-type': EVENT_STREAM, 'cache-control': 'no-cache' });
    response.write(`event: message\ndata: ${message}\n\n`);
  };
  const reply = await mock.receive(text, { send, signal: closed.signal });
  // A stream with no response is a subscription, and stays open.
  if (!reply) return response.headersSent || response.writeHead(202).end();
  const { body, page, status = 200, contentType = 'text/plain' } = reply;
  if (response.headersSent || (status < 400 && contentType.startsWith(EVENT_STREAM))) {
    send(body);
    return response.end();
  }
  // A recorded page is never to run in a browser.
  const headers = {
    'content-type': page === undefined ? JSON_TYPE : contentType,
    'content-security-policy': 'sandbox',
  };
  return response.writeHead(status < 400 ? 200 : status, headers).end(page ?? body);
}

export async function serveOverHttp(mock: Mock, port: number): Promise<{ url: string; server: Server }> {
  const server = createServer(
    (request, response) => void serve(mock, request, response).catch(() => response.destroy()),
  );
  return { url: (await listenOnLoopback(server, port)) + PATH, server };
}
