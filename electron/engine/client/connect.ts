import { setMaxListeners } from 'node:events';
import type { SignOutResult } from '#shared/api/auth';
import type { Failure } from '#shared/api/servers';
import { objectText, quote } from '#shared/json/edit';
import { asArray, dig, type JsonObject } from '#shared/json/value';
import type { Origin } from '#shared/log/rows';
import type { ServerConfig } from '#shared/servers/config';
import { TRANSPORT_NAMES } from '#shared/servers/describe';
import { LISTS, type ListKind } from '#shared/wire/lists';
import { Pager } from '#shared/wire/pages';
import { StreamableHttp } from '../net/transports/streamable-http';
import type { Receiver, Transport } from '../net/transports/transport';
import { Recorder, type Sink } from '../recording/recorder';
import type { RecordData } from '../recording/records';
import { failed, FailureError, failureOf, failureText, maskedFailure } from '../system/failure';
import { settlesWithin } from '../system/waiting';
import { Authorizer, type Attendant } from './auth/authorizer';
import { Channel, replyFailure, resultOf } from './channel';
import { open, type OpenOptions } from './open';
import type { Message, Reply } from './peer';
import { ServerRequests, type Ask } from './server-requests';

const STREAM_WAIT_MS = 100;

/** A server that can be connected to, with the place where its traffic goes. */
export interface ReadyServer {
  /** With its secrets and variables filled in. */
  config: ServerConfig;
  /** As the recording describes it. */
  shown: ServerConfig;
  sink: Sink;
  attendant?: Attendant;
  /** Whether its session is left alive at the end, for a later command to resume. */
  keepsSession?: boolean;
}

interface ConnectOptions extends OpenOptions {
  origin?: Origin;
  /** What the log says before anything is sent. */
  notes?: (string | undefined)[];
  /** Request ids go on after this one. */
  lastId?: number;
  /** Sees, and may change, each record before it is stored. */
  intercept?: (data: RecordData) => RecordData;
  /** Puts a server's question to the person. Without it, every question is refused. */
  ask?: Ask;
  /** Returns true if it answers the server's request itself. */
  onRequest?(request: Message): boolean;
  onNotification?(notification: Message): void;
  /** The server went away after the connection had opened. */
  onLost?(failure: Failure): void;
}

export interface Pages {
  pages: (Message & { row: number })[];
  /** Why the listing is incomplete, with the reply that ended it. */
  problem?: { failure: Failure; reply: Reply };
}

/** One connection to one server, from starting it to ending it. */
class Connection {
  readonly config: ServerConfig;
  readonly recorder: Recorder;
  /** Rejects with a `FailureError` whose text is masked, once everything that was started has ended. */
  readonly opened: Promise<void>;
  readonly channel: Channel;
  readonly serverRequests: ServerRequests;
  /** For a server at a URL. */
  readonly auth: Authorizer | undefined;
  capabilities: JsonObject = {};
  #state: 'opening' | 'open' | 'closed' = 'opening';
  #closed: Promise<void> | undefined;
  #lost: Failure | undefined;
  readonly #closing = new AbortController();
  readonly #owned: Pick<Transport, 'close'>[] = [];

