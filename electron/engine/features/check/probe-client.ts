import { formatDuration } from '#shared/format';
import { withoutValue, withValue } from '#shared/json/edit';
import { asArray, asString, dig, tryParse, type JsonObject } from '#shared/json/value';
import type { TransportKind } from '#shared/servers/describe';
import { overrideHeaders, type Header } from '#shared/wire/http-head';
import { LISTS, type ListKind } from '#shared/wire/lists';
import { isModern } from '#shared/wire/revisions';
import { errorOf, replyFailure, resultOf } from '../../client/channel';
import type { Connection } from '../../client/connect';
import { clientInfo, messageText, withRequestMeta } from '../../client/envelope';
import type { Handshake } from '../../client/negotiate';
import type { Reply } from '../../client/peer';
import type { HttpResponse } from '../../net/http/client';
import { LegacySse } from '../../net/transports/legacy-sse';
import { StreamableHttp } from '../../net/transports/streamable-http';
import { FailureError, failureOf } from '../../system/failure';
import type { Connector } from './connector';
import { served, Unclear, type ProbeAnswer } from './expect';

/** After so many connections that hung or would not open, the rest of the probes is not tried. */
const MAX_STALLS = 2;
const GAVE_UP = 'The server has stopped answering.';

/** What is wrong with a request on purpose. A value of `undefined` leaves the header or member out. */
export interface Deviation {
  params?: JsonObject;
  /** Members of `_meta`, as JSON text. */
  meta?: Record<string, string | undefined>;
  headers?: Record<string, string | undefined>;
  /** The answer takes no work, so silence or an exit is the server's fault. */
  owed?: boolean;
}

const answerOf = (reply: Reply): ProbeAnswer => ({
  row: reply.row,
  http: reply.http,
  result: resultOf(reply),
  error: errorOf(reply),
});

const httpOf = ({ transport }: Connection): StreamableHttp | LegacySse | undefined =>
  transport instanceof StreamableHttp || transport instanceof LegacySse ? transport : undefined;

const withChanges = (headers: Header[], changes: NonNullable<Deviation['headers']>): Header[] =>
  overrideHeaders(
    headers,
    Object.entries(changes).map(([name, value = '']): Header => [name, value]),
  ).filter(([name, value]) => value !== '' || !(name in changes));

/** A server in one era, for the probes to work on. It connects again when a probe has cost the connection. */
export class ProbeClient {
  readonly revision: string;
  readonly transport: TransportKind;
  readonly capabilities: JsonObject;
  readonly stateful: boolean;
  /** What the next requests are for. The log says so before the first of them. */
  purpose: string | undefined;
  #stalls = 0;
  #control: string | undefined;
  /** Where the server's redirects lead. */
  #url: URL | undefined;

  constructor(
    private readonly connector: Connector,
    private connection: Connection,
    private readonly handshake: Handshake | undefined,
  ) {
    const { channel, transport, capabilities } = connection;
    this.revision = channel.revision ?? '';
    this.transport = transport?.kind ?? 'stdio';
    this.capabilities = capabilities;
    this.stateful = transport instanceof StreamableHttp && transport.sessionId !== undefined;
  }

  get modern(): boolean {
    return isModern(this.revision);
  }

  get overHttp(): boolean {
    return this.transport === 'http' || this.transport === 'sse';
  }

  get gaveUp(): boolean {
    return this.#stalls >= MAX_STALLS;
  }

  get declaredLists(): ListKind[] {
    return (['tools', 'prompts', 'resources'] as const).filter((kind) => this.capabilities[kind]);
  }

  /** `status` where the 2026 revision names one for an error, which it does on HTTP only. */
  modernStatus(status: number): number | undefined {
    return this.modern && this.overHttp ? status : undefined;
  }

  async live(): Promise<Connection> {
    this.connector.signal.throwIfAborted();
    if (this.gaveUp) throw new Unclear(GAVE_UP);
    return this.connection.isOpen ? this.connection : this.#reconnect(this.handshake);
  }

