import type { JsonObject } from '#shared/json/value';
import { headerValue, parseHead, statusOf, type Header } from '#shared/wire/http-head';
import { idKey, messagesIn } from '#shared/wire/message';
import { BodyReader } from '../../net/http/body-reader';
import { bytesPayload, sseFieldsOf, type Payload, type TrafficData } from '../../recording/records';
import type { Capture, TapEvent } from './messages';
import type { TapRecording } from './tap-recording';
import { revisionNamedBy, TappedConnection } from './tapped-connection';

interface Exchange {
  number: number;
  url: string;
  method: string;
  headers: Header[];
  time: number;
  /** The request's records, until its body has shown which client it comes from. */
  held: TrafficData[];
  losses: string[];
  readers: { out?: BodyReader; in?: BodyReader };
  connection?: TappedConnection;
  purpose?: 'auth';
  /** As JSON text. */
  requestId?: string;
  /** The URL that its stream has named to post to. */
  endpoint?: string;
}

const headPayload = (head: string): Payload => bytesPayload(Buffer.from(head, 'latin1'));

/** OAuth's endpoints, where they share the server's origin. Their answers hold secrets too. */
const isAuth = (url: string, headers: Header[]): boolean =>
  /^[^?]*\/(?:\.well-known\/[^?]*|token|register|authorize|revoke)\/?(?:\?|$)/.test(url) ||
  /x-www-form-urlencoded/i.test(headerValue(headers, 'content-type') ?? '');

/** Records exchanges, each client's as a connection of its own, since their request ids overlap. */
export class HttpCapture implements Capture {
  readonly #exchanges = new Map<number, Exchange>();
  /** By session id, or by the URL to which a legacy client posts. */
  readonly #sessions = new Map<string, TappedConnection>();
  readonly #open = new Set<TappedConnection>();
  #sessionless: TappedConnection | undefined;

  constructor(private readonly recording: TapRecording) {}

  take(event: TapEvent, bytes: Buffer): Promise<void> | void {
    if (event.type === 'event') return;
    if (event.type === 'request') return this.#begin(event.exchange, event.head, event.url);
    const exchange = this.#exchanges.get(event.exchange);
    if (!exchange) return;
    switch (event.type) {
      case 'bytes':
        return exchange.readers[event.lane === 'out' ? 'out' : 'in']?.push(bytes);
      case 'request-end':
        return this.#endRequest(exchange);
      case 'response':
        return this.#respond(exchange, event.head);
      case 'end':
        return this.#end(exchange, event.broken, event.byHost);
    }
  }

