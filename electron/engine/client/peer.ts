import type { Failure } from '#shared/api/servers';
import { arrayText } from '#shared/json/edit';
import { itemsAt } from '#shared/json/spans';
import { asString, dig, isObject, type JsonObject } from '#shared/json/value';
import { limits } from '#shared/limits';
import type { ServerOptions } from '#shared/servers/config';
import { repliesIn } from '#shared/wire/buried';
import { flawOf, type Flaw, type FlawCode } from '#shared/wire/flaws';
import { createdTaskId, idKey, isRefusal, kindOf, messagesIn, subjectOf } from '#shared/wire/message';
import type { HttpResponse } from '../net/http/client';
import { responseFailure } from '../net/http/failures';
import { tooLarge } from '../net/pending';
import type { Outgoing, Transport } from '../net/transports/transport';
import type { Recorder } from '../recording/recorder';
import type { Content, UnansweredReason } from '../recording/records';
import { failed, failureOf, failureText } from '../system/failure';
import { Deadline } from './deadline';
import { lostFailure, LostReplies, suspect, wrongId, type Suspect } from './lost-replies';

export interface Message {
  text: string;
  value: JsonObject;
}

export interface ServerRequest extends Message {
  /** Aborted if the client gives up on the request whose HTTP stream brought this one. */
  orphaned?: AbortSignal;
}

type Ending =
  /** For a batch, `text` is an array of all the responses, and `value` is the first error or else the last response. */
  | ({ type: 'response' } & Message)
  /** It was sent, and is not the kind of message that gets an answer. */
  | { type: 'sent' }
  /** `flaw` says that a reply came, which no client could use. */
  | { type: 'unanswered'; reason: UnansweredReason; failure: Failure; flaw?: FlawCode };

/** What came of a message, in true bytes. */
export type Reply = Ending & {
  row: number;
  request?: Content;
  http?: HttpResponse;
  /** Known even if the exchange then failed. */ status?: number;
};

export interface SendOptions extends Partial<Pick<Outgoing, 'headers' | 'verbatim' | 'signal' | 'onRow'>> {
  onProgress?: (params: JsonObject) => void;
  /** Progress is passed on until then, even after the answer. A task reports it under its call's token. */
  progressUntil?: AbortSignal;
  /** For a request that lasts as long as the connection. */
  endless?: boolean;
  /** For a request that the server should not be told to stop. */
  uncancellable?: boolean;
  /** Waits for an error with no id, which is how a server answers text that it cannot read. */
  expectsAnswer?: boolean;
}

export interface PeerHandlers {
  onRequest(request: ServerRequest): void;
  onNotification(notification: Message): void;
  /** The client gave up on the request with this id, and the server may be told. */
  onAbandoned(id: string, reason: string): void;
}

interface Waiter extends Suspect {
  /** The method and name, for a person. */
  label: string;
  /** The responses so far, if it sent a batch. */
  batch?: Message[];
  deadline?: Deadline;
  onProgress?: SendOptions['onProgress'];
  end(ending: Ending): void;
}

/** The one message of a payload, or those of a batch, each with its own text. */
function messagesOf({ text, value }: Content): Message[] {
  const messages = messagesIn(value);
  const texts = Array.isArray(value) && messages.length > 0 ? itemsAt(text) : [text];
  return messages.map((message, index) => ({ text: texts[index] ?? '', value: message }));
}

/** Takes what came on a waiting request's own HTTP exchange, and did not end the wait. */
function inspect(waiter: Waiter, content: Content, { status, body }: HttpResponse): void {
  const { text, value } = content;
  if (status >= 300) return;
  if (kindOf(value) === 'response') return waiter.batch ? undefined : suspect(waiter, wrongId(content, waiter.ids));
  const flaw = flawOf(text, value);
  // A stream may go on after a spoilt notification, and a body that is nothing like a message is another matter.
  const isReply = content === body ? flaw?.code !== 'text' && flaw?.code !== 'envelope' : repliesIn(text).length > 0;
  if (flaw && isReply) suspect(waiter, { flaw, text });
}

/** The JSON-RPC layer. It works on text, and pairs answers with requests for every caller. */
export class Peer {
  transport: Transport | undefined;
  readonly #byId = new Map<string, Waiter>();
  readonly #byProgressToken = new Map<string, Waiter>();
  readonly #waiters = new Set<Waiter>();
  readonly #lost = new LostReplies(() => [...this.#waiters].filter(({ ids, deadline }) => deadline && ids.size > 0));
  /** The clocks of `answersWithin`. */
  readonly #watches = new Set<Deadline>();
  #holds = 0;

