import { asObject, asString, dig, isObject, type JsonObject } from '#shared/json/value';
import { ACKNOWLEDGED } from '#shared/rules/notifications';
import type { Asked, PassiveRule, SeenMessage, SeenPayload } from '#shared/rules/seen';
import { answerIn } from '#shared/wire/answer';
import { repliesIn } from '#shared/wire/buried';
import { createdTaskId, idKey, kindOf, messagesIn } from '#shared/wire/message';
import { isModern, META } from '#shared/wire/revisions';
import { carriesMessage } from '#shared/wire/sse';
import type { Unmasked } from '../../recording/recorder';
import {
  contentOf,
  isTraffic,
  isUnframed,
  sseFieldsOf,
  type Content,
  type Traffic,
  type WireRecord,
} from '../../recording/records';
import type { CallLinks } from '../index/call-links';
import type { Conversation, OpenRequest } from '../index/conversation';
import type { RowTable } from '../index/tables';
import type { Findings } from './findings';
import { HttpJudge, type JudgedExchange } from './http-judge';
import { LaterChecks, type SourceRecord, type ReadRecord } from './later-checks';
import { Reporter } from './reporter';
import { rulebookOf, type MessageClass } from './rulebook';
import { knownRevision, SessionFacts } from './session-facts';

/** A longer message is judged after it has been shown. */
const INLINE_CHARS = 64 * 1024;
/** Reading the text a second time would slow a flood, so only this many notifications get the notes on it. */
const NOTIFICATIONS_READ = 1000;
const NO_BODY: JsonObject = {};

interface Sources {
  rows: RowTable;
  findings: Findings;
  read: ReadRecord;
}

const isWholeEvent = ({ form, text, after = '' }: Traffic): boolean =>
  after === '\n\n' || /(?:\n\r?\n|\r\r)\r?\n?$|\n\r$/.test((form === 'json' ? after : text).slice(-4));

function isWellFormed(message: JsonObject): boolean {
  const { jsonrpc, id, method } = message;
  if (jsonrpc !== '2.0') return false;
  if (typeof method !== 'string') return true;
  return id === undefined ? method.startsWith('notifications/') : typeof id === 'string' || Number.isSafeInteger(id);
}

/** Shows one connection's traffic to the passive rules, with what the index has paired. */
export class Judge {
  readonly #facts = new SessionFacts();
  readonly #reporter: Reporter;
  readonly #http: HttpJudge;
  readonly #later: LaterChecks;
  /** The requests that the index found or opened for the messages of the current record, in their order. */
  readonly #answered: (OpenRequest | undefined)[] = [];
  readonly #opened: OpenRequest[] = [];
  /** Messages from the client that may draw an answer which matches nothing. */
  #clientFaults = 0;
  /** Some traffic was lost, or the client made its tokens ambiguous. */
  #doubtful = false;
  #notifications = 0;

  constructor(
    private readonly sources: Sources,
    private readonly conversation: Conversation,
    private readonly links: CallLinks,
  ) {
    this.#reporter = new Reporter(sources.findings);
    this.#http = new HttpJudge(conversation, this.#facts, this.#reporter);
    this.#later = new LaterChecks(this.#reporter, sources.read);
    this.#facts.revision = knownRevision(conversation.revision);
  }

  /** The index has paired the next response of this record, or found no request for it. */
  paired(request: OpenRequest | undefined): void {
    this.#answered.push(request);
  }

  /** The index is about to open the next request of this record. */
  opening(request: OpenRequest, reusesId: boolean): void {
    this.#opened.push(request);
    if (reusesId) this.#clientFaults++;
    if (reusesId || (request.token !== undefined && this.links.requestWithToken(request.token))) this.#doubtful = true;
  }

  missedSomething(): void {
    this.#doubtful = true;
  }

  /** Takes a record that the index has just placed in `row`. */
  see(stored: WireRecord, number: number, row: number, unmasked: Unmasked | undefined): void {
    this.#reporter.mask = unmasked?.mask;
    try {
      const record = unmasked?.record ?? stored;
      if (!isTraffic(record)) this.#seeEvent(record, row);
      else if (record.type !== 'stderr' && isTraffic(stored)) this.#seeTraffic(record, stored, number, row);
    } catch (error) {
      // A value that is nested too deeply for a rule is still recorded.
      if (!(error instanceof RangeError)) throw error;
    }
    if (this.#answered.length > 0) this.#answered.length = 0;
    if (this.#opened.length > 0) this.#opened.length = 0;
  }

  #seeEvent(record: Exclude<WireRecord, Traffic>, row: number): void {
    const facts = this.#facts;
    if (record.type === 'end') this.#http.end(record.exchange, record.time, record.message === undefined);
    else if (record.type === 'unanswered') this.#cancel(record.id);
    if (record.type !== 'event') return;
    if (record.event === 'ready' && facts.handshakes === 0) facts.revision ??= knownRevision(record.revision);
    else if (record.event === 'error') this.#doubtful = true;
    else if (record.event === 'closed') facts.forget();
    else if (record.event === 'note') {
      const { shutdownWaitMs } = this.conversation.server.options;
      this.#reporter.each(facts.revision, row, (rule) => rule.note?.(record, shutdownWaitMs));
    }
  }

  #cancel(id: string): void {
    const asked = this.conversation.open.out.get(id)?.asked;
    if (asked) asked.cancelled = true;
  }

