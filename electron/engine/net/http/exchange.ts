import type { ClientRequest, IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { errorMessage } from '#shared/format';
import { limits } from '#shared/limits';
import type { Header } from '#shared/wire/http-head';
import type { Recorder } from '../../recording/recorder';
import {
  bytesPayload,
  contentOf,
  textPayload,
  type Content,
  type Payload,
  type SocketTiming,
  type TrafficData,
} from '../../recording/records';
import { failed, FailureError } from '../../system/failure';
import { tooLarge } from '../pending';
import { BodyReader, type BodyHandlers } from './body-reader';
import type { SocketOpener } from './dial';
import { decodingFailure } from './failures';
import { headersOf, writtenHead } from './heads';
import { isHangUp, networkFailure } from './network-failures';

export interface HttpRequest {
  url: URL;
  method: string;
  /** Every header, in order. */
  headers: Header[];
  body?: string;
  purpose?: 'auth';
  /** Throws a `PrivateAddressError` rather than go to a private or loopback address. */
  publicOnly?: boolean;
  signal?: AbortSignal;
  onRow?: (row: number) => void;
  onHead?: (response: HttpResponse) => void;
  onEvent?: (event: TrafficData, response: HttpResponse) => void;
}

export interface HttpResponse {
  url: URL;
  /** The headers of the request. */
  sent: Header[];
  status: number;
  headers: Header[];
  /** Absent for an event stream or an empty body. */
  body?: Content;
  /** The IP address that answered, unless that was a proxy. */
  address?: string;
  /** What a proxy opened for CONNECT. */
  tunnel?: Socket;
}

const HEAD_END = /\r?\n\r?\n/g;

/** The heads at the start of `bytes`: any interim ones, and the final one. */
function headsIn(bytes: Buffer): Buffer {
  const text = bytes.toString('latin1');
  let start = 0;
  for (const match of text.matchAll(HEAD_END)) {
    const interim = /^HTTP\/\S+ 1\d\d/.test(text.slice(start, start + 16));
    start = match.index + match[0].length;
    if (!interim) break;
  }
  return bytes.subarray(0, start);
}

/** Records a body whole, or event by event. What had arrived when a stream broke is recorded too. */
async function readBody(
  incoming: IncomingMessage,
  headers: Header[],
  signal: AbortSignal | undefined,
  onPayload: BodyHandlers['onPayload'],
): Promise<void> {
  const onLoss: BodyHandlers['onLoss'] = (cause, isEventStream) => {
    const what = isEventStream ? 'An event' : 'The response';
    throw new FailureError(cause === 'too-large' ? tooLarge(what) : decodingFailure(cause));
  };
  const reader = new BodyReader(headers, { onPayload, onLoss, signal });
  try {
    for await (const chunk of incoming as AsyncIterable<Buffer>) await reader.push(chunk);
    await reader.end();
  } finally {
    reader.flush();
  }
}

/** How a request gets to its server. */
interface Route {
  open: SocketOpener;
  /** The proxy at the other end of the socket, with what the request line names for it. */
  proxy?: URL;
  target?: string;
}

function startRequest({ url, method, headers, signal }: HttpRequest, { open, target }: Route): ClientRequest {
  try {
    // As an array the headers keep their order, case and repeats, and Node adds no Host of its own.
    const head = { method, path: target ?? url.pathname + url.search, headers: headers.flat() };
    // Loaded here, so that a command on stdio does not wait for it.
    return process
      .getBuiltinModule('node:http')
      .request({ ...head, createConnection: open, maxHeaderSize: limits.headerBytes, signal });
  } catch (error) {
    throw failed(`The request cannot be sent: ${errorMessage(error)}`, 'Look for a line break in a header.');
  }
}

function timeSocket(socket: Socket, timing: SocketTiming): void {
  const start = performance.now();
  const elapsed = () => Math.round((performance.now() - start) * 1000) / 1000;
  socket.once('connect', () => (timing.connectMs = elapsed()));
  socket.once('secureConnect', () => (timing.tlsMs = Number((elapsed() - (timing.connectMs ?? 0)).toFixed(3))));
}

/**
 * One request on a socket of its own, recorded as it crosses that socket. Resolves when the response has ended, and
 * rejects with a `FailureError`.
 */
export async function exchange(recorder: Recorder, request: HttpRequest, route: Route): Promise<HttpResponse> {
  const { url, purpose, signal } = request;
  const outgoing = startRequest(request, route);
  const timing: SocketTiming = {};
  let tunnel: Socket | undefined;
  const number = recorder.nextExchange();
  const record = (
    type: TrafficData['type'],
    direction: 'in' | 'out',
    payload: Payload,
    extra?: Pick<TrafficData, 'url' | 'timing'>,
  ) => {
    const traffic: TrafficData = { type, direction, exchange: number, purpose, ...extra, ...payload };
    return { traffic, row: recorder.record(traffic) };
  };
  const body = request.body === undefined ? undefined : Buffer.from(request.body);
  const received: Buffer[] = [];
  let headBytes = 0;
  const keep = (chunk: Buffer) => {
    // Node bounds each head, but not how many interim ones come first.
    if (headBytes > limits.headerBytes)
      outgoing.destroy(Object.assign(new Error('Header overflow'), { code: 'HPE_HEADER_OVERFLOW' }));
    headBytes += chunk.length;
    received.push(chunk);
  };
  outgoing.once('socket', (socket) => timeSocket(socket.prependListener('data', keep), timing));
  const answered = new Promise<IncomingMessage>((resolve, reject) =>
    outgoing
      .once('response', resolve)
      .once('connect', resolve)
      .on('error', reject)
      // Node would drop the socket and tell nobody.
      .once('upgrade', () =>
        reject(failed('The server switched to another protocol (HTTP 101), which MCP does not use.')),
      ),
  );
  outgoing.end(body);
  const head = Buffer.from(writtenHead(outgoing), 'latin1');
  const { row } = record('head', 'out', bytesPayload(head), { url: url.origin + url.pathname + url.search });
  request.onRow?.(row);
  if (request.body) record('body', 'out', textPayload(request.body));

  try {
    const incoming = await answered;
    incoming.socket.off('data', keep);
    record('head', 'in', bytesPayload(headsIn(Buffer.concat(received.splice(0)))), { timing });
    const headers = headersOf(incoming);
    const response: HttpResponse = { url, sent: request.headers, status: incoming.statusCode ?? 0, headers };
    response.address = route.proxy ? undefined : incoming.socket.remoteAddress;
    if (request.method === 'CONNECT') {
      if (response.status === 200) response.tunnel = tunnel = incoming.socket;
    } else {
      request.onHead?.(response);
      await readBody(incoming, headers, signal, (type, payload) => {
        const { traffic } = record(type, 'in', payload);
        if (type === 'sse') request.onEvent?.(traffic, response);
        else response.body = contentOf(traffic);
      });
    }
    recorder.record({ type: 'end', exchange: number });
    return response;
  } catch (error) {
    if (received.length > 0) record('head', 'in', bytesPayload(Buffer.concat(received)));
    const failure =
      error instanceof FailureError ? error.failure : networkFailure(error, url, route.proxy, route.open.tls);
    recorder.record({
      type: 'end',
      exchange: number,
      closedBy: signal?.aborted ? 'client' : isHangUp(error) ? 'server' : undefined,
      message: signal?.aborted ? 'Wirelens closed the connection.' : failure.message,
    });
    throw error instanceof FailureError ? error : new NetworkError(failure);
  } finally {
    if (!tunnel) outgoing.socket?.destroy();
  }
}

/** The socket failed, so trying again might help. */
export class NetworkError extends FailureError {}
