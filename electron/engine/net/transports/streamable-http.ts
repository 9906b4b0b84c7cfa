import type { Failure } from '#shared/api/servers';
import { errorMessage } from '#shared/format';
import { dig } from '#shared/json/value';
import type { ServerOptions } from '#shared/servers/config';
import { headerValue, mediaTypeOf, type Header } from '#shared/wire/http-head';
import { kindOf } from '#shared/wire/message';
import { isModern } from '#shared/wire/revisions';
import { carriesMessage } from '#shared/wire/sse';
import { contentOf, sseFieldsOf, type Content, type TrafficData } from '../../recording/records';
import { loadSecrets, storeSecrets } from '../../storage/library/secret-store';
import { failureOf } from '../../system/failure';
import { pause } from '../../system/waiting';
import type { HttpClient, HttpResponse } from '../http/client';
import { NetworkError, type HttpRequest } from '../http/exchange';
import { MESSAGE_HEADERS } from '../http/heads';
import { passAside } from './aside';
import type { Delivery, Outgoing, Receiver, Transport } from './transport';

const FIRST_REVISION_WITH_HEADER = '2025-06-18';
const END_SESSION_MS = 5000;
const FRESH_SESSION_MS = 2000;

const cookiesKey = (sessionId: string): string => `cookies:${sessionId}`;

/** How far a stream has got, which is what resuming it needs. */
class StreamPosition {
  retryMs: number | undefined;
  /** Attempts to reopen the stream since it last delivered anything. */
  attempts = 0;

  constructor(public lastEventId?: string) {}

  /** Returns the event's message, if it has one. */
  advance(event: TrafficData): Content | undefined {
    const fields = sseFieldsOf(event);
    this.lastEventId = fields.id ?? this.lastEventId;
    this.retryMs = fields.retry ?? this.retryMs;
    this.attempts = 0;
    return carriesMessage(fields) ? contentOf(event) : undefined;
  }
}

const isEventStream = ({ status, headers }: HttpResponse): boolean =>
  status === 200 && mediaTypeOf(headers) === 'text/event-stream';

/** Streamable HTTP in both eras. Sessions, the GET stream and resuming exist in the 2025 revisions only. */
export class StreamableHttp implements Transport {
  readonly kind = 'http';
  revision: string | undefined;
  sessionId: string | undefined;
  sessionSupplied = false;
  #issuedAt = -Infinity;
  #ended = false;

  constructor(
    readonly client: HttpClient,
    private readonly options: ServerOptions,
    private readonly receiver: Receiver,
  ) {}

