import { asNumber, asString, dig, type JsonObject } from '#shared/json/value';
import type { Direction, Origin, RowState } from '#shared/log/rows';
import { headerValue, statusOf } from '#shared/wire/http-head';
import { idKey, isRefusal, kindOf, messagesIn, subjectOf } from '#shared/wire/message';
import { carriesMessage } from '#shared/wire/sse';
import type { Unmasked } from '../recording/recorder';
import {
  contentOf,
  headOf,
  isTraffic,
  isUnframed,
  sizeOf,
  sseFieldsOf,
  type SessionEdits,
  type Traffic,
  type WireRecord,
} from '../recording/records';
import { Column } from '../system/column';
import { Findings } from './findings/findings';
import { Judge } from './findings/judge';
import type { ReadRecord } from './findings/later-checks';
import { CallLinks } from './index/call-links';
import { Conversation, type OpenExchange, type OpenRequest } from './index/conversation';
import { ServerLabels } from './index/server-labels';
import { RowTable } from './index/tables';

interface Thread {
  conversation: Conversation;
  links: CallLinks;
  judge: Judge;
}

function stateOfResponse(response: JsonObject): RowState {
  const { result } = response;
  if (isRefusal(response) || result === undefined) return 'error';
  if (dig(result, 'isError') === true) return 'tool-error';
  return dig(result, 'resultType') === 'input_required' ? 'input-required' : 'ok';
}

const opposite = (direction: Direction): Direction => (direction === 'in' ? 'out' : 'in');

/** Turns records into rows, one at a time and never looking back, whether they are live or read from a file. */
export class LogIndex {
  /** By the number of a record, its row, and for an SSE event the row of the exchange that streamed it. */
  readonly records = { row: new Column(), streamRow: new Column() };
  readonly rows = new RowTable();
  readonly findings: Findings = new Findings(this);
  readonly conversations: Conversation[] = [];
  /** What the person had added when the file was saved. */
  savedEdits: SessionEdits | undefined;
  #gapAt = 0;
  readonly labels = new ServerLabels();
  readonly #threads = new Map<number, Thread>();

  constructor(readonly read: ReadRecord) {}

  conversation(connection: number): Conversation | undefined {
    return this.#threads.get(connection)?.conversation;
  }

  conversationOf(row: number): Conversation | undefined {
    return this.conversation(this.rows.connection.get(row));
  }

  originOf(row: number): Origin | undefined {
    return this.rows.namedOrigin(row) ?? this.conversationOf(row)?.origin;
  }

  /** The connections that say what a server is like, oldest first. Probes count only where it has had no others. */
  connectionsTo(serverId: string): Conversation[] {
    const all = this.conversations.filter(({ server, peer }) => server.id === serverId && !peer);
    return all.some(({ isOrdinary }) => isOrdinary) ? all.filter(({ isOrdinary }) => isOrdinary) : all;
  }

  /** `number` is the record's place in the recording. Returns the row that it belongs to, or 0. */
  add(record: WireRecord, number: number, unmasked?: Unmasked): number {
    if (record.type === 'connection') {
      this.labels.take(record.server);
      const conversation = new Conversation(record, this.labels);
      const earlier = this.conversation(record.resumes ?? 0);
      if (earlier) {
        this.close(earlier);
        conversation.inherit(earlier);
      }
      this.conversations.push(conversation);
      const links = new CallLinks(this.rows, conversation);
      this.#threads.set(record.connection, { conversation, links, judge: new Judge(this, conversation, links) });
      return 0;
    }
    if (record.type === 'state') {
      this.savedEdits = record.state;
      return 0;
    }
    const thread = this.#threads.get(record.connection);
    const row = thread ? this.#place(thread, record, number) : 0;
    this.records.row.set(number, row);
    if (isTraffic(record) && (record.origin ?? record.parent)) this.rows.attribute(row, record);
    // The rules are for servers.
    if (thread && !thread.conversation.peer) thread.judge.see(record, number, row, unmasked);
    return row;
  }

