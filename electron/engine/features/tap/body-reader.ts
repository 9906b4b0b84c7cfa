import { limits } from '#shared/limits';
import { mediaTypeOf, type Header } from '#shared/wire/http-head';
import { BodyDecoder } from '../../net/http/body-decoder';
import { DecodingError } from '../../net/http/decoding-layer';
import { SseSplitter } from '../../net/http/sse-splitter';
import { bytesPayload, type Payload } from '../../recording/records';
import { Pending } from '../../net/pending';

/** Decodes a copy of a body, and gives it whole or event by event. */
export class BodyReader {
  readonly #events: SseSplitter | undefined;
  readonly #whole: Pending;
  readonly #decoder: BodyDecoder | undefined;
  /** Nothing more is decoded. */
  #stopped = false;

  constructor(
    headers: Header[],
    private readonly onPayload: (type: 'body' | 'sse', payload: Payload) => void,
    private readonly onLoss: (reason: string) => void,
  ) {
    const tooLarge = () => {
      this.#stopped = true;
      onLoss('is too large to record');
    };
    this.#whole = new Pending(limits.messageBytes, tooLarge);
    if (mediaTypeOf(headers) === 'text/event-stream')
      this.#events = new SseSplitter((block) => onPayload('sse', block), tooLarge);
    this.#decoder = BodyDecoder.for(headers);
  }

  #add(chunk: Buffer): void {
    if (this.#events) this.#events.push(chunk);
    else this.#whole.add(chunk);
  }

  async #addDecoded(chunks: AsyncIterable<Buffer>): Promise<void> {
    if (this.#stopped) return;
    try {
      for await (const chunk of chunks) {
        this.#add(chunk);
        if (this.#stopped) return;
      }
    } catch (error) {
      if (!(error instanceof DecodingError)) throw error;
      this.#stopped = true;
      // An event stream usually ends by being cut off.
      if (error.cutShort && this.#events) return;
      this.onLoss(`${error.message}, so what could not be decoded is left out`);
    }
  }

  push(chunk: Buffer): Promise<void> | void {
    return this.#decoder ? this.#addDecoded(this.#decoder.push(chunk)) : this.#add(chunk);
  }

  async end(): Promise<void> {
    if (this.#decoder) await this.#addDecoded(this.#decoder.end());
    this.#events?.end();
    const bytes = this.#whole.take();
    if (bytes?.length) this.onPayload('body', bytesPayload(bytes));
  }
}
