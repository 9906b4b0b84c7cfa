import { setMaxListeners } from 'node:events';
import type { Failure } from '#shared/api/servers';
import { objectText, quote } from '#shared/json/edit';
import { asArray, dig, type JsonObject } from '#shared/json/value';
import type { ServerConfig } from '#shared/servers/config';
import { TRANSPORT_NAMES } from '#shared/servers/describe';
import { LISTS, type ListKind } from '#shared/wire/lists';
import { Pager } from '#shared/wire/pages';
import { Authorizer } from './auth/authorizer';
import { FailureError, failureOf, failureText } from '../system/failure';
import type { Recorder } from '../recording/recorder';
import { StreamableHttp } from '../net/transports/streamable-http';
import type { Receiver, Transport } from '../net/transports/transport';
import { Channel, replyFailure, resultOf } from './channel';
import { open } from './open';
import type { Message, Reply } from './peer';
import type { Offer } from './printed-url';
import type { ServerSession } from './resume';
import { ServerRequests, type Ask } from './server-requests';

export interface ConnectionHandlers {
  /** Puts a server's question to the person. Without it, every question is refused. */
  ask?: Ask;
  /** Returns true if it answers the server's request itself. */
  onRequest?(request: Message): boolean;
  onNotification?(notification: Message): void;
  /**
   * A command has printed a URL, and stays silent on stdio. With `wait` it is left running for as long as it takes, so
   * that the URL can be used. Otherwise opening fails: at once if the offer is sure, or else at the timeout.
   */
  onOffer?: (offer: Offer) => 'wait' | undefined;
  /** The server went away after the connection had opened. */
  onLost?(failure: Failure): void;
}

export interface Pages {
  pages: (Message & { row: number })[];
  /** Why the listing is incomplete, with the reply that ended it. */
  problem?: { failure: Failure; reply: Reply };
}

/** One connection to one server, from starting it to ending it. The window and the command line both use it. */
export class Connection {
  readonly channel: Channel;
  readonly serverRequests: ServerRequests;
  /** For a server at a URL. */
  readonly auth: Authorizer | undefined;
  capabilities: JsonObject = {};
  #state: 'opening' | 'open' | 'closed' = 'opening';
  #closed: Promise<void> | undefined;
  #session: ServerSession | undefined;
  #lost: Failure | undefined;
  readonly #closing = new AbortController();
  readonly #owned: Pick<Transport, 'close'>[] = [];

  constructor(
    readonly config: ServerConfig,
    readonly recorder: Recorder,
    private readonly handlers: ConnectionHandlers = {},
  ) {
    this.channel = new Channel(recorder, config.options, {
      onRequest: (request) => {
        if (!handlers.onRequest?.(request)) void this.serverRequests.handle(request);
      },
      onNotification: (notification) => {
        this.serverRequests.notice(notification.value);
        handlers.onNotification?.(notification);
      },
    });
    this.serverRequests = new ServerRequests(this.channel, handlers.ask);
    const { target, options } = config;
    if (target.kind === 'url')
      this.auth = new Authorizer({
        recorder,
        target,
        options,
        holding: (work) => this.channel.peer.holding(work),
        onSignedOut: (failure) => this.lose(failure),
      });
    setMaxListeners(0, this.closing);
  }

  get isOpen(): boolean {
    return this.#state === 'open';
  }

