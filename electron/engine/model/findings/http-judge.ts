import { tryParse } from '#shared/json/value';
import { challengeParameter, namesAuthorizationServer } from '#shared/rules/auth';
import type { Asked, SeenDiscovery, SeenHttp, SeenPayload } from '#shared/rules/seen';
import { hasMask } from '#shared/secrets/masks';
import { headerValue, mediaTypeOf, statusOf, type Header } from '#shared/wire/http-head';
import { isModern } from '#shared/wire/revisions';
import { headOf, sseFieldsOf, type Traffic } from '../../recording/records';
import type { Conversation } from '../index/conversation';
import type { Reporter } from './reporter';
import { knownRevision, type SessionFacts } from './session-facts';

const MAX_REMEMBERED_EVENTS = 10_000;
const FINGERPRINT_CHARS = 400;

export interface JudgedExchange extends SeenHttp {
  row: number;
  /** The `Host` and path that it went to. */
  place: string;
  /** A body that is judged once it is known not to have been cut off. */
  odd?: SeenPayload;
  /** Its body speaks of the session, or is a JSON-RPC error, so it came from a route that exists. */
  routed?: boolean;
}

function fingerprint(text: string): number {
  let hash = text.length;
  for (let at = Math.min(text.length, FINGERPRINT_CHARS); at-- > 0;)
    hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash;
}

/** Follows the HTTP exchanges of one connection. */
export class HttpJudge {
  /** Whether this is the HTTP+SSE transport, which the rules of Streamable HTTP do not bind. */
  #legacySse = false;
  /** Where the handshake went, and the session that it opened. */
  #opened: { place: string; sessionId: string | undefined } | undefined;
  /** A GET that was refused either for its session or for want of a route, until a later request tells which. */
  #refusedGet: JudgedExchange | undefined;
  /** The row of the latest request that was served in the session. */
  #servedRow = 0;
  readonly #exchanges = new Map<number | undefined, JudgedExchange>();
  readonly #eventIds = new Map<string, number>();
  readonly #discovery: SeenDiscovery = { challenged: false, found: false };

  constructor(
    private readonly conversation: Conversation,
    private readonly facts: SessionFacts,
    private readonly reporter: Reporter,
  ) {}

  exchangeOf({ exchange }: { exchange?: number }): JudgedExchange | undefined {
    return exchange === undefined ? undefined : this.#exchanges.get(exchange);
  }