  constructor(
    { config, shown, sink, attendant }: ReadyServer,
    private readonly how: ConnectOptions,
  ) {
    const { origin, resume, intercept, notes = [], lastId = 0 } = how;
    const recorder = new Recorder(sink, config, { shown, origin, resumes: resume?.connection, intercept });
    this.config = config;
    this.recorder = recorder;
    for (const note of notes) if (note) recorder.note(note);
    this.channel = new Channel(recorder, config.options, {
      onRequest: (request) => {
        if (!how.onRequest?.(request)) void this.serverRequests.handle(request);
      },
      onNotification: (notification) => {
        this.serverRequests.notice(notification.value);
        how.onNotification?.(notification);
      },
    });
    this.channel.lastId = lastId;
    this.serverRequests = new ServerRequests(this.channel, how.ask);
    const { target, options } = config;
    if (target.kind === 'url')
      this.auth = new Authorizer({
        recorder,
        target,
        options,
        attendant,
        holding: (work) => this.channel.peer.holding(work),
        onSignedOut: (failure) => this.lose(failure),
      });
    setMaxListeners(0, this.closing);
    this.opened = this.#open();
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

  async #open(): Promise<void> {
    const { channel, config, recorder, auth, how } = this;
    const receiver: Receiver = {
      onMessage: (content) => channel.peer.receive(content),
      onAside: (content, flaw) => channel.peer.receiveAside(content, flaw),
      onLoss: (failure) => channel.peer.failTimed(failure),
      onClose: (failure) => this.lose(failure),
    };
    try {
      const opener = { ...how, config, channel, receiver, auth };
      const { revision, capabilities } = await open({ ...opener, own: (resource) => this.#own(resource) });
      const transport = this.transport?.kind;
      if (!transport) throw new FailureError(this.#lost ?? { message: 'The connection was closed.' });
      this.capabilities = capabilities;
      this.#state = 'open';
      const message = `${how.resume ? 'Resumed the session' : 'Connected'} over ${TRANSPORT_NAMES[transport]}, revision ${revision}`;
      recorder.record({ type: 'event', event: 'ready', transport, revision, message });
    } catch (error) {
      const failure = this.masked(failureOf(error));
      if (this.#state !== 'closed') recorder.record({ type: 'event', event: 'error', message: failureText(failure) });
      await this.close();
      throw Object.assign(new FailureError(failure), { cause: error });
    }
    if (this.capabilities.logging && !how.resume) await this.sendLogLevel();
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

  /** Waits only a moment, since some servers hold back the head of the GET stream until its first event. */
  async awaitStreams(): Promise<void> {
    await settlesWithin(this.openStreams(), STREAM_WAIT_MS);
  }

  /** In the 2025 era over HTTP, opens the GET stream and fetches what was missed. Resolves once the server has answered. */
  async openStreams(): Promise<void> {
    const { transport } = this;
    if (!(transport instanceof StreamableHttp) || this.channel.modern) return;
    void transport.keepCookies();
    for (const lastEventId of this.how.resume?.interrupted ?? []) void transport.recover(lastEventId);
    await transport.listen(this.how.resume?.lastEventId);
  }

  masked(failure: Failure): Failure {
    return maskedFailure(failure, this.recorder.vault.mask);
  }

  async #own<T extends Pick<Transport, 'close'>>(resource: T): Promise<T> {
    if (this.#state === 'closed') {
      await resource.close();
      throw failed('The connection was closed.');
    }
    this.#owned.push(resource);
    return resource;
  }

  lose(failure: Failure): void {
    this.#lost = failure;
    this.channel.peer.detach(failure);
    if (failure.cause === 'session-lost')
      this.recorder.record({ type: 'event', event: 'session-ended', message: failure.message });
    if (!this.isOpen) return;
    void this.close();
    this.how.onLost?.(this.masked(failure));
  }

  /** Asks for every page. */
  async list(kind: ListKind, signal?: AbortSignal, onPage?: (count: number) => void): Promise<Pages> {
    const { method } = LISTS[kind];
    const pager = new Pager(kind);
    const pages: Pages['pages'] = [];
    for (;;) {
      const params = pager.cursor === undefined ? undefined : objectText({ cursor: quote(pager.cursor) });
      const reply = await this.channel.request(method, params, { signal });
      const result = resultOf(reply);
      if (reply.type !== 'response' || result === undefined)
        return { pages, problem: { reply, failure: replyFailure(reply, method) } };
      const more = pager.advance(result);
      if (!pager.repeatedPage) pages.push(reply);
      onPage?.(pager.count);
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
    this.channel.peer.detach({ message: 'The connection was closed before an answer came.' });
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

export type { Connection };

/** The one way to reach a server. It returns at once, so that the connection can be watched or closed as it opens. */
export const connect = (server: ReadyServer, options: ConnectOptions = {}): Connection =>
  new Connection(server, options);

/** Revokes and forgets the tokens of a server that is not connected. */
export async function signOutOf({ config, shown, sink }: ReadyServer): Promise<SignOutResult> {
  const { target, options } = config;
  if (target.kind !== 'url') throw new Error('Only a server at a URL has a sign-in.');
  const recorder = new Recorder(sink, config, { shown });
  try {
    return await new Authorizer({ recorder, target, options, holding: (work) => work }).signOut();
  } finally {
    recorder.record({ type: 'event', event: 'closed', message: 'Signed out' });
  }
}
