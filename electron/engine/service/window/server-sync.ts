import { objectText, quote } from '#shared/json/edit';
import { asString, dig, type JsonObject } from '#shared/json/value';
import { LIST_KINDS, LISTS, type ListKind } from '#shared/wire/lists';
import { resultOf } from '../../client/channel';
import type { Connection } from '../../client/connect';

import type { Reply } from '../../client/peer';
import { pause, settlesWithin } from '../../system/waiting';

/** The least time between two listings, for a server that announces changes without end. */
const RELIST_GAP_MS = 200;
const ACKNOWLEDGEMENT_MS = 5000;

/** Keeps the recording's copy of a server's lists, and the person's subscriptions, current for one connection. */
export class ServerSync {
  /** Why a listing got no answer, which the recorded list does not tell. */
  readonly listFailures: Partial<Record<ListKind, string>> = {};
  readonly #listing = new Map<ListKind, { again: boolean; done: Promise<void> }>();
  #listening = new AbortController();
  /** Told of the stream's acknowledgement, or of the reply that ended it. */
  #onListenAnswer: ((reply?: Reply) => void) | undefined;

  constructor(
    readonly connection: Connection,
    private readonly subscriptions: Map<string, number>,
    private readonly onChange: () => void,
  ) {}

  async start(): Promise<void> {
    const { channel } = this.connection;
    if (channel.modern) void this.#listen();
    else {
      void this.connection.openStreams();
      for (const uri of this.subscriptions.keys())
        void channel.request('resources/subscribe', objectText({ uri: quote(uri) }));
    }
    await this.refresh();
  }

  async refresh(): Promise<void> {
    const declared = LIST_KINDS.filter((kind) => dig(this.connection.capabilities, LISTS[kind].capability));
    // Forgetting to declare tools is a common slip, and should not hide them.
    await Promise.all((declared.length > 0 ? declared : (['tools'] as const)).map((kind) => this.#relist(kind)));
  }

  #relist(kind: ListKind): Promise<void> {
    const running = this.#listing.get(kind);
    if (running) {
      running.again = true;
      return running.done;
    }
    const listing = { again: false, done: this.#list(kind) };
    this.#listing.set(kind, listing);
    void listing.done
      .then(() => pause(RELIST_GAP_MS, this.connection.closing))
      .then(() => (this.#listing.delete(kind) && listing.again ? this.#relist(kind) : undefined));
    return listing.done;
  }

  async #list(kind: ListKind): Promise<void> {
    const { connection } = this;
    if (!connection.isOpen) return;
    const { problem } = await connection.list(kind);
    this.listFailures[kind] =
      problem?.reply.type === 'unanswered' && connection.isOpen
        ? connection.masked(problem.failure).message
        : undefined;
    this.onChange();
  }

  async announceRoots(): Promise<void> {
    const { channel, isOpen } = this.connection;
    if (isOpen && !channel.modern && channel.options.capabilities.includes('roots'))
      await channel.notify('notifications/roots/list_changed');
  }

  notice({ method, params }: JsonObject): void {
    if (method === 'notifications/message') return;
    if (method === 'notifications/subscriptions/acknowledged') this.#onListenAnswer?.();
    for (const kind of LIST_KINDS)
      if (method === `notifications/${LISTS[kind].capability}/list_changed`) void this.#relist(kind);
    const uri = method === 'notifications/resources/updated' ? asString(dig(params, 'uri')) : undefined;
    if (uri === undefined) return;
    // An update may name a part of what was subscribed to.
    for (const [subscribed, updates] of this.subscriptions) {
      if (uri === subscribed || uri.startsWith(`${subscribed.replace(/\/$/, '')}/`))
        this.subscriptions.set(subscribed, updates + 1);
    }
  }

  /** Opens the 2026 stream of changes, in place of any earlier one, and opens it again if it breaks. */
  async #listen(): Promise<void> {
    const { connection } = this;
    const changes = (capability: string) =>
      dig(connection.capabilities, capability, 'listChanged') === true || undefined;
    const notifications = JSON.stringify({
      toolsListChanged: changes('tools'),
      promptsListChanged: changes('prompts'),
      resourcesListChanged: changes('resources'),
      resourceSubscriptions: this.subscriptions.size > 0 ? [...this.subscriptions.keys()] : undefined,
    });
    this.#listening.abort();
    const { signal } = (this.#listening = new AbortController());
    if (notifications === '{}') return;
    const { reconnectAttempts, reconnectIntervalMs } = connection.config.options;
    for (let attempt = 0; attempt <= reconnectAttempts && connection.isOpen && !signal.aborted; attempt++) {
      const opened = performance.now();
      const reply = await connection.channel.request('subscriptions/listen', objectText({ notifications }), {
        signal,
        endless: true,
      });
      if (!signal.aborted) this.#onListenAnswer?.(reply);
      if (reply.type !== 'unanswered' || reply.reason !== 'failed' || (reply.http?.status ?? 200) >= 300) return;
      if (performance.now() - opened > Math.max(reconnectIntervalMs, 5000)) attempt = 0;
      await pause(reconnectIntervalMs, connection.closing);
      // Changes may have been missed meanwhile.
      void this.refresh();
    }
  }

  async setSubscribed(uri: string, subscribed: boolean): Promise<void> {
    const { connection } = this;
    if (!connection.channel.modern) {
      const method = subscribed ? 'resources/subscribe' : 'resources/unsubscribe';
      connection.expectResult(await connection.channel.request(method, objectText({ uri: quote(uri) })), method);
    }
    if (subscribed) this.subscriptions.set(uri, 0);
    else this.subscriptions.delete(uri);
    this.onChange();
    if (!connection.channel.modern) return;
    const answered = new Promise<Reply | undefined>((resolve) => (this.#onListenAnswer = resolve));
    void this.#listen();
    const refusal = subscribed && (await settlesWithin(answered, ACKNOWLEDGEMENT_MS)) ? await answered : undefined;
    if (!refusal || resultOf(refusal) !== undefined) return;
    await this.setSubscribed(uri, false);
    connection.expectResult(refusal, 'subscriptions/listen');
  }
}
