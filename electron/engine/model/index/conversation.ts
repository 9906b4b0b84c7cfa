import { asString, dig, type JsonObject } from '#shared/json/value';
import { isProbe, type Direction, type Origin, type PeerKind } from '#shared/log/rows';
import type { Asked } from '#shared/rules/seen';
import type { ServerConfig } from '#shared/servers/config';
import type { TransportKind } from '#shared/servers/describe';
import { listKindOf, type ListKind } from '#shared/wire/lists';
import { describeRpcError } from '#shared/wire/message';
import { Pager } from '#shared/wire/pages';
import { META } from '#shared/wire/revisions';
import type { ConnectionData, Stamp } from '../../recording/records';
import type { ServerLabels } from './server-labels';

export interface OpenRequest {
  row: number;
  method: string;
  /** The key of its progress token. */
  token?: string;
  cursor?: unknown;
  /** The HTTP stream on which its answer is due. */
  stream?: Stream;
  /** What the rules know of it. */
  asked?: Asked;
}

/** An event stream, through all the exchanges that carry it. */
export interface Stream {
  lastEventId?: string;
}

export interface OpenExchange {
  row: number;
  stream: Stream;
}

export interface Listing {
  /** The row of each page. */
  pages: number[];
  count: number;
  /** Another page was announced. */
  more: boolean;
  problem?: string;
}

/** What the recording says of one connection. Live, reopened and tapped connections all get it the same way. */
export class Conversation {
  transport: TransportKind | undefined;
  revision: string | undefined;
  sessionId: string | undefined;
  /** The row whose result holds the server's identity and capabilities. */
  openingRow = 0;
  closed = false;
  /** Where the first HTTP request went. */
  urlOrigin: string | undefined;
  /** Whether the server named an endpoint, and so sends all its messages on one stream. */
  isLegacySse = false;
  /** The highest numeric request id that the client has used in the session. */
  lastId = 0;
  sessionEnded = false;
  /** The stream for what the server sends unasked. */
  getStream: Stream = {};
  /** Requests whose stream broke off, and could still bring their answer. */
  readonly interrupted = new Map<string, OpenRequest>();
  readonly lists: Partial<Record<ListKind, Listing>> = {};
  /** Requests that wait for a response, by the direction they went and their id. */
  readonly open: Record<Direction, Map<string, OpenRequest>> = { out: new Map(), in: new Map() };
  readonly exchanges = new Map<number, OpenExchange>();
  /** The last thing sent that was not a request, which an error with no id may answer. */
  unreadableRow = 0;
  readonly #reading: Partial<Record<ListKind, { pager: Pager; pages: number[] }>> = {};

  readonly number: number;
  readonly server: ServerConfig;
  readonly origin: Origin | undefined;
  readonly peer: PeerKind | undefined;

  constructor(
    record: Stamp & ConnectionData,
    private readonly labels: ServerLabels,
  ) {
    ({ connection: this.number, server: this.server, origin: this.origin, peer: this.peer } = record);
  }

  /** Whether it is the server in ordinary use, and neither a probe of Wirelens nor the traffic of an App or a model. */
  get isOrdinary(): boolean {
    return !this.peer && !isProbe(this.origin);
  }

  /** The same for a resumed connection and the one that it continues, which share their opening. */
  get sessionKey(): number {
    return this.openingRow || -this.number;
  }

  /** The server's name in the log, which no other server has. */
  get label(): string {
    return this.labels.of(this.server.id);
  }

  /** Takes over the session of an earlier connection. */
  inherit(earlier: Conversation): void {
    const { transport, revision, sessionId, openingRow, urlOrigin, lastId, getStream } = earlier;
    Object.assign(this, { transport, revision, sessionId, openingRow, urlOrigin, lastId, getStream });
    for (const [id, request] of earlier.interrupted) this.open.out.set(id, request);
  }

  /** The stream that a request opens or carries on. */
  streamFor(method: string, lastEventId: string | undefined): Stream {
    if (method !== 'GET') return {};
    const streams = lastEventId === undefined ? [] : Array.from(this.open.out.values(), ({ stream }) => stream);
    return streams.find((stream) => stream?.lastEventId === lastEventId) ?? this.getStream;
  }

  /** Takes in a response to one of the client's requests. */
  learn(request: OpenRequest, response: JsonObject): void {
    const { method, row } = request;
    const kind = listKindOf(method);
    if (kind) this.#learnPage(kind, request, response);
    if (response.result === undefined || (method !== 'initialize' && method !== 'server/discover')) return;
    if (method === 'initialize') this.revision = asString(dig(response.result, 'protocolVersion'));
    this.openingRow = row;
  }

  /** A tapped client names its revision in each request, and has no `ready` event. */
  noteRequest(message: JsonObject): void {
    if (typeof message.id === 'number' && message.id < 2 ** 52)
      this.lastId = Math.max(this.lastId, Math.ceil(message.id));
    if (this.transport === undefined)
      this.revision = asString(dig(message, 'params', '_meta', META.protocolVersion)) ?? this.revision;
  }

  #learnPage(kind: ListKind, { row, cursor }: OpenRequest, { result, error }: JsonObject): void {
    const shown = this.lists[kind];
    if (cursor === undefined) this.#reading[kind] = { pager: new Pager(kind), pages: [] };
    const reading = this.#reading[kind];
    if (!reading || reading.pager.cursor !== cursor) return;
    const { pager, pages } = reading;
    // A listing that is refused outright, as a hand-made one may be, does not wipe a good one.
    if (result === undefined && pages.length === 0 && shown?.pages.length) return;
    const more = result !== undefined && pager.advance(result);
    if (result !== undefined && !pager.repeatedPage) pages.push(row);
    if (!more) delete this.#reading[kind];
    // The first listing shows as it grows. A later one replaces it only when whole.
    if (more && shown && shown.pages !== pages) return;
    const problem = result === undefined ? `The server refused the listing: ${describeRpcError(error)}` : pager.problem;
    this.lists[kind] = { pages, count: pager.count, more, problem };
  }
}