  #begin(number: number, head: string, url: string): void {
    const { startLine, headers } = parseHead(head);
    const method = startLine.split(' ')[0] ?? '';
    const purpose = isAuth(url, headers) ? 'auth' : undefined;
    const exchange: Exchange = {
      number,
      url,
      method,
      headers,
      purpose,
      time: this.recording.time,
      held: [],
      losses: [],
      readers: {},
    };
    this.#exchanges.set(number, exchange);
    exchange.held.push({ type: 'head', direction: 'out', exchange: number, url, purpose, ...headPayload(head) });
    exchange.readers.out = this.#reader(exchange, 'out', headers);
  }

  #reader(exchange: Exchange, direction: 'in' | 'out', headers: Header[]): BodyReader {
    const onPayload = (type: 'body' | 'sse', payload: Payload) => {
      const traffic: TrafficData = {
        type,
        direction,
        exchange: exchange.number,
        purpose: exchange.purpose,
        ...payload,
      };
      if (!exchange.connection) return void exchange.held.push(traffic);
      if (type === 'sse' && exchange.method === 'GET') this.#noteEndpoint(exchange, exchange.connection, traffic);
      exchange.connection.record(traffic);
    };
    return new BodyReader(headers, {
      onPayload,
      onLoss(cause, isEventStream) {
        // An event stream usually ends by being cut off.
        if (cause !== 'too-large' && cause.cutShort && isEventStream) return;
        const reason =
          cause === 'too-large'
            ? 'is too large to record'
            : `${cause.message}, so what could not be decoded is left out`;
        exchange.losses.push(`A ${direction === 'in' ? 'response' : 'request'} was passed on, but ${reason}.`);
      },
    });
  }

  #noteEndpoint(exchange: Exchange, connection: TappedConnection, traffic: TrafficData): void {
    const { event, data = '' } = sseFieldsOf(traffic);
    if (event !== 'endpoint' || !URL.canParse(data, exchange.url)) return;
    const { origin, pathname, search } = new URL(data, exchange.url);
    connection.transport = 'sse';
    this.#claim((exchange.endpoint = origin + pathname + search), connection);
  }

  #claim(session: string, connection: TappedConnection): TappedConnection {
    this.#sessions.set(session, connection);
    if (this.#sessionless === connection) this.#sessionless = undefined;
    return connection;
  }

  #connect(): TappedConnection {
    const connection = new TappedConnection(this.recording.newRecorder(), 'http');
    this.#open.add(connection);
    return connection;
  }

  #isNewClient(current: TappedConnection, { method }: Exchange, request: JsonObject | undefined): boolean {
    const initializes = request?.method === 'initialize';
    if (current.revision !== undefined)
      return initializes || (revisionNamedBy(request) ?? current.revision) !== current.revision;
    return (
      (initializes || method === 'GET') &&
      [...this.#exchanges.values()].some(({ connection }) => connection === current)
    );
  }

  #connectionFor(exchange: Exchange, request: JsonObject | undefined): TappedConnection {
    const sessionId = headerValue(exchange.headers, 'mcp-session-id');
    const known = this.#sessions.get(sessionId ?? exchange.url);
    if (known) return known;
    if (sessionId !== undefined) return this.#claim(sessionId, this.#connect());
    if (!this.#sessionless || this.#isNewClient(this.#sessionless, exchange, request))
      this.#sessionless = this.#connect();
    return this.#sessionless;
  }

  /** Puts the request on record. */
  #place(exchange: Exchange): TappedConnection {
    if (exchange.connection) return exchange.connection;
    const { recording } = this;
    const body = exchange.held[1];
    const [request] = messagesIn(body?.value);
    if (request?.id !== undefined && request.method !== undefined) exchange.requestId = idKey(request.id, body?.text);
    const now = recording.time;
    recording.time = exchange.time;
    const connection = (exchange.connection = this.#connectionFor(exchange, request));
    connection.headerRevision = headerValue(exchange.headers, 'mcp-protocol-version');
    for (const traffic of exchange.held.splice(0)) connection.record(traffic);
    recording.time = now;
    return connection;
  }

  async #endRequest(exchange: Exchange): Promise<void> {
    await exchange.readers.out?.end();
    exchange.readers.out = undefined;
    this.#place(exchange);
  }

  #respond(exchange: Exchange, text: string): void {
    const connection = this.#place(exchange);
    const head = parseHead(text);
    const { number, purpose, method, headers } = exchange;
    connection.record({ type: 'head', direction: 'in', exchange: number, purpose, ...headPayload(text) });
    exchange.readers.in = this.#reader(exchange, 'in', head.headers);
    const sessionId = headerValue(head.headers, 'mcp-session-id');
    if (sessionId !== undefined) this.#claim(sessionId, connection);
    if (method === 'DELETE' && statusOf(head) < 300 && headerValue(headers, 'mcp-session-id') !== undefined)
      connection.recorder.record({ type: 'event', event: 'session-ended', message: 'The host has ended the session.' });
  }

  async #end(exchange: Exchange, broken?: string, byHost = false): Promise<void> {
    await this.#endRequest(exchange);
    await exchange.readers.in?.end();
    const connection = this.#place(exchange);
    const { recorder } = connection;
    const { number, requestId: id, endpoint, losses } = exchange;
    this.#exchanges.delete(number);
    for (const loss of losses) connection.noteLoss(loss);
    if (byHost && broken && id !== undefined)
      recorder.record({ type: 'unanswered', id, exchange: number, reason: 'cancelled', message: broken });
    recorder.record({ type: 'end', exchange: number, message: broken });
    if (endpoint === undefined) return;
    this.#sessions.delete(endpoint);
    this.#open.delete(connection);
    connection.close(broken ?? 'The server closed the event stream.');
  }

  async finish(): Promise<void> {
    for (const exchange of this.#exchanges.values()) await this.#end(exchange, 'The tap was stopped.', true);
    for (const connection of this.#open) connection.close('The tap has ended.');
  }
}
