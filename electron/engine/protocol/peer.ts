import type { Failure } from '#shared/api/servers';
import { arrayText } from '#shared/json/edit';
import { itemsAt } from '#shared/json/spans';
import { asString, dig, isObject, type JsonObject } from '#shared/json/value';
import { limits } from '#shared/limits';
import type { ServerOptions } from '#shared/servers/config';
import { createdTaskId, idKey, isRefusal, kindOf, messagesIn, subjectOf } from '#shared/wire/message';
import { FailureError, failureOf, failureText } from '../failure';
import type { HttpResponse } from '../http/client';
import { responseFailure } from '../http/failures';
import type { Content, UnansweredReason } from '../recording/records';
import type { Tape } from '../recording/tape';
import { swallowedIn } from '../transports/swallowed';
import { tooLarge, type Outgoing, type Transport } from '../transports/transport';
import { Deadline } from './deadline';

/** A server that logs its reply to stdout sends the real one right behind. */
const REAL_REPLY_MS = 250;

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
  | { type: 'unanswered'; reason: UnansweredReason; failure: Failure };

/** What came of a message, in true bytes. */
export type Reply = Ending & { row: number; request?: Content; http?: HttpResponse };

export interface SendOptions extends Pick<Outgoing, 'headers' | 'verbatim' | 'signal' | 'onRow'> {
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

interface Waiter {
  /** The keys of the requests that have no answer yet. A batch has several. */
  ids: Set<string>;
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

/** The JSON-RPC layer. It works on text, and pairs answers with requests for every caller. */
export class Peer {
  transport: Transport | undefined;
  readonly #byId = new Map<string, Waiter>();
  readonly #byProgressToken = new Map<string, Waiter>();
  readonly #waiters = new Set<Waiter>();
  readonly #mask = (text: string): string => this.tape.vault.mask(text);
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
      const giveUp = (reason: UnansweredReason, failure: Failure) =>
        waiter.end({ type: 'unanswered', reason, failure });
      const cancel = () => giveUp('cancelled', { message: 'The request was cancelled.' });
      const waiter: Waiter = {
        ids,
        label: request ? `${asString(request.method)} ${subjectOf(request)}`.trim() : 'the message',
        batch: Array.isArray(value) ? [] : undefined,
        onProgress: options.onProgress,
        end: (ending) => {
          if (!this.#waiters.delete(waiter)) return;
          waiter.deadline?.clear();
          waiter.deadline = undefined;
          options.signal?.removeEventListener('abort', cancel);
          for (const key of keys) if (this.#byId.get(key) === waiter) this.#byId.delete(key);
          const forgetProgress = () => this.#byProgressToken.delete(idKey(token));
          if (
            token !== undefined &&
            options.progressUntil?.aborted === false &&
            createdTaskId(dig(ending, 'value', 'result'))
          )
            options.progressUntil.addEventListener('abort', forgetProgress);
          else forgetProgress();
          if (ending.type === 'unanswered') {
            for (const id of ids)
              this.tape.record({ type: 'unanswered', id, reason: ending.reason, message: failureText(ending.failure) });
            exchange.abort();
            if (ending.reason !== 'failed') abandoned.abort();
            if (ending.reason !== 'failed' && !options.uncancellable)
              for (const id of ids) this.handlers.onAbandoned(id, ending.failure.message);
          }
          resolve({ ...ending, row, request: content, http });
        },
      };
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
        onMessage: (incoming, response) => {
          http = response;
          this.receive(incoming, abandoned.signal);
          // A server that could not read a request cannot name it, but the exchange does.
          if (
            incoming === response.body &&
            isObject(incoming.value) &&
            kindOf(incoming.value) === 'response' &&
            isRefusal(incoming.value)
          ) {
            waiter.end({ type: 'response', text: incoming.text, value: incoming.value });
          }
        },
      };
      transport.send(outgoing).then(
        ({ open, response }) => {
          http = response;
          if (open && keys.length > 0) return;
          if (response && (request || response.status >= 300)) giveUp('failed', responseFailure(response, this.#mask));
          else waiter.end({ type: 'sent' });
        },
        (error: unknown) => giveUp('failed', failureOf(error)),
      );
    });
  }

  receive(content: Content, orphaned?: AbortSignal): void {
    if (content.value === undefined && (this.transport?.kind === 'stdio' || this.transport?.kind === 'memory'))
      this.#blameStray(content.text);
    for (const message of messagesOf(content)) this.#dispatch(message, orphaned);
  }

  #blameStray(line: string): void {
    for (const swallowed of swallowedIn(line)) {
      const waiter = this.#byId.get(swallowed.id);
      if (waiter)
        setTimeout(
          () =>
            waiter.end({ type: 'unanswered', reason: 'failed', failure: swallowed.failure(waiter.label, this.#mask) }),
          REAL_REPLY_MS,
        ).unref();
    }
  }

  #blameIdType(answered: string): void {
    const asked = answered.startsWith('"') ? answered.slice(1, -1) : `"${answered}"`;
    const waiter = /^"?-?\d/.test(asked) ? this.#byId.get(asked) : undefined;
    const failure = waiter && {
      message: `The reply to ${waiter.label} has the id ${answered}, but the request had ${asked}, so no client can pair them.`,
      hint: 'A response must repeat the id with its type: a number stays a number, and a string a string.',
    };
    if (failure) waiter.end({ type: 'unanswered', reason: 'failed', failure });
  }

  #settle(response: Message): void {
    const key = idKey(response.value.id, response.text);
    const waiter = this.#byId.get(key);
    if (!waiter) return this.#blameIdType(key);
    if (!waiter.batch || key === 'null') return waiter.end({ type: 'response', ...response });
    const { ids, batch } = waiter;
    if (ids.delete(key)) batch.push(response);
    if (ids.size > 0) return undefined;
    const { value } = batch.find((message) => isRefusal(message.value)) ?? response;
    return waiter.end({ type: 'response', text: arrayText(batch.map(({ text }) => text)), value });
  }

  #dispatch({ text, value }: Message, orphaned?: AbortSignal): void {
    const kind = kindOf(value);
    if (kind === 'response') {
      this.#settle({ text, value });
    } else if (kind === 'request') this.handlers.onRequest({ text, value, orphaned });
    else if (value.method === 'notifications/progress' && isObject(value.params)) {
      const waiter = this.#byProgressToken.get(idKey(value.params.progressToken));
      waiter?.deadline?.progressed();
      waiter?.onProgress?.(value.params);
    } else this.handlers.onNotification({ text, value });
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