  constructor(
    private readonly recorder: Recorder,
    private readonly options: ServerOptions,
    private readonly handlers: PeerHandlers,
  ) {}

  /** Sends `content` as it is. It throws only if nothing was sent. */
  send(content: Content, options: SendOptions = {}): Promise<Reply> {
    const { transport } = this;
    const { text, value } = content;
    if (!transport) throw failed('The server is not connected.', 'Connect, then try again.');
    if (Buffer.byteLength(text) > limits.messageBytes) throw failed(tooLarge('The message').message);
    const requests = messagesOf(content).filter((message) => kindOf(message.value) === 'request');
    const request = requests[0]?.value;
    const ids = new Set(requests.map((message) => idKey(message.value.id, message.text)));
    // A server that takes no batches refuses the whole of one with an error that has no id.
    const keys = options.expectsAnswer || (request && Array.isArray(value)) ? [...ids, 'null'] : [...ids];
    const token = dig(request, 'params', '_meta', 'progressToken');
    const exchange = new AbortController();
    const abandoned = new AbortController();

    return new Promise((resolve) => {
      let row = 0;
      let http: HttpResponse | undefined;
      let status: number | undefined;
      const giveUp = (reason: UnansweredReason, failure: Failure) =>
        waiter.end({ type: 'unanswered', reason, failure });
      const cancel = () => giveUp('cancelled', { message: 'The request was cancelled.' });
      const waiter: Waiter = {
        ids,
        label: request ? `${asString(request.method)} ${subjectOf(request)}`.trim() : 'the message',
        batch: Array.isArray(value) ? [] : undefined,
        onProgress: options.onProgress,
        blame: () => {
          const { evidence, label } = waiter;
          if (!evidence || !this.#waiters.has(waiter)) return;
          const failure = lostFailure(label, evidence, this.recorder.vault.mask);
          waiter.end({ type: 'unanswered', reason: 'failed', failure, flaw: evidence.flaw.code });
        },
        end: (ending) => {
          if (!this.#waiters.delete(waiter)) return;
          waiter.deadline?.clear();
          waiter.deadline = undefined;
          options.signal?.removeEventListener('abort', cancel);
          for (const key of keys) if (this.#byId.get(key) === waiter) this.#byId.delete(key);
          const forgetProgress = () => this.#byProgressToken.delete(idKey(token));
          const until = token === undefined ? undefined : options.progressUntil;
          if (until?.aborted === false && createdTaskId(dig(ending, 'value', 'result')))
            until.addEventListener('abort', forgetProgress);
          else forgetProgress();
          if (ending.type === 'unanswered') {
            const { reason, failure, flaw } = ending;
            for (const id of ids)
              this.recorder.record({ type: 'unanswered', id, reason, message: failureText(failure), flaw });
            if (!flaw) this.#lost.gaveUp(ids);
            exchange.abort();
            if (ending.reason !== 'failed') abandoned.abort();
            if (ending.reason !== 'failed' && !options.uncancellable)
              for (const id of ids) this.handlers.onAbandoned(id, ending.failure.message);
          }
          resolve({ ...ending, row, request: content, http, status });
        },
      };
      this.#lost.sent(ids, this.#waiters.size === 0);
      this.#waiters.add(waiter);
      for (const key of keys) this.#byId.set(key, waiter);
      if (token !== undefined) this.#byProgressToken.set(idKey(token), waiter);
      if (!options.endless) {
        const hint = `The server had ${waiter.label} and did not answer. Look in the log for what it did meanwhile, or raise the timeout.`;
        const buffered = ' If it did write a reply, check that it ends the line and flushes stdout.';
        waiter.deadline = new Deadline(this.options, (message) =>
          giveUp('timeout', { message, hint: transport.kind === 'stdio' ? hint + buffered : hint }),
        );
        if (this.#holds > 0) waiter.deadline.hold();
      }
      options.signal?.addEventListener('abort', cancel);

      const outgoing: Outgoing = {
        text,
        value,
        headers: options.headers,
        verbatim: options.verbatim,
        signal: exchange.signal,
        waiting: () => this.#waiters.has(waiter),
        onRow: (recorded) => {
          row = recorded;
          options.onRow?.(recorded);
        },
        onStatus: (received) => (status = received),
        onAside: ({ text: aside }, flaw) => {
          if (repliesIn(aside).length > 0) suspect(waiter, { flaw, text: aside });
        },
        onMessage: (incoming, response) => {
          http = response;
          const isBody = incoming === response.body;
          const answer = isObject(incoming.value) && kindOf(incoming.value) === 'response' ? incoming.value : undefined;
          // Some servers send a response on the stream of another request.
          const misrouted = answer && !isBody && this.#byId.has(idKey(answer.id, incoming.text));
          this.receive(incoming, abandoned.signal);
          // A server that could not read a request cannot name it, but the exchange does.
          if (isBody && answer && isRefusal(answer))
            waiter.end({ type: 'response', text: incoming.text, value: answer });
          else if (request && !misrouted && transport.kind === 'http' && this.#waiters.has(waiter))
            inspect(waiter, incoming, response);
        },
      };
      transport.send(outgoing).then(
        ({ open, response }) => {
          http = response;
          if (open && keys.length > 0) return;
          if (waiter.evidence) waiter.blame();
          else if (response && (request || response.status >= 300))
            giveUp('failed', responseFailure(response, this.recorder.vault.mask));
          else waiter.end({ type: 'sent' });
        },
        (error: unknown) => giveUp('failed', failureOf(error)),
      );
    });
  }

  receive(content: Content, orphaned?: AbortSignal): void {
    const messages = messagesOf(content);
    if (messages.length === 0 && this.#sharesChannel) this.#lost.unreadable(content);
    for (const message of messages) this.#dispatch(message, orphaned);
  }

  /** See `Receiver.onAside`. */
  receiveAside(content: Content, flaw: Flaw): void {
    // A log may quote a reply, so on stderr only a line that is nothing else counts.
    if (flaw.code !== 'stderr' || kindOf(content.value) === 'response') this.#lost.unreadable(content, flaw);
  }

  /** Over Streamable HTTP the exchange tells whose reply a payload is. */
  get #sharesChannel(): boolean {
    return this.transport?.kind !== 'http';
  }

  #settle(response: Message): void {
    const key = idKey(response.value.id, response.text);
    const waiter = this.#byId.get(key);
    if (!waiter) return this.#sharesChannel ? this.#lost.unpaired(key, response) : undefined;
    this.#lost.answered(key, response.text);
    if (!waiter.batch || key === 'null') return waiter.end({ type: 'response', ...response });
    const { ids, batch } = waiter;
    if (ids.delete(key)) batch.push(response);
    if (ids.size > 0) return undefined;
    const { value } = batch.find((message) => isRefusal(message.value)) ?? response;
    return waiter.end({ type: 'response', text: arrayText(batch.map(({ text }) => text)), value });
  }

  #dispatch({ text, value }: Message, orphaned?: AbortSignal): void {
    const kind = kindOf(value);
    if (kind === 'response') this.#settle({ text, value });
    else if (kind === 'request') this.handlers.onRequest({ text, value, orphaned });
    else if (value.method === 'notifications/progress' && isObject(value.params)) {
      const waiter = this.#byProgressToken.get(idKey(value.params.progressToken));
      waiter?.deadline?.progressed();
      waiter?.onProgress?.(value.params);
    } else this.handlers.onNotification({ text, value });
  }

  /** Whether `reply` settles within `ms` on a clock like that of a request, which a sign-in stops. */
  answersWithin(reply: Promise<unknown>, ms: number): Promise<boolean> {
    return new Promise((resolve) => {
      const end = (answered: boolean) => {
        watch.clear();
        this.#watches.delete(watch);
        resolve(answered);
      };
      const watch = new Deadline({ timeoutMs: ms, maxTimeoutMs: ms }, () => end(false));
      this.#watches.add(watch);
      if (this.#holds > 0) watch.hold();
      void reply.then(() => end(true));
    });
  }

  #clocks(): Deadline[] {
    return [...this.#watches, ...[...this.#waiters].flatMap(({ deadline }) => deadline ?? [])];
  }

  /** Stops the clocks while `question` waits for a person. */
  async holding<T>(question: Promise<T>): Promise<T> {
    if (this.#holds++ === 0) for (const clock of this.#clocks()) clock.hold();
    try {
      return await question;
    } finally {
      if (--this.#holds === 0) for (const clock of this.#clocks()) clock.release();
    }
  }

  /** Ends the wait of every request that has a deadline. */
  failTimed(failure: Failure): void {
    for (const waiter of this.#waiters)
      if (waiter.deadline) waiter.end({ type: 'unanswered', reason: 'failed', failure });
  }

  /** Ends every wait, and sends nothing more until it has a transport again. */
  detach(failure: Failure): void {
    this.transport = undefined;
    for (const waiter of this.#waiters) waiter.end({ type: 'unanswered', reason: 'failed', failure });
  }
}