  requestHead(record: Traffic, row: number): void {
    const { facts } = this;
    const { startLine, headers } = headOf(record);
    const [method = '', path = ''] = startLine.split(' ');
    const place = `${headerValue(headers, 'host')} ${path}`;
    const hasSession = headerValue(headers, 'mcp-session-id') !== undefined;
    if (method === 'DELETE') this.#opened = undefined;
    const named =
      hasSession && facts.handshakes === 0 ? knownRevision(headerValue(headers, 'mcp-protocol-version')) : undefined;
    if (!isModern(named)) facts.revision ??= named;
    this.#exchanges.set(record.exchange, {
      row,
      place,
      method,
      url: record.url ?? '',
      role: record.purpose ?? (method === 'GET' ? this.#roleOfGet(place, headers) : 'probe'),
      resumes: headerValue(headers, 'last-event-id') !== undefined,
      hasSession,
      status: 0,
      headers: [],
      mediaType: '',
      time: record.time,
      auth: this.#discovery,
      revision: facts.revision,
    });
  }

  #roleOfGet(place: string, headers: Header[]): SeenHttp['role'] {
    const { target } = this.conversation.server;
    if (target.kind === 'url' && target.transport === 'sse' && this.facts.offered === undefined) return 'sse-open';
    const version = headerValue(headers, 'mcp-protocol-version');
    const valid =
      this.#opened?.place === place &&
      this.#opened.sessionId === headerValue(headers, 'mcp-session-id') &&
      (version === undefined || version === this.facts.revision) &&
      headerValue(headers, 'accept')?.includes('text/event-stream') &&
      headerValue(headers, 'last-event-id') === undefined;
    return valid && !this.facts.opening ? 'listen' : 'probe';
  }

  /** Takes in what a POST carries, once that is known to be well formed. */
  posted(exchange: JudgedExchange, asked: Asked | undefined): void {
    exchange.asked = asked;
    if (asked) exchange.revision = asked.revision;
    const streamable = !this.#legacySse && this.conversation.transport !== 'sse';
    if (exchange.method === 'POST' && streamable) exchange.role = asked ? 'request' : 'notification';
  }

  responseHead(record: Traffic, exchange: JudgedExchange): void {
    const head = headOf(record);
    const { headers } = head;
    const status = statusOf(head);
    Object.assign(exchange, { status, headers, mediaType: mediaTypeOf(headers) });
    if (exchange.asked?.method === 'initialize' && exchange.role === 'request' && status === 200) {
      this.#opened = { place: exchange.place, sessionId: headerValue(headers, 'mcp-session-id') };
      this.#eventIds.clear();
      this.#refusedGet = undefined;
    } else if (exchange.role === 'request' && exchange.hasSession && status === 200) {
      this.#servedRow = Math.max(this.#servedRow, exchange.row);
      this.#judgeRefusedGet();
    }
    // A refusal to let the client in comes before any agreement on a revision.
    if (status === 401 || status === 403 || exchange.role === 'auth') exchange.revision ??= this.facts.offered;
    if (status === 401 && exchange.role !== 'auth') {
      const metadataUrl = challengeParameter(headers, 'resource_metadata');
      Object.assign(this.#discovery, { challenged: true, found: false, metadataUrl });
    }
    this.reporter.each(exchange.revision, exchange.row, (rule) => rule.head?.(exchange));
  }

  #judgeRefusedGet(): void {
    const get = this.#refusedGet;
    if (!get || this.#servedRow < get.row) return;
    this.#refusedGet = undefined;
    get.sessionAlive = true;
    this.reporter.each(get.revision, get.row, (rule) => rule.head?.(get));
  }

  /** `row` is the row that shows the event. */
  event(record: Traffic, exchange: JudgedExchange, row: number): void {
    const { id, event, data } = sseFieldsOf(record);
    if (event === 'endpoint' && exchange.method === 'GET' && this.facts.revision === undefined) {
      this.#legacySse = true;
      exchange.endpoint = data ?? '';
    } else if (!id || !this.#reusesId(exchange, id, data)) return;
    this.reporter.each(exchange.revision, row, (rule) => rule.event?.(exchange));
    exchange.reusedEventId = undefined;
  }

  #reusesId(exchange: JudgedExchange, id: string, data: string | undefined): boolean {
    exchange.sentEventId = true;
    if (!data || exchange.resumes || this.#legacySse || this.facts.handshakes > 1) return false;
    const earlier = this.#eventIds.get(id);
    if (earlier === undefined && this.#eventIds.size < MAX_REMEMBERED_EVENTS) this.#eventIds.set(id, fingerprint(data));
    if (earlier === undefined || earlier === fingerprint(data) || hasMask(data)) return false;
    exchange.reusedEventId = id;
    return true;
  }

  body(record: Traffic, exchange: JudgedExchange): void {
    exchange.body = { value: exchange.role === 'auth' ? tryParse(record.text) : undefined };
    if (exchange.role === 'listen') exchange.routed = /session|"jsonrpc"/i.test(record.text);
  }

  /** `whole` means that the server ended it. */
  end(number: number, time: number, whole: boolean): void {
    const exchange = this.#exchanges.get(number);
    if (!exchange) return;
    this.#exchanges.delete(number);
    const { odd, revision, row, role } = exchange;
    exchange.time = time;
    // Ending the session ends its streams.
    const byServer = whole && !(exchange.hasSession && this.facts.handshakes > 0 && !this.#opened);
    if (whole && odd) this.reporter.payload(odd, row);
    this.reporter.each(revision, row, (rule) => rule.end?.(exchange, byServer));
    if (role === 'listen' && exchange.hasSession && !exchange.routed && [400, 404].includes(exchange.status)) {
      this.#refusedGet = exchange;
      this.#judgeRefusedGet();
    }
    if (role === 'auth' && namesAuthorizationServer(exchange)) this.#discovery.found = true;
  }
}