  /** A record is lost, and a server must not be blamed for what refers to it. */
  noteGap(): void {
    if (this.#gapAt === this.conversations.length) return;
    this.#gapAt = this.conversations.length;
    for (const { judge } of this.#threads.values()) judge.missedSomething();
  }

  /** Marks as failed whatever still waits on a connection that is gone. */
  close(conversation: Conversation, failureRecord = 0): void {
    const { open, exchanges } = conversation;
    for (const [id, request] of open.out) {
      const state = this.rows.state(request.row);
      if (request.stream?.lastEventId && (state === 'pending' || state === 'failed'))
        conversation.interrupted.set(id, request);
    }
    for (const waiting of [open.out, open.in, exchanges]) {
      for (const { row } of waiting.values()) {
        if (this.rows.state(row) !== 'pending') continue;
        this.rows.setState(row, this.rows.methodOf(row) === 'subscriptions/listen' ? 'cancelled' : 'failed');
        this.rows.failure.set(row, failureRecord);
      }
      waiting.clear();
    }
    conversation.closed = true;
  }

  /** For a file that nobody is writing: whatever had not ended never will. */
  closeAll(): void {
    for (const conversation of this.conversations) if (!conversation.closed) this.close(conversation);
  }

  #place(thread: Thread, record: Exclude<WireRecord, { type: 'connection' | 'state' }>, number: number): number {
    const { rows } = this;
    const { conversation } = thread;
    switch (record.type) {
      case 'line':
      case 'body':
      case 'sse':
        return this.#placeContent(thread, record, number);
      case 'head':
        return this.#placeHead(conversation, record, number);
      case 'stderr': {
        const row = this.#newRow(record, number);
        rows.label(row, 'stderr', 'stderr');
        return row;
      }
      case 'end': {
        const row = conversation.exchanges.get(record.exchange)?.row ?? 0;
        conversation.exchanges.delete(record.exchange);
        if (row && record.message !== undefined && rows.state(row) === 'pending') {
          rows.failure.set(row, number);
          rows.finish(row, 'failed', record.time);
        }
        return row;
      }
      case 'unanswered': {
        // The clients of a tap may use the same id.
        const own = record.exchange === undefined ? undefined : conversation.exchanges.get(record.exchange)?.row;
        const row = own ? (rows.state(own) === 'pending' ? own : 0) : (conversation.open.out.get(record.id)?.row ?? 0);
        if (row) {
          rows.failure.set(row, number);
          // A subscription that ends with its connection has not failed.
          const ended = rows.methodOf(row) === 'subscriptions/listen' && rows.httpStatus.get(row) < 300;
          // A probe that ends on a 401 or 403 is a sign-in that failed.
          const status = rows.httpStatus.get(row);
          const refused = status === 400 || status > 403;
          const refusedProbe = refused && this.#refusalState(conversation, row) === 'none';
          rows.finish(row, ended ? 'cancelled' : refusedProbe ? 'none' : record.reason, record.time);
        }
        return row || thread.links.abandoned(record.id, number);
      }
      case 'event': {
        if (record.event === 'finding') {
          this.findings.add(record);
          return 0;
        }
        const row = rows.add(record.time, record.connection, undefined);
        rows.message.set(row, number);
        rows.label(row, 'event', record.event);
        if (record.event === 'ready') {
          conversation.transport = record.transport;
          conversation.revision = record.revision;
        } else if (record.event === 'closed') this.close(conversation, number);
        else if (record.event === 'session-ended') conversation.sessionEnded = true;
        else if (record.event === 'error' || (record.event === 'exit' && record.code)) rows.setState(row, 'error');
        return row;
      }
    }
  }

  /** Refusing the probe is how an older server shows itself, and no error. */
  #refusalState({ openingRow, server }: Conversation, row: number): RowState {
    const probing =
      openingRow === 0 && server.options.protocol === 'auto' && this.rows.methodOf(row) === 'server/discover';
    return probing ? 'none' : 'error';
  }

