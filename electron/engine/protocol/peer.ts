import type { Failure } from '#shared/api/servers';
import { itemsAt } from '#shared/json/spans';
import { dig, isObject, type JsonObject } from '#shared/json/value';
import { limits } from '#shared/limits';
import type { ServerOptions } from '#shared/servers/config';
import { idKey, kindOf, messagesIn } from '#shared/wire/message';
import { FailureError, failureOf, failureText } from '../failure';
import type { HttpResponse } from '../http/client';
import { responseFailure } from '../http/failures';
import type { Content, UnansweredReason } from '../recording/records';
import type { Tape } from '../recording/tape';
import { tooLarge, type Outgoing, type Transport } from '../transports/transport';
import { Deadline } from './deadline';

export interface Message {
  text: string;
  value: JsonObject;
}

type Ending =
  | ({ type: 'response' } & Message)
  /** It was sent, and is not the kind of message that gets an answer. */
  | { type: 'sent' }
  | { type: 'unanswered'; reason: UnansweredReason; failure: Failure };

/** What came of a message, in true bytes. */
export type Reply = Ending & { row: number; http?: HttpResponse };

export interface SendOptions extends Pick<Outgoing, 'headers' | 'verbatim' | 'signal' | 'onRow'> {
  onProgress?: (params: JsonObject) => void;
  /** For a request that lasts as long as the connection. */
  endless?: boolean;
  /** For a request that the server should not be told to stop. */
  uncancellable?: boolean;
  /** Waits for an error with no id, which is how a server answers text that it cannot read. */
  expectsAnswer?: boolean;
}

export interface PeerHandlers {
  onRequest(request: Message): void;
  onNotification(notification: Message): void;
  /** The client gave up on the request with this id, and the server may be told. */
  onAbandoned(id: string, reason: string): void;
}

interface Waiter {
  deadline?: Deadline;
  onProgress?: SendOptions['onProgress'];
  end(ending: Ending): void;
}

/** The JSON-RPC layer. It works on text, and pairs answers with requests for every caller. */
export class Peer {
  transport: Transport | undefined;
  readonly #byId = new Map<string, Waiter>();
  readonly #byProgressToken = new Map<string, Waiter>();
  readonly #waiters = new Set<Waiter>();
  #holds = 0;

  constructor(
    private readonly tape: Tape,
    private readonly options: ServerOptions,
    private readonly handlers: PeerHandlers,
  ) {}

  /** Sends `content` as it is. It throws only if nothing was sent. */
  send(content: Content, options: SendOptions = {}): Promise<Reply> {
    const { transport } = this;
    const { text, value } = content;
    if (!transport)
      throw new FailureError({ message: 'The server is not connected.', hint: 'Connect, then try again.' });
    if (Buffer.byteLength(text) > limits.messageBytes)
      throw new FailureError({ message: tooLarge('The message').message });
    const request = messagesIn(value).find((message) => kindOf(message) === 'request');
    const id = request ? idKey(request.id, text) : options.expectsAnswer ? 'null' : undefined;
    const token = dig(request, 'params', '_meta', 'progressToken');
    const exchange = new AbortController();

    return new Promise((resolve) => {
      let row = 0;
      let http: HttpResponse | undefined;
      const giveUp = (reason: UnansweredReason, failure: Failure) =>
        waiter.end({ type: 'unanswered', reason, failure });
      const cancel = () => giveUp('cancelled', { message: 'The request was cancelled.' });
      const waiter: Waiter = {
        onProgress: options.onProgress,
        end: (ending) => {
          if (!this.#waiters.delete(waiter)) return;
          waiter.deadline?.clear();
          options.signal?.removeEventListener('abort', cancel);
          if (id !== undefined && this.#byId.get(id) === waiter) this.#byId.delete(id);
          this.#byProgressToken.delete(idKey(token));
          if (ending.type === 'unanswered') {
            if (request && id)
              this.tape.record({ type: 'unanswered', id, reason: ending.reason, message: failureText(ending.failure) });
            exchange.abort();
            if (request && id && ending.reason !== 'failed' && !options.uncancellable)
              this.handlers.onAbandoned(id, ending.failure.message);
          }
          resolve({ ...ending, row, http });
        },
      };
      this.#waiters.add(waiter);
      if (id !== undefined) this.#byId.set(id, waiter);
      if (token !== undefined) this.#byProgressToken.set(idKey(token), waiter);
      if (!options.endless) {
        const hint = 'Look in the log for what the server did meanwhile, or raise the timeout.';
        waiter.deadline = new Deadline(this.options, (message) => giveUp('timeout', { message, hint }));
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
        onMessage: (incoming, response) => {
          http = response;
          this.receive(incoming);
          // A server that could not read a request cannot name it, but the exchange does.
          if (
            incoming === response.body &&
            isObject(incoming.value) &&
            kindOf(incoming.value) === 'response' &&
            incoming.value.error
          ) {
            waiter.end({ type: 'response', text: incoming.text, value: incoming.value });
          }
        },
      };
      transport.send(outgoing).then(
        ({ open, response }) => {
          http = response;
          if (open && id !== undefined) return;
          if (response && (request || response.status >= 300)) giveUp('failed', responseFailure(response));
          else waiter.end({ type: 'sent' });
        },
        (error: unknown) => giveUp('failed', failureOf(error)),
      );
    });
  }

  receive({ text, value }: Content): void {
    if (Array.isArray(value)) {
      if (messagesIn(value).length > 0)
        itemsAt(text).forEach((item, index) => this.receive({ text: item, value: value[index] }));
      return;
    }
    if (!isObject(value)) return;
    const kind = kindOf(value);
    if (kind === 'response') this.#byId.get(idKey(value.id, text))?.end({ type: 'response', text, value });
    else if (kind === 'request') this.handlers.onRequest({ text, value });
    else if (value.method === 'notifications/progress' && isObject(value.params)) {
      const waiter = this.#byProgressToken.get(idKey(value.params.progressToken));
      waiter?.deadline?.progressed();
      waiter?.onProgress?.(value.params);
    } else if (kind === 'notification') this.handlers.onNotification({ text, value });
  }

  /** Stops the clocks while `question` waits for a person. */
  async holding<T>(question: Promise<T>): Promise<T> {
    if (this.#holds++ === 0) for (const { deadline } of this.#waiters) deadline?.hold();
    try {
      return await question;
    } finally {
      if (--this.#holds === 0) for (const { deadline } of this.#waiters) deadline?.release();
    }
  }

  /** Ends the wait of every request that has a deadline. */
  failTimed(failure: Failure): void {
    for (const waiter of this.#waiters)
      if (waiter.deadline) waiter.end({ type: 'unanswered', reason: 'failed', failure });
  }

  /** Ends every wait, and sends nothing more until it has a transport again. */
  detach(reason: UnansweredReason, failure: Failure): void {
    this.transport = undefined;
    for (const waiter of this.#waiters) waiter.end({ type: 'unanswered', reason, failure });
  }
}
