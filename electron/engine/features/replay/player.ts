// Sends a fixture's requests on a connection of its own, and brings back the answers in the fixture's terms.
import type { Failure } from '#shared/api/servers';
import { isQuestion, methodOf } from '#shared/fixtures/answer';
import { isProtocolHeader, type Exchange, type Fixture } from '#shared/fixtures/fixture';
import { Minted } from '#shared/fixtures/minted';
import { changeAt, eachMessage, withoutSessionId, withoutTaskTimes } from '#shared/fixtures/stable';
import { objectText, withValue } from '#shared/json/edit';
import { compactJson } from '#shared/json/layout';
import { textAt } from '#shared/json/spans';
import { asStrings, dig, tryParse } from '#shared/json/value';
import { hasMask } from '#shared/secrets/masks';
import { isRunningTask, pollDelay } from '#shared/wire/answer';
import { overrideHeaders, type Header } from '#shared/wire/http-head';
import { ERROR_CODE, isModern, MODERN_REVISION, NEWEST_LEGACY_REVISION } from '#shared/wire/revisions';
import { errorOf, resultOf } from '../../client/channel';
import { connect, type Connection, type ReadyServer } from '../../client/connect';
import { initialize, RefusedError } from '../../client/negotiate';
import type { Message, Reply, SendOptions } from '../../client/peer';
import type { ServerSession } from '../../client/resume';
import { bodyText } from '../../model/payloads';
import { StreamableHttp } from '../../net/transports/streamable-http';
import { failureOf, failureText } from '../../system/failure';
import { pause } from '../../system/waiting';
import { FixtureSecrets, type SecretSources } from './secrets';

/** These turn down the credentials, the HTTP method or a header, and a pipe has none of those. */
const HTTP_ONLY_STATUSES = [401, 403, 405, 406, 407, 415, 431];
const CAPABILITY_FOR = {
  'elicitation/create': 'elicitation',
  'sampling/createMessage': 'sampling',
  'roots/list': 'roots',
};

/** What came of sending an exchange's request. `live` holds true bytes. */
export type Played = { row?: number } & (
  | { type: 'answered'; live: Exchange }
  /** `source` is the exchange whose live answer left this one nothing to continue. */
  | { type: 'skipped'; reason: string; source?: number }
  | { type: 'failed'; reason: string }
);

const succeeded = ({ response }: Exchange): boolean => textAt(response?.body ?? '', 'result') !== undefined;
const wasRefused = ({ response }: Exchange): boolean => (response?.status ?? 0) >= 400;

/** Only a refusal that is plainly about HTTP. Any other request is sent, and a failure of the server is never one. */
function testsHttp({ request, response }: Exchange): boolean {
  const status = response?.status ?? 0;
  if (status < 400 || status >= 500) return false;
  const body = tryParse(response?.body ?? '');
  const code = dig(body, 'error', 'code');
  if (code === ERROR_CODE.headerMismatch) return true;
  const wasUnread = (dig(body, 'id') ?? null) === null;
  return wasUnread && (HTTP_ONLY_STATUSES.includes(status) || (code !== undefined && request.headers !== undefined));
}

/** The server's requests in `during`, each with the client's answer. */
function questionsIn({ during }: Exchange): { method: string; answer?: string }[] {
  return during.flatMap(({ from, body }, position) => {
    if (from !== 'server' || !isQuestion(body)) return [];
    const id = textAt(body, 'id');
    const answer = during.find(
      (later, at) => at > position && later.from === 'client' && textAt(later.body, 'id') === id,
    );
    return [{ method: methodOf(body), answer: answer?.body }];
  });
}

/** The usual advice, to pin another revision, does not help when a fixture decides the revision. */
export function replayFailure(error: unknown): Failure {
  const failure = failureOf(error);
  const advice = "A replay speaks its fixture's revision. Record the fixture again, or correct the revision in it.";
  if (failure.cause !== 'revision') return failure;
  const reply = error instanceof Error && error.cause instanceof RefusedError ? error.cause.reply : undefined;
  const supported = reply && asStrings(dig(errorOf(reply), 'data', 'supported')).join(', ');
  return { ...failure, hint: supported ? `It supports ${supported}. ${advice}` : advice };
}