  #announce(): void {
    if (this.purpose) this.connection.recorder.note(`Checking ${this.purpose}`);
    this.purpose = undefined;
  }

  async #reconnect(handshake: Handshake | undefined): Promise<Connection> {
    try {
      return (this.connection = await this.connector.dial(handshake));
    } catch (error) {
      this.#stalls++;
      throw new Unclear(`Connecting again failed. ${failureOf(error).message}`);
    }
  }

  /** The headers of an ordinary request, the person's own included. */
  async usualHeaders(): Promise<Header[]> {
    const http = httpOf(await this.live());
    return http?.client.headersFor(http.client.url, http.postHeaders({})) ?? [];
  }

  #postUrl(http: StreamableHttp | LegacySse): URL {
    return http instanceof LegacySse ? http.endpoint : (this.#url ?? http.client.url);
  }

  async #send(method: string, { params, meta = {}, headers }: Deviation = {}): Promise<Reply> {
    const connection = await this.live();
    this.#announce();
    const { channel } = connection;
    const dressed = withRequestMeta(params && JSON.stringify(params), channel.options, channel.revision);
    let text = messageText(channel.lastId + 1, method, dressed);
    for (const [key, value] of Object.entries(meta)) {
      const path = ['params', '_meta', key];
      text = value === undefined ? withoutValue(text, path) : withValue(text, path, value);
    }
    const http = httpOf(connection);
    if (!http || !headers) return channel.send(text, { uncancellable: true });
    const url = this.#postUrl(http);
    const generated = http.postHeaders({ headers: channel.headersFor(text, tryParse(text)) });
    const verbatim = {
      url,
      method: 'POST',
      headers: withChanges(http.client.headersFor(url, generated, text), headers),
    };
    return channel.send(text, { verbatim, uncancellable: true });
  }

  async ask(method: string, deviation: Deviation = {}): Promise<ProbeAnswer> {
    let reply = await this.#send(method, deviation);
    if (deviation.owed && reply.type === 'unanswered' && !this.connection.isOpen && !this.overHttp) {
      // Only a second exit on a new process shows that this request is the cause.
      reply = await this.#send(method, deviation);
      if (reply.type === 'unanswered' && !this.connection.isOpen)
        return { row: reply.row, silence: 'no answer: the server exited, and did so again when it was repeated' };
    }
    if (reply.type !== 'unanswered' || (reply.reason === 'failed' && (reply.http?.status ?? 0) >= 300))
      return answerOf(reply);
    if (reply.reason === 'timeout' && (await this.#stillAnswers(method)) && deviation.owed) {
      const waited = formatDuration(this.connection.config.options.timeoutMs);
      return { row: reply.row, silence: `no answer in ${waited}, although a later request was answered` };
    }
    throw new Unclear(`${method} got no answer. ${reply.failure.message}`, reply.row);
  }

  get #plainMethods(): string[] {
    return [this.modern ? 'server/discover' : 'ping', ...this.declaredLists.map((kind) => LISTS[kind].method)];
  }

  async #stillAnswers(ignored: string): Promise<boolean> {
    const method = this.#control ?? this.#plainMethods.find((plain) => plain !== ignored);
    if (method === undefined) return false;
    if ((await this.#send(method)).type === 'response') return true;
    this.#stalls++;
    await this.connector.hangUp();
    return false;
  }

  /** A harmless method that is known to work, so that a refusal of it with a deviation is due to the deviation. */
  async control(): Promise<string> {
    for (const method of this.#plainMethods) {
      if (this.#control !== undefined) break;
      const answer = answerOf(await this.#send(method));
      if (served(answer)) [this.#control, this.#url] = [method, answer.http?.url];
    }
    if (this.#control === undefined)
      throw new Unclear('No ordinary request succeeds, so a refusal would prove nothing.');
    return this.#control;
  }

  async askControl(deviation: Deviation): Promise<ProbeAnswer> {
    return this.ask(await this.control(), deviation);
  }

  /** The identities of all entries, in order. */
  async listed(kind: ListKind): Promise<{ keys: unknown[]; row?: number }> {
    const { member, key } = LISTS[kind];
    this.#announce();
    const { pages, problem } = await (await this.live()).list(kind);
    if (problem) throw new Unclear(`The list is incomplete. ${problem.failure.message}`, problem.reply.row);
    const entries = pages.flatMap(({ value }) => asArray(dig(value, 'result', member)));
    return { keys: entries.map((entry) => dig(entry, key)), row: pages[0]?.row };
  }

  /** An HTTP request without a message, of which only the head of the response is awaited. */
  async askHead(method: string, headers: Header[]): Promise<ProbeAnswer> {
    this.#announce();
    await this.control();
    const connection = await this.live();
    const http = httpOf(connection);
    if (!http) throw new Unclear('The server is not on HTTP.');
    const url = method === 'GET' && http instanceof LegacySse ? http.client.url : this.#postUrl(http);
    const streaming = new AbortController();
    const signal = AbortSignal.any([
      streaming.signal,
      AbortSignal.timeout(Math.ceil(connection.config.options.timeoutMs)),
    ]);
    const answer: ProbeAnswer = { row: 0 };
    const onHead = (response: HttpResponse) => {
      answer.http = response;
      if (method === 'GET' && response.status === 200) streaming.abort();
    };
    const request = { url, method, headers: overrideHeaders([['Host', url.host]], headers), signal, onHead };
    await http.client.verbatim({ ...request, onRow: (row) => (answer.row = row) }).catch((error: unknown) => {
      const why = signal.aborted ? '' : failureOf(error).message;
      if (!answer.http) throw new Unclear(`${method} got no answer. ${why}`.trim(), answer.row);
    });
    return answer;
  }

  /**
   * Asks as a 2026 client does that has only just arrived. On a pipe that takes a new process, because a server may
   * settle the revision with the first message that it reads.
   */
  async askOnArrival(deviation: Deviation): Promise<ProbeAnswer> {
    const method = await this.control();
    if (this.overHttp) return this.ask(method, deviation);
    this.#announce();
    const { revision, capabilities } = this;
    await this.#reconnect(async (channel) => {
      channel.revision = revision;
      return { revision, capabilities };
    });
    return this.ask(method, deviation).finally(() => this.connector.hangUp());
  }

  /** Sends `initialize` as the first message of another connection, which goes no further. */
  async offer(protocolVersion: string): Promise<ProbeAnswer> {
    if (this.gaveUp) throw new Unclear(GAVE_UP);
    this.#announce();
    let reply: Reply | undefined;
    await this.connector
      .dial(async (channel) => {
        const params = { protocolVersion, capabilities: {}, clientInfo: clientInfo(channel.options) };
        reply = await channel.request('initialize', JSON.stringify(params), { uncancellable: true });
        const revision = asString(dig(resultOf(reply), 'protocolVersion'));
        if (revision === undefined) throw new FailureError(replyFailure(reply, 'initialize'));
        return { revision, capabilities: {} };
      })
      .catch(() => {});
    await this.connector.hangUp();
    if (!reply || (reply.type === 'unanswered' && !reply.http))
      throw new Unclear('initialize got no answer.', reply?.row);
    return answerOf(reply);
  }

  /** Closes a connection whose session a probe has ended. */
  async dropSession(): Promise<void> {
    this.connection.recorder.record({ type: 'event', event: 'session-ended', message: 'The session has ended.' });
    await this.connection.close();
  }
}
