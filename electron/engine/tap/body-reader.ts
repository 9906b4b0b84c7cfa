import type { Transform } from 'node:stream';
import { finished } from 'node:stream/promises';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { limits } from '#shared/limits';
import { headerValue, mediaTypeOf, type Header } from '#shared/wire/http-head';
import { SseSplitter } from '../http/sse-splitter';
import { bytesPayload, type Payload } from '../recording/records';
import { Pending } from '../transports/pending';

const DECODERS: Partial<Record<string, () => Transform>> = {
  gzip: createUnzip,
  'x-gzip': createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};

/** Decodes a copy of a body, and gives it whole or event by event. */
export class BodyReader {
  readonly #events: SseSplitter | undefined;
  readonly #whole: Pending;
  readonly #decoder: Transform | undefined;
  readonly #decoded: Promise<void> | undefined;

  constructor(
    headers: Header[],
    private readonly onPayload: (type: 'body' | 'sse', payload: Payload) => void,
    onLoss: (reason: string) => void,
  ) {
    const tooLarge = () => {
      this.#decoder?.destroy();
      onLoss('is too large to record');
    };
    this.#whole = new Pending(limits.messageBytes, tooLarge);
    if (mediaTypeOf(headers) === 'text/event-stream')
      this.#events = new SseSplitter((block) => onPayload('sse', block), tooLarge);
    const encoding = headerValue(headers, 'content-encoding')?.toLowerCase() ?? '';
    if (!Object.hasOwn(DECODERS, encoding)) return;
    this.#decoder = DECODERS[encoding]?.()
      .on('data', (chunk: Buffer) => this.#add(chunk))
      .on('error', (error: NodeJS.ErrnoException) => {
        // A stream that is merely cut short has given all that it held.
        if (error.code !== 'Z_BUF_ERROR') onLoss(`is not valid ${encoding}`);
      });
    this.#decoded = this.#decoder && finished(this.#decoder).catch(() => {});
  }

  #add(chunk: Buffer): void {
    if (this.#events) this.#events.push(chunk);
    else this.#whole.add(chunk);
  }

  push(chunk: Buffer): Promise<void> | void {
    const decoder = this.#decoder;
    if (!decoder) return this.#add(chunk);
    if (decoder.destroyed) return;
    return new Promise((done) => {
      const settle = () => {
        decoder.off('close', settle);
        done();
      };
      decoder.on('close', settle).write(chunk, settle);
    });
  }

  async end(): Promise<void> {
    this.#decoder?.end();
    await this.#decoded;
    this.#events?.end();
    const bytes = this.#whole.take();
    if (bytes?.length) this.onPayload('body', bytesPayload(bytes));
  }
}