  #sessionHeaders(): Header[] {
    const { revision, sessionId } = this;
    const headers: Header[] = [];
    if (revision && !isModern(revision) && revision >= FIRST_REVISION_WITH_HEADER)
      headers.push(['MCP-Protocol-Version', revision]);
    if (sessionId !== undefined) headers.push(['Mcp-Session-Id', sessionId]);
    return headers;
  }

  postHeaders(message: Pick<Outgoing, 'headers'>): Header[] {
    return [...MESSAGE_HEADERS, ...this.#sessionHeaders(), ...(message.headers ?? [])];
  }

  async send(message: Outgoing): Promise<Delivery> {
    const { client } = this;
    const { text, verbatim, signal, onRow, onMessage } = message;
    const position = new StreamPosition();
    const onEvent = (event: TrafficData, response: HttpResponse) => {
      const content = position.advance(event);
      if (content) onMessage(content, response);
      else passAside(event, message);
    };
    const onHead = ({ status, headers }: HttpResponse) => {
      message.onStatus(status);
      if (!verbatim && status === 200 && dig(message.value, 'method') === 'initialize') {
        this.sessionId = headerValue(headers, 'mcp-session-id');
        this.#issuedAt = performance.now();
      }
    };
    const request = { url: client.url, body: text || undefined, signal, onRow, onHead, onEvent };
    let attempt = verbatim
      ? client.verbatim({ ...request, ...verbatim })
      : client.request({ ...request, method: 'POST', headers: this.postHeaders(message) });
    const resumable = () =>
      !verbatim &&
      !isModern(this.revision) &&
      !!position.lastEventId &&
      message.waiting() &&
      position.attempts++ < this.options.reconnectAttempts;
    for (;;) {
      try {
        const response = await attempt;
        if (!verbatim && this.#forgotSession(response)) this.receiver.onClose(this.#sessionLost(response));
        if (response.body) onMessage(response.body, response);
        if (!isEventStream(response) || !resumable()) return { open: false, response };
      } catch (error) {
        if (!(error instanceof NetworkError) || !resumable()) {
          if (failureOf(error).cause === 'gone') this.receiver.onClose(failureOf(error));
          throw error;
        }
      }
      await pause(position.retryMs ?? this.options.reconnectIntervalMs, signal);
      attempt = this.#get(position, { signal, onEvent });
    }
  }

  #get({ lastEventId }: StreamPosition, handlers: Pick<HttpRequest, 'signal' | 'onEvent' | 'onHead'>) {
    const headers: Header[] = [['Accept', 'text/event-stream'], ...this.#sessionHeaders()];
    if (lastEventId) headers.push(['Last-Event-ID', lastEventId]);
    return this.client.request({ ...handlers, url: this.client.url, method: 'GET', headers });
  }

  #sessionLost({ sent }: HttpResponse): Failure {
    this.#ended = true;
    const overridden = headerValue(sent, 'mcp-session-id') !== this.sessionId;
    if (overridden || this.sessionSupplied) {
      return {
        message: 'The server does not know the session id that you gave.',
        hint: `It may be mistyped or have expired. ${overridden ? 'Remove the Mcp-Session-Id header, which replaces the id that the server issues.' : 'Check it, or start a new session.'}`,
        cause: 'session-lost',
      };
    }
    const hint =
      performance.now() - this.#issuedAt < FRESH_SESSION_MS
        ? 'It issued the id moments ago, so a load balancer probably sent this request to another instance. Route by Mcp-Session-Id, share the sessions, or make the server stateless.'
        : 'It may have restarted or let the session expire, or a load balancer sent the request to another instance. Start a new session.';
    return { message: 'The server has forgotten this session.', hint, cause: 'session-lost' };
  }

  /** The specification says 404. Many servers say 400, in words. */
  #forgotSession({ status, body }: HttpResponse): boolean {
    return this.sessionId !== undefined && (status === 404 || (status === 400 && /session/i.test(body?.text ?? '')));
  }

  /** Fetches the rest of a call's stream that an earlier connection left unread. The log pairs the answer. */
  async recover(lastEventId: string): Promise<void> {
    const answered = new AbortController();
    const onEvent = (event: TrafficData) => {
      const content = new StreamPosition().advance(event);
      if (content) this.receiver.onMessage(content);
      if (kindOf(content?.value) === 'response') answered.abort();
    };
    await this.#get(new StreamPosition(lastEventId), { onEvent, signal: answered.signal }).catch(() => {});
  }

  /** Opens the stream for what the server sends unasked, and keeps it open. Resolves once the server has answered. */
  listen(lastEventId?: string): Promise<void> {
    return new Promise(
      (answered) => void this.#keepListening(new StreamPosition(lastEventId), () => answered()).finally(answered),
    );
  }

  async #keepListening(position: StreamPosition, onHead: () => void): Promise<void> {
    const { closing, recorder } = this.client;
    const onEvent = (event: TrafficData) => {
      const content = position.advance(event);
      if (content) this.receiver.onMessage(content);
    };
    let streamed = false;
    const onAnswer = (response: HttpResponse) => {
      streamed ||= isEventStream(response);
      onHead();
    };
    for (let broke = false; ;) {
      const opened = performance.now();
      const response = await this.#get(position, { onEvent, onHead: onAnswer }).catch(failureOf);
      if (closing.aborted) return;
      if (!('status' in response)) {
        if (response.cause === 'gone') return this.receiver.onClose(response);
        broke = true;
      } else if (streamed && this.#forgotSession(response)) {
        // A stream that breaks, and then a session that is unknown, is a server that has restarted.
        return this.receiver.onClose(
          broke ? { message: 'The server has restarted.', cause: 'gone' } : this.#sessionLost(response),
        );
      } else if (!isEventStream(response)) {
        // A server with no route for GET says 404 too. If the session is gone, the next POST shows it.
        if (response.status === 405 || !position.lastEventId) return;
        recorder.note('The server will not replay the stream, so events may have been missed. It is opened anew.');
        position.lastEventId = undefined;
        continue;
      }
      const interval = position.retryMs ?? this.options.reconnectIntervalMs;
      // A quiet stream that a proxy times out has not failed.
      if (performance.now() - opened > Math.max(interval, 5000)) position.attempts = 0;
      if (position.attempts++ >= this.options.reconnectAttempts) {
        return recorder.note(
          'The GET stream keeps closing, so it is not reopened. Messages that the server sends unasked will be missed.',
        );
      }
      await pause(interval, closing);
    }
  }

  /** A load balancer pins a session with a cookie, so the cookies are kept for as long as the session may be resumed. */
  async keepCookies(): Promise<void> {
    const jar = await this.client.cookies.serialize();
    if (jar === undefined || this.sessionId === undefined) return;
    await storeSecrets(cookiesKey(this.sessionId), this.#ended ? {} : { jar }).catch((error: unknown) =>
      this.client.recorder.note(`The cookies could not be kept for resuming. ${errorMessage(error)}`),
    );
  }

  async restoreCookies(): Promise<void> {
    const { jar } = await loadSecrets(cookiesKey(this.sessionId ?? ''));
    if (jar) this.client.cookies.restore(jar);
  }

  /** Tells the server to forget the session. A refusal shows in the log. */
  async endSession(): Promise<void> {
    if (this.sessionId === undefined) return;
    const signal = AbortSignal.timeout(END_SESSION_MS);
    const request = { url: this.client.url, method: 'DELETE', headers: this.#sessionHeaders(), signal };
    const response = await this.client.request(request).catch(() => undefined);
    if (response && (response.status < 300 || this.#forgotSession(response))) {
      this.#ended = true;
      this.client.recorder.record({ type: 'event', event: 'session-ended', message: 'The session has ended.' });
    }
  }

  close(): Promise<void> {
    return this.client.close();
  }
}