  #seeTraffic(record: Traffic, stored: Traffic, number: number, row: number): void {
    const { type, direction } = record;
    if (type === 'head' && direction === 'out') return this.#http.requestHead(record, row);
    const exchange = this.#http.exchangeOf(record);
    if (type !== 'line' && !exchange) return;
    if (exchange && type === 'head') return this.#http.responseHead(record, exchange);
    if (direction === 'out') return record.purpose ? undefined : this.#seeSent(contentOf(record), exchange);
    if (exchange && type === 'body') this.#http.body(record, exchange);
    if (record.purpose) return;
    if (exchange && type === 'sse') {
      if (isUnframed(record)) exchange.spoilt = 'unframed';
      if (!isWholeEvent(record)) return;
      this.#http.event(record, exchange, row);
      if (!carriesMessage(sseFieldsOf(record))) return;
    }
    this.#seeReceived(record, stored, number, row, exchange);
  }

  #seeSent({ value }: Content, exchange: JudgedExchange | undefined): void {
    const messages = messagesIn(value);
    const sound =
      messages.length > 0 &&
      messages.every(isWellFormed) &&
      (!Array.isArray(value) || this.#facts.revision === '2025-03-26');
    if (!sound) this.#clientFaults += Math.max(1, messages.length);
    let asked: Asked | undefined;
    let requests = 0;
    for (const message of messages) {
      const request = kindOf(message) === 'request' ? this.#opened[requests++] : undefined;
      if (request) asked = request.asked = this.#facts.ask(message);
      else if (message.method === 'notifications/initialized') this.#facts.opening = false;
      else if (message.method === 'notifications/cancelled') this.#cancel(idKey(dig(message.params, 'requestId')));
    }
    if (exchange && sound && !Array.isArray(value)) this.#http.posted(exchange, asked);
  }

  #seeReceived(
    record: Traffic,
    stored: Traffic,
    number: number,
    row: number,
    exchange: JudgedExchange | undefined,
  ): void {
    const { text, value } = contentOf(record);
    const single = isObject(value) && value.jsonrpc === '2.0' && kindOf(value) !== undefined;
    // What comes with a refusal may be from a proxy or a web framework.
    if (exchange && !single && (exchange.status < 200 || exchange.status >= 300)) return;
    if (!single || record.form === 'bytes' || (record.type === 'line' && !record.after))
      this.#seeOddity(record, text, value, row, exchange);
    if (exchange && record.type === 'body' && exchange.role === 'notification' && exchange.status < 300) return;
    const source = record === stored && single ? number : 0;
    if (single) return this.#seeMessage(value, stored.value, text, row, source, exchange, record.time);
    for (const message of messagesIn(value)) {
      if (message.jsonrpc === '2.0' || kindOf(message) === 'response')
        this.#seeMessage(message, message, text, row, source, exchange, record.time);
    }
  }

  #seeOddity(record: Traffic, text: string, value: unknown, row: number, exchange: JudgedExchange | undefined): void {
    const ended = record.type !== 'line' || !!record.after;
    const revision = exchange ? exchange.revision : this.#facts.revision;
    // A line that was cut off may end inside a character.
    const odd: SeenPayload = {
      carrier: exchange ? 'http' : 'stdout',
      text,
      value,
      utf8: record.form !== 'bytes' || !ended,
      ended,
      revision,
    };
    if (exchange && value === undefined && repliesIn(text).length > 0) exchange.spoilt ??= 'event';
    if (!exchange || record.type === 'sse') this.#reporter.payload(odd, row);
    else if (exchange.role === 'request' && exchange.mediaType === 'application/json') exchange.odd = odd;
  }

  /** `indexed` is the message as the index saw it, which knows tokens and ids in their masked form. */
  #seeMessage(
    message: JsonObject,
    indexed: unknown,
    text: string,
    row: number,
    source: SourceRecord,
    exchange: JudgedExchange | undefined,
    time: number,
  ): void {
    const facts = this.#facts;
    // A session on HTTP can outlive a connection, and a resumed stream repeats itself.
    const whole = !exchange || (!exchange.resumes && (exchange.role === 'request' || facts.handshakes === 1));
    const seen: SeenMessage = {
      message,
      text,
      method: '',
      body: NO_BODY,
      shape: undefined,
      revision: exchange?.asked ? exchange.asked.revision : facts.revision,
      asked: exchange?.asked,
      accountable: whole && !this.#doubtful,
      http: exchange,
      session: facts,
      page: undefined,
    };
    if (typeof message.method !== 'string') return this.#seeResponse(seen, row, source, time);
    seen.method = message.method;
    if (isObject(message.params)) seen.body = message.params;
    if (message.id === undefined)
      return this.#seeNotification(seen, isObject(indexed) ? indexed : message, row, source);
    this.#try('request', seen, row, source);
    facts.rememberServerRequest(idKey(message.id, text));
  }

  #seeNotification(seen: SeenMessage, indexed: JsonObject, row: number, source: SourceRecord): void {
    const { method, body } = seen;
    const isProgress = method === 'notifications/progress';
    if (this.#clientFaults > 0) seen.accountable = false;
    if (isProgress) seen.asked = this.links.requestWithToken(idKey(asObject(indexed.params).progressToken))?.asked;
    else if (body._meta !== undefined && isModern(seen.revision)) {
      const id = dig(indexed.params, '_meta', META.subscriptionId);
      if (id !== undefined) seen.asked = this.conversation.open.out.get(idKey(id))?.asked;
    }
    this.#try('notification', seen, row, source);
    const { asked } = seen;
    if (asked && isProgress && typeof body.progress === 'number') asked.progress = body.progress;
    else if (asked && method === ACKNOWLEDGED) asked.acknowledged = true;
    else if (method === 'notifications/tools/list_changed') this.#facts.outputSchemas.clear();
  }

  #seeResponse(seen: SeenMessage, recordRow: number, source: SourceRecord, time: number): void {
    const { rows } = this.sources;
    const { http } = seen;
    const { result, error } = seen.message;
    const request = this.#answered.shift();
    const asked = (seen.asked = request?.asked);
    if (http && (!asked || asked === http.asked)) http.answeredAt ??= time;
    if (!request || !asked) {
      if (this.#clientFaults > 0) {
        this.#clientFaults--;
        seen.accountable = false;
      }
      return this.#try(isObject(error) ? 'error' : 'response', seen, recordRow, source);
    }
    this.#facts.answer(asked, result);
    seen.revision = asked.revision;
    seen.method = asked.method || ' ';
    const { row } = request;
    if (result === undefined || (error ?? undefined) !== undefined)
      return this.#try(result === undefined && error !== undefined ? 'error' : 'response', seen, row, source);
    seen.body = asObject(result);
    let kind: MessageClass = 'result';
    const resultType = isModern(asked.revision) ? (asString(seen.body.resultType) ?? 'complete') : 'complete';
    if (resultType !== 'complete' || createdTaskId(result) !== undefined)
      kind = resultType === 'input_required' ? resultType : 'task';
    else if (asked.method.startsWith('tasks/') && rows.methodOf(rows.root(row)) === 'tools/call') {
      const answer = asked.method === 'tasks/update' ? undefined : answerIn(asked.method, seen.message);
      if (answer?.type === 'result') Object.assign(seen, { method: 'tools/call', body: asObject(answer.value) });
    } else seen.page = this.#facts.turnPage(asked.method, request.cursor, seen.body, seen.text);
    this.#try(kind, seen, row, source);
    const schema =
      kind === 'result' && seen.method === 'tools/call' && this.#facts.outputSchemas.get(rows.nameOf(rows.root(row)));
    if (schema && seen.body.isError !== true) this.#later.checkOutput(schema, seen, row, source);
  }

  #try(kind: MessageClass, seen: SeenMessage, row: number, source: SourceRecord): void {
    const rulebook = rulebookOf(seen.revision);
    const { rules, shape } = rulebook.ruleSetFor(kind, seen.method);
    const readsText = kind !== 'notification' || this.#notifications++ < NOTIFICATIONS_READ;
    seen.shape = shape;
    if (seen.text.length <= INLINE_CHARS) {
      this.#run(rules, seen, row);
      if (readsText) this.#run(rulebook.textRules, seen, row);
    } else if (seen.asked && seen.message.method === undefined)
      this.#later.run([...rules, ...rulebook.textRules], seen, row, source);
    else {
      // These rules depend on what has happened so far, and do not read the bulk of the message.
      this.#run(rules, seen, row);
      if (readsText) this.#later.run(rulebook.textRules, seen, row, source);
    }
  }

  #run(rules: PassiveRule[], seen: SeenMessage, row: number): void {
    for (const rule of rules) {
      const breach = rule.message?.(seen);
      if (breach) this.#reporter.report(rule, seen.revision, row, breach);
    }
  }
}