export class Player {
  #connection: Connection | undefined;
  readonly secrets: FixtureSecrets;
  readonly #minted = new Minted();
  /** The position of the fixture's `initialize`, or -1. */
  readonly #opening: number;
  readonly #revision: string;
  /** A fixture that names no revision takes whichever the server offers. */
  readonly #isPinned: boolean;
  #handshake: Reply[] = [];
  readonly #isAsked: boolean;
  #closed = false;
  #questions: ReturnType<typeof questionsIn> = [];
  #during: Exchange['during'] = [];
  #listed = false;
  /** Why a question of the current exchange could not be given its recorded answer. */
  #unanswerable: string | undefined;

  constructor(
    private readonly fixture: Fixture,
    private readonly server: ReadyServer,
    sources: SecretSources,
  ) {
    const { exchanges } = fixture;
    const { config, sink } = server;
    this.secrets = new FixtureSecrets(fixture, config.target, sink.vault.forServer(config.id), sources);
    const first = exchanges.findIndex(({ request }) => methodOf(request.body) !== 'server/discover');
    const opening = exchanges[first];
    const looksModern = () => exchanges.some(({ response }) => textAt(response?.body ?? '', 'result', 'resultType'));
    const named = fixture.revision ?? (config.options.protocol === 'auto' ? undefined : config.options.protocol);
    const protocol = named ?? (looksModern() ? MODERN_REVISION : NEWEST_LEGACY_REVISION);
    this.#opening = opening && !isModern(protocol) && methodOf(opening.request.body) === 'initialize' ? first : -1;
    this.#revision = protocol;
    this.#isPinned = named !== undefined || isModern(protocol);
    this.#isAsked = exchanges.some(({ during }) => during.some(({ from }) => from === 'client'));
  }

