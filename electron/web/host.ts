// The browser host: the page, and a WebSocket to the engine, for whoever holds this launch's token.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { createServer, STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import type { WebSocket, WebSocketServer } from 'ws';
import { limits } from '#shared/limits';
import { foreignReason, listenOnLoopback } from '../engine/system/loopback';
import type { EngineThread } from '../launch/engine-thread';
import { readPageFile, SECURITY_HEADERS } from '../launch/page-files';
import { Transfers } from './transfers';

type Reply = [status: number, text: string];

const NOT_FOUND: Reply = [404, 'There is nothing at this address.'];
const ENGINE_LOST = 1011;

function addressOf({ url = '' }: IncomingMessage) {
  const [path = ''] = url.split('?', 1);
  return { path, query: new URLSearchParams(url.slice(path.length)) };
}

function refusalOf(request: IncomingMessage, token: string): Reply | undefined {
  const reason = foreignReason(request, 'own-page');
  if (reason) return [403, reason];
  const { path, query } = addressOf(request);
  // Scripts, styles and fonts are the same for everyone, and the page cannot add a token to their addresses.
  if (path !== '/' && path !== '/index.html' && !path.startsWith('/host/')) return undefined;
  const given = Buffer.from(query.get('token') ?? '');
  if (given.length === token.length && timingSafeEqual(given, Buffer.from(token))) return undefined;
  return [401, 'The token is missing or out of date. Open the whole URL that Wirelens printed when it started.'];
}

/** Resolves to nothing when it has answered by itself. */
async function route(
  request: IncomingMessage,
  response: ServerResponse,
  transfers: Transfers,
): Promise<Reply | undefined> {
  const { path, query } = addressOf(request);
  switch (`${request.method} ${path}`) {
    case 'POST /host/upload':
      return [200, await transfers.upload(query.get('name') ?? '', request)];
    case 'POST /host/download':
      return [200, await transfers.reserve(query.get('name') ?? '')];
    case 'GET /host/download':
      return (await transfers.download(query.get('path') ?? '', response)) ? undefined : NOT_FOUND;
    case `GET ${path}`:
    case `HEAD ${path}`: {
      const file = await readPageFile(path);
      if (!file) return NOT_FOUND;
      response.writeHead(200, file.headers).end(file.body);
      return undefined;
    }
    default:
      return NOT_FOUND;
  }
}

function relay(socket: WebSocket, engine: EngineThread) {
  const link = engine.attach({ onMessage: (text) => socket.send(text), onLost: () => socket.close(ENGINE_LOST) });
  socket.on('message', (data: Buffer) => link.send(data.toString()));
  socket.on('close', () => link.detach());
  socket.on('error', (error) => console.error(`wirelens: a page was disconnected: ${error.message}`));
}

async function socketServer(): Promise<WebSocketServer> {
  const { WebSocketServer } = await import('ws');
  // A message grows when it is quoted inside a call to the engine.
  return new WebSocketServer({ noServer: true, maxPayload: 2 * limits.messageBytes - 1024 });
}

/** Resolves to the URL that opens the app. */
export async function startWebHost(engine: EngineThread, port: number): Promise<string> {
  const token = randomBytes(24).toString('hex');
  const transfers = new Transfers();
  let sockets: Promise<WebSocketServer> | undefined;

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const reply =
      refusalOf(request, token) ??
      (await route(request, response, transfers).catch((error: Error): Reply => [500, error.message]));
    if (!reply || response.headersSent) return;
    const [status, text] = reply;
    response.writeHead(status, { ...SECURITY_HEADERS, 'content-type': 'text/plain; charset=utf-8' }).end(text);
  }

  // An upload over a slow tunnel may take any time.
  const server = createServer({ requestTimeout: 0 }, (request, response) => void answer(request, response));
  server.on('upgrade', (request, socket, head) => {
    const [status] = refusalOf(request, token) ?? (addressOf(request).path === '/host/socket' ? [] : NOT_FOUND);
    if (status)
      socket.on('error', () => {}).end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\n\r\n`);
    else
      void (sockets ??= socketServer()).then((ws) =>
        ws.handleUpgrade(request, socket, head, (opened) => relay(opened, engine)),
      );
  });
  const origin = await listenOnLoopback(server, port);
  // It loads while the browser is on its way.
  setImmediate(() => void (sockets ??= socketServer()));
  return `${origin}/?token=${token}`;
}
