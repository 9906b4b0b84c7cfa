import { limits } from '#shared/limits';
import { mediaTypeOf, type Header } from '#shared/wire/http-head';
import { bytesPayload, type Payload } from '../../recording/records';
import { Pending } from '../pending';
import { BodyDecoder } from './body-decoder';
import { DecodingError } from './decoding-layer';
import { SseSplitter } from './sse-splitter';

export interface BodyHandlers {
  onPayload(type: 'body' | 'sse', payload: Payload): void;
  /** Nothing more is decoded after it. What it throws comes out of `push` or `end`. */
  onLoss(cause: DecodingError | 'too-large', isEventStream: boolean): void;
  signal?: AbortSignal;
}

/** Decodes a body, and gives it whole or event by event. */
export class BodyReader {
  readonly #events: SseSplitter | undefined;
  readonly #whole = new Pending(limits.messageBytes, () => this.#lose('too-large'));
  readonly #decoder: BodyDecoder | undefined;
  #stopped = false;

  constructor(
    headers: Header[],
    private readonly handlers: BodyHandlers,
  ) {
    const onBlock = (block: Payload) => handlers.onPayload('sse', block);
    if (mediaTypeOf(headers) === 'text/event-stream')
      this.#events = new SseSplitter(onBlock, () => this.#lose('too-large'));
    this.#decoder = BodyDecoder.for(headers);
  }

  #lose(cause: DecodingError | 'too-large'): void {
    this.#stopped = true;
    this.handlers.onLoss(cause, this.#events !== undefined);
  }

  #add(chunk: Buffer): void {
    if (this.#events) this.#events.push(chunk);
    else this.#whole.add(chunk);
  }

  async #addDecoded(chunks: AsyncIterable<Buffer>): Promise<void> {
    if (this.#stopped) return;
    try {
      for await (const chunk of chunks) {
        // One chunk from the socket can expand for a long time.
        this.handlers.signal?.throwIfAborted();
        this.#add(chunk);
        if (this.#stopped) return;
      }
    } catch (error) {
      if (!(error instanceof DecodingError)) throw error;
      this.#lose(error);
    }
  }

  /** A promise holds back the next chunk. */
  push(chunk: Buffer): Promise<void> | void {
    return this.#decoder ? this.#addDecoded(this.#decoder.push(chunk)) : this.#add(chunk);
  }

  async end(): Promise<void> {
    if (this.#decoder) await this.#addDecoded(this.#decoder.end());
    this.flush();
  }

  /** Gives what has arrived of an unfinished body or event. */
  flush(): void {
    this.#events?.end();
    const bytes = this.#whole.take();
    if (bytes?.length) this.handlers.onPayload('body', bytesPayload(bytes));
  }
}