  get connection(): Connection {
    if (!this.#connection) throw new Error('The replay has not connected.');
    return this.#connection;
  }

  async open(resume?: ServerSession, opening = this.fixture.exchanges[this.#opening]): Promise<void> {
    const { config } = this.server;
    const options = { ...config.options, protocol: this.#isPinned ? this.#revision : 'auto', logLevel: undefined };
    const introduction = {
      params: (own: string) => this.#introduction(own),
      onReply: (reply: Reply) => void this.#handshake.push(reply),
    };
    this.secrets.expect(opening);
    this.#connection = connect(
      { ...this.server, config: { ...config, options } },
      {
        origin: 'replay',
        resume,
        handshake: isModern(this.#revision)
          ? undefined
          : (channel) => initialize(channel, this.#revision, introduction),
        intercept: this.secrets.intercept,
        onRequest: (request) => this.#answer(request),
      },
    );
    await this.connection.opened;
    if (this.#isAsked) await this.connection.awaitStreams();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#connection?.close({ endSession: !this.server.keepsSession });
  }

  /** Starts a new process or a new session. */
  async #reconnect(first: Exchange): Promise<void> {
    this.secrets.expect(undefined);
    await this.connection.close({ endSession: true });
    if (this.#closed) return;
    this.#handshake = [];
    this.#listed = false;
    await this.open(undefined, methodOf(first.request.body) === 'initialize' ? first : undefined);
  }

  #introduction(own: string): string {
    const { exchanges, capabilities } = this.fixture;
    const recorded = textAt(exchanges[this.#opening]?.request.body ?? '', 'params');
    if (recorded)
      return withValue(this.secrets.fill(recorded), ['protocolVersion'], textAt(own, 'protocolVersion') ?? '""');
    const asked = new Set(exchanges.flatMap(questionsIn).map(({ method }) => method));
    const needed = Object.entries(CAPABILITY_FOR).flatMap(([method, name]): [string, string][] =>
      asked.has(method) ? [[name, '{}']] : [],
    );
    return withValue(own, ['capabilities'], capabilities ?? objectText(needed));
  }

  /** Gives the recorded answer. Without one, the connection refuses as usual. */
  #answer({ text }: Message): boolean {
    const method = methodOf(text);
    const at = this.#questions.findIndex((question) => question.method === method);
    // A server may ask for the roots whenever it likes, so only a recorded request for them belongs to the call.
    if (!isQuestion(text) || (at < 0 && method === 'roots/list')) return false;
    const id = String(this.#during.length + 1);
    this.#during.push({ from: 'server', body: withValue(this.#minted.asRecorded(compactJson(text)), ['id'], id) });
    const answer = at < 0 ? undefined : this.#questions.splice(at, 1)[0]?.answer;
    if (answer === undefined) return false;
    this.#unanswerable ??= this.secrets.obstacleTo(answer);
    if (this.#unanswerable) return false;
    this.#during.push({ from: 'client', body: withValue(answer, ['id'], id) });
    const filled = this.#minted.asLive(this.secrets.fill(answer));
    void this.connection.channel.send(withValue(filled, ['id'], textAt(text, 'id') ?? 'null'));
    return true;
  }

  /** Recorded headers go as they are. A request that the server refused gets none that it lacked. */
  async #headers(exchange: Exchange): Promise<((sent: string) => SendOptions) | undefined> {
    const { channel, transport } = this.connection;
    if (!(transport instanceof StreamableHttp)) return undefined;
    const { headers = [], body } = exchange.request;
    const all = headers
      .filter(([name]) => isProtocolHeader(name))
      .map(([name, value]): Header => [name, this.secrets.fillHeader(value)]);
    const recorded = all.filter(([, value]) => !hasMask(value)).map((header) => this.#minted.liveHeader(header, body));
    const complete = recorded.length > 0 && recorded.length === all.length;
    if (complete && wasRefused(exchange)) {
      const { client } = transport;
      const given = overrideHeaders(transport.postHeaders({}), recorded);
      return (sent) => ({ verbatim: { method: 'POST', headers: client.headersFor(client.url, given, sent) } });
    }
    if (!channel.modern) return undefined;
    const hasMirrored = complete && recorded.some(([name]) => name === 'mcp-method');
    if (!this.#listed && methodOf(body) === 'tools/call' && !hasMirrored) {
      this.#listed = true;
      await this.connection.list('tools');
    }
    const mirrored = recorded.filter(([name]) => name.startsWith('mcp-'));
    return (sent) => ({ headers: overrideHeaders(channel.headersFor(sent, tryParse(sent)), mirrored) });
  }

  /** Sends the request under new ids. The reply has the recorded ones again. */
  async #send(exchange: Exchange, signal: AbortSignal): Promise<Reply> {
    const { channel } = this.connection;
    const filled = eachMessage(this.secrets.fill(exchange.request.body), (message) => this.#minted.asLive(message));
    // Only a request that was meant to fail may lack its `_meta`.
    const meantToFail = exchange.response?.body !== undefined && !succeeded(exchange);
    const complete = meantToFail ? filled : channel.complete(filled);
    const headersFor = await this.#headers(exchange);
    const recordedIds = new Map<string, string>();
    const text = eachMessage(complete, (message) =>
      changeAt(message, ['id'], (id) => {
        if (id === 'null') return id;
        recordedIds.set(String(++channel.lastId), id);
        return String(channel.lastId);
      }),
    );
    this.secrets.expect(exchange, recordedIds);
    const reply = await channel.send(text, { ...headersFor?.(text), signal, expectsAnswer: meantToFail });
    this.secrets.expect(undefined);
    if (reply.type !== 'response') return reply;
    return {
      ...reply,
      text: eachMessage(compactJson(reply.text), (message) => changeAt(message, ['id'], (id) => recordedIds.get(id))),
    };
  }

  /** Polls for as long as the task has not come as far as it had in the recording. */
  async #poll(exchange: Exchange, signal: AbortSignal): Promise<Reply> {
    const { channel, config } = this.connection;
    const wanted = dig(tryParse(exchange.response?.body ?? ''), 'result', 'status');
    const settles = wanted !== undefined && wanted !== 'working' && (wanted !== 'input_required' || channel.modern);
    const deadline = performance.now() + config.options.timeoutMs;
    for (;;) {
      const reply = await this.#send(exchange, signal);
      const task = resultOf(reply);
      const status = dig(task, 'status');
      const behind = status !== wanted && isRunningTask(status);
      if (!settles || !behind || performance.now() > deadline) return reply;
      await pause(Math.min(pollDelay(task, 0), deadline - performance.now()), signal);
      if (signal.aborted || !this.connection.isOpen) return reply;
    }
  }

  #played(index: number, exchange: Exchange, reply: Reply): Played {
    const { row, http } = reply;
    if (this.#unanswerable) return { type: 'failed', row, reason: this.#unanswerable };
    if (reply.type === 'unanswered' && !(http && wasRefused(exchange))) {
      const reason = this.secrets.short.mask(failureText(this.connection.masked(reply.failure)));
      return { type: 'failed', row, reason };
    }
    const { request, response } = exchange;
    const content = http?.body?.text ? bodyText(http.body) : undefined;
    // A notification needs no answer, so the body of its HTTP response counts only where one was recorded.
    let body = reply.type === 'unanswered' || response?.body !== undefined ? content : undefined;
    if (reply.type === 'response') {
      const text = compactJson(reply.text);
      this.secrets.learn(exchange, { request, during: this.#during, response: { body: text } });
      body = withoutTaskTimes(this.#minted.learn(index, request.body, response?.body ?? '', text));
    }
    const { transport } = this.connection;
    const overHttp = transport instanceof StreamableHttp;
    if (overHttp) body &&= withoutSessionId(body, transport.sessionId);
    const status = overHttp ? http?.status : undefined;
    return { type: 'answered', row, live: { request, during: this.#during, response: { status, body } } };
  }

  /** Exchanges are played in order, on the open connection. */
  async play(index: number, exchange: Exchange, signal: AbortSignal): Promise<Played> {
    const { body } = exchange.request;
    const method = methodOf(body);
    if (exchange.reconnect && index > 0) {
      try {
        await this.#reconnect(exchange);
      } catch (error) {
        return { type: 'failed', reason: failureText(replayFailure(error)) };
      }
    }
    this.#during = [];
    this.#unanswerable = undefined;
    this.#questions = questionsIn(exchange);
    if (index < this.#opening) return { type: 'skipped', reason: 'It only probed for a newer revision.' };
    const opens = index === this.#opening || (!!exchange.reconnect && method === 'initialize');
    if (opens || (method === 'notifications/initialized' && this.#handshake[1])) {
      const reply = this.#handshake[Number(!opens)];
      if (!reply) return { type: 'skipped', reason: 'The session was already open.' };
      const text = reply.type === 'response' && withValue(reply.text, ['id'], textAt(body, 'id') ?? '1');
      return this.#played(index, exchange, text ? { ...reply, text } : reply);
    }
    if (testsHttp(exchange) && this.connection.transport?.kind !== 'http')
      return { type: 'skipped', reason: 'It expects a refusal that only Streamable HTTP gives.' };
    const source = this.#minted.brokenSource(body);
    if (source !== undefined) {
      // Whatever this one minted is missing too.
      this.#minted.learn(source, body, exchange.response?.body ?? '', '{}');
      const reason = `It continues exchange ${source + 1}, whose answer left nothing to continue.`;
      return { type: 'skipped', source, reason };
    }
    const obstacle = this.connection.isOpen ? this.secrets.obstacleTo(body) : 'The server has gone away.';
    if (obstacle) return { type: 'failed', reason: obstacle };
    const reply = await (method === 'tasks/get' ? this.#poll(exchange, signal) : this.#send(exchange, signal));
    return this.#played(index, exchange, reply);
  }
}