  /** Aborted when the connection closes. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  get transport(): Transport | undefined {
    return this.channel.peer.transport;
  }

  /** Throws a `FailureError` whose text is masked, once everything that was started has ended. */
  async open(session?: ServerSession): Promise<void> {
    const { channel, config, recorder } = this;
    this.#session = session;
    const receiver: Receiver = {
      onMessage: (content) => channel.peer.receive(content),
      onAside: (content, flaw) => channel.peer.receiveAside(content, flaw),
      onLoss: (failure) => channel.peer.failTimed(failure),
      onClose: (failure) => this.lose(failure),
    };
    try {
      const { revision, capabilities } = await open({
        config,
        channel,
        receiver,
        session,
        auth: this.auth,
        onOffer: this.handlers.onOffer,
        own: (resource) => this.#own(resource),
      });
      const transport = this.transport?.kind;
      if (!transport) throw new FailureError(this.#lost ?? { message: 'The connection was closed.' });
      this.capabilities = capabilities;
      this.#state = 'open';
      recorder.record({
        type: 'event',
        event: 'ready',
        transport,
        revision,
        message: `${session ? 'Resumed the session' : 'Connected'} over ${TRANSPORT_NAMES[transport]}, revision ${revision}`,
      });
    } catch (error) {
      const failure = this.masked(failureOf(error));
      if (this.#state !== 'closed') recorder.record({ type: 'event', event: 'error', message: failureText(failure) });
      await this.close();
      throw Object.assign(new FailureError(failure), { cause: error });
    }
    if (this.capabilities.logging && !session) await this.sendLogLevel();
  }

  /** In the 2026 era the level goes with each request, and nothing is sent here. */
  async sendLogLevel(): Promise<Reply | undefined> {
    const { logLevel } = this.config.options;
    return logLevel && !this.channel.modern
      ? this.channel.request('logging/setLevel', objectText({ level: quote(logLevel) }))
      : undefined;
  }

  /** Throws, with secrets masked, unless `reply` is absent or holds a result. */
  expectResult(reply: Reply | undefined, method: string): void {
    if (reply && resultOf(reply) === undefined) throw new FailureError(this.masked(replyFailure(reply, method)));
  }

  /** In the 2025 era over HTTP, opens the GET stream and fetches what was missed. Resolves once the server has answered. */
  async openStreams(): Promise<void> {
    const { transport } = this;
    if (!(transport instanceof StreamableHttp) || this.channel.modern) return;
    void transport.keepCookies();
    for (const lastEventId of this.#session?.interrupted ?? []) void transport.recover(lastEventId);
    await transport.listen(this.#session?.lastEventId);
  }

  masked({ message, hint, output, ...rest }: Failure): Failure {
    const { vault } = this.recorder;
    return {
      ...rest,
      message: vault.mask(message),
      hint: hint && vault.mask(hint),
      output: output && vault.mask(output),
    };
  }

  async #own<T extends Pick<Transport, 'close'>>(resource: T): Promise<T> {
    if (this.#state === 'closed') {
      await resource.close();
      throw new FailureError({ message: 'The connection was closed.' });
    }
    this.#owned.push(resource);
    return resource;
  }

  lose(failure: Failure): void {
    this.#lost = failure;
    this.channel.peer.detach('failed', failure);
    if (failure.cause === 'session-lost')
      this.recorder.record({ type: 'event', event: 'session-ended', message: failure.message });
    if (!this.isOpen) return;
    void this.close();
    this.handlers.onLost?.(this.masked(failure));
  }

  /** Asks for every page. */
  async list(kind: ListKind, signal?: AbortSignal): Promise<Pages> {
    const { method } = LISTS[kind];
    const pager = new Pager(kind);
    const pages: Pages['pages'] = [];
    for (;;) {
      const reply = await this.channel.request(
        method,
        pager.cursor === undefined ? undefined : objectText({ cursor: quote(pager.cursor) }),
        { signal },
      );
      const result = resultOf(reply);
      if (reply.type !== 'response' || result === undefined)
        return { pages, problem: { reply, failure: replyFailure(reply, method) } };
      const more = pager.advance(result);
      if (!pager.repeatedPage) pages.push(reply);
      if (more && this.isOpen) continue;
      if (kind === 'tools' && this.channel.mirrorsHeaders) {
        const tools = pages.flatMap(({ value }) => asArray(dig(value, 'result', 'tools')));
        this.channel.inputSchemas = new Map(tools.map((tool) => [dig(tool, 'name'), dig(tool, 'inputSchema')]));
      }
      return {
        pages,
        problem: pager.problem === undefined ? undefined : { reply, failure: { message: pager.problem } },
      };
    }
  }

  close({ endSession = false } = {}): Promise<void> {
    return (this.#closed ??= this.#close(endSession));
  }

  async #close(endSession: boolean): Promise<void> {
    const { transport } = this;
    this.#state = 'closed';
    this.channel.peer.detach('failed', { message: 'The connection was closed before an answer came.' });
    this.serverRequests.withdrawAll();
    this.#closing.abort();
    await this.auth?.close();
    if (transport instanceof StreamableHttp) {
      if (endSession) await transport.endSession();
      await transport.keepCookies();
    }
    await Promise.all(this.#owned.map((resource) => resource.close()));
    this.recorder.record({ type: 'event', event: 'closed', message: 'Disconnected' });
  }
}