  #newRow(record: Traffic, number: number): number {
    const row = this.rows.add(record.time, record.connection, record.direction);
    this.rows.message.set(row, number);
    this.rows.size.set(row, sizeOf(record));
    return row;
  }

  #placeHead(conversation: Conversation, record: Traffic, number: number): number {
    const { rows } = this;
    const head = headOf(record);
    const sessionId = headerValue(head.headers, 'mcp-session-id');
    if (record.direction === 'out') {
      const [method = '', path = ''] = head.startLine.split(' ');
      const row = rows.add(record.time, record.connection, 'out');
      rows.label(row, 'http', method, path);
      rows.requestHead.set(row, number);
      rows.setState(row, 'pending');
      const stream = conversation.streamFor(method, headerValue(head.headers, 'last-event-id'));
      conversation.exchanges.set(record.exchange ?? 0, { row, stream });
      conversation.urlOrigin ??= /^https?:\/\/[^/]+/.exec(record.url ?? '')?.[0];
      conversation.sessionId ??= sessionId;
      return row;
    }
    const row = conversation.exchanges.get(record.exchange ?? 0)?.row;
    if (!row) return 0;
    const status = statusOf(head);
    rows.responseHead.set(row, number);
    rows.httpStatus.set(row, status);
    if (rows.methodOf(row) === 'initialize' && status === 200) conversation.sessionId = sessionId;
    // A redirect leads to another row, and 405 is the proper way to decline a stream or the end of a session.
    const declined = status === 405 && rows.kind(row) === 'http';
    if (declined || (status >= 300 && status < 400)) rows.finish(row, 'none', record.time);
    else if (status >= 400 || status === 0) rows.finish(row, this.#refusalState(conversation, row), record.time);
    else if (rows.kind(row) === 'request') rows.touch(row);
    else rows.finish(row, 'ok', record.time);
    return row;
  }

  #placeContent(thread: Thread, record: Traffic, number: number): number {
    const { rows } = this;
    const exchange = record.exchange === undefined ? undefined : thread.conversation.exchanges.get(record.exchange);
    const { text, value } = contentOf(record);
    const speaksRpc = record.purpose !== 'auth' && thread.conversation.peer !== 'model';
    const readable = speaksRpc && (record.type !== 'sse' || carriesMessage(sseFieldsOf(record)));
    const messages = readable ? messagesIn(value) : [];
    if (exchange && record.type === 'sse') {
      exchange.stream.lastEventId = sseFieldsOf(record).id ?? exchange.stream.lastEventId;
      thread.conversation.isLegacySse ||= sseFieldsOf(record).event === 'endpoint';
      this.records.streamRow.set(number, exchange.row);
      rows.eventCount.set(exchange.row, rows.eventCount.get(exchange.row) + 1);
    }
    let answered = 0;
    for (const message of messages) {
      if (kindOf(message) === 'response')
        answered = this.#answer(thread, record, number, message, text, exchange) || answered;
    }
    const starts = messages.filter((message) => kindOf(message) !== 'response');
    if (exchange && record.type === 'body' && record.direction === 'out') {
      rows.message.set(exchange.row, number);
      rows.addSize(exchange.row, sizeOf(record));
      rows.join(exchange.row, answered);
      if (starts.length > 0) this.#begin(thread, exchange.row, 'out', starts, text, Array.isArray(value));
      const request = starts[0] && thread.conversation.open.out.get(idKey(starts[0].id, text));
      if (request?.row === exchange.row) request.stream = exchange.stream;
      return exchange.row;
    }
    if (answered && starts.length === 0) return answered;
    if (exchange && record.type === 'body') {
      rows.response.set(exchange.row, number);
      rows.addSize(exchange.row, sizeOf(record));
      rows.errorCode.set(exchange.row, asNumber(dig(value, 'error', 'code')) ?? 0);
      rows.touch(exchange.row);
      return exchange.row;
    }
    // An event that only sets the stream's position is listed with its exchange, not as a row.
    if (exchange && !readable && sseFieldsOf(record).id !== undefined && !sseFieldsOf(record).data) return exchange.row;

    const row = this.#newRow(record, number);
    if (starts.length > 0) this.#begin(thread, row, record.direction, starts, text, Array.isArray(value), exchange);
    else this.#labelOddity(row, record, messages[0], readable);
    if (record.direction === 'out' && (rows.kind(row) !== 'request' || Array.isArray(value)))
      thread.conversation.unreadableRow = row;
    if (exchange && rows.kind(exchange.row) === 'request') rows.join(row, exchange.row);
    return row;
  }

  #labelOddity(row: number, record: Traffic, response: JsonObject | undefined, readable: boolean): void {
    const { rows } = this;
    if (response) {
      rows.label(row, 'response', 'response');
      rows.errorCode.set(row, asNumber(dig(response, 'error', 'code')) ?? 0);
      rows.setState(row, stateOfResponse(response));
    } else if (record.type !== 'sse') rows.label(row, 'stray', record.direction === 'in' ? 'stdout' : 'stdin');
    else if (isUnframed(record)) rows.label(row, 'stray', 'body');
    else {
      const { event, data } = sseFieldsOf(record);
      rows.label(row, readable ? 'stray' : 'sse', event || (data === undefined ? 'comment' : 'message'));
    }
  }

  /** Makes `row` the row of a request, a notification or a batch of them. */
  #begin(
    { conversation, links, judge }: Thread,
    row: number,
    direction: Direction,
    messages: JsonObject[],
    text: string,
    batch: boolean,
    stream?: OpenExchange,
  ): void {
    const { rows } = this;
    for (const message of messages) {
      const method = asString(message.method) ?? '';
      const isRequest = message.id !== undefined;
      const kind = isRequest || (batch && messages.some(({ id }) => id !== undefined)) ? 'request' : 'notification';
      rows.label(row, kind, batch ? 'batch' : method, batch ? '' : subjectOf(message));
      links.link(message, direction, row, stream?.row);
      if (direction === 'in' && method === 'notifications/cancelled')
        links.withdrawn(idKey(dig(message, 'params', 'requestId')), row);
      if (!isRequest) continue;
      const token = dig(message, 'params', '_meta', 'progressToken');
      const request: OpenRequest = {
        row,
        method,
        token: token === undefined ? undefined : idKey(token),
        cursor: dig(message, 'params', 'cursor'),
      };
      const key = idKey(message.id, text);
      if (direction === 'out') judge.opening(request, conversation.open.out.has(key));
      conversation.open[direction].set(key, request);
      rows.setState(row, 'pending');
      if (direction === 'in') continue;
      conversation.noteRequest(message);
      links.opened(request);
    }
  }

  /** Pairs a response with its request, and returns that row or 0. */
  #answer(
    { conversation, links, judge }: Thread,
    record: Traffic,
    number: number,
    response: JsonObject,
    text: string,
    exchange?: OpenExchange,
  ): number {
    const { rows } = this;
    const open = conversation.open[opposite(record.direction)];
    let key = idKey(response.id, text);
    const refused = exchange && record.type === 'body' && record.direction === 'in' && response.error !== undefined;
    if (refused && !open.has(key)) {
      // A server that could not read a request cannot name it, but the exchange does.
      key = [...open].find(([, { row }]) => row === exchange.row)?.[0] ?? key;
    }
    const request = open.get(key);
    judge.paired(request);
    const unnamed = key === 'null' && record.type === 'line' && record.direction === 'in';
    const row = request?.row ?? (unnamed ? conversation.unreadableRow : 0);
    if (!row) return 0;
    open.delete(key);
    conversation.unreadableRow = 0;
    if (rows.state(row) === 'failed') rows.failure.set(row, 0);
    rows.response.set(row, number);
    rows.addSize(row, sizeOf(record));
    rows.errorCode.set(row, asNumber(dig(response, 'error', 'code')) ?? 0);
    // An answer that comes after the client gave up is kept, but the row still says what the client saw.
    if (rows.state(row) === 'cancelled' || rows.state(row) === 'timeout') rows.touch(row);
    else
      rows.finish(row, response.error ? this.#refusalState(conversation, row) : stateOfResponse(response), record.time);
    if (request && record.direction === 'in') {
      links.answered(request, key, response.result);
      conversation.learn(request, response);
    }
    return row;
  }
}
