// Undoes a body's Content-Encoding as its bytes arrive. Compressed bytes cannot be masked, so they are never recorded.
import type { Transform } from 'node:stream';
import { limits } from '#shared/limits';
import { headerItems, type Header } from '#shared/wire/http-head';
import { errorCode } from '../../system/files';
import { DecodingError, type Layer } from './decoding-layer';

const MAX_LAYERS = 5;
/** Besides the standard's own words, what servers put there by mistake for a body that is plain. */
const PLAIN = /^(?:|identity|chunked|none|utf-?8|binary|[78]bit)$/;

function zlibLayer(stream: Transform): Layer {
  let wake: (() => void) | undefined;
  for (const event of ['readable', 'end', 'error']) stream.on(event, () => wake?.());
  return async function* (chunk) {
    let taken = false;
    if (!chunk) stream.end();
    else
      stream.write(chunk, () => {
        taken = true;
        wake?.();
      });
    for (;;) {
      const decoded = stream.read() as Buffer | null;
      if (decoded) yield decoded;
      else if (stream.errored) throw stream.errored;
      else if (taken || stream.readableEnded) return;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  };
}

/** Libraries load here, so that a command or a tap that meets no compression does not wait for them. */
async function openLayer(coding: string, [first = 0]: Buffer): Promise<Layer> {
  if (coding === 'zstd') return (await import('./zstd')).zstdLayer();
  const zlib = process.getBuiltinModule('node:zlib');
  if (coding === 'br') return zlibLayer(zlib.createBrotliDecompress());
  if (!['gzip', 'x-gzip', 'deflate'].includes(coding))
    throw new DecodingError(`is in an encoding that Wirelens cannot decode (${coding})`);
  // Some servers send deflate without its zlib header. Bare deflate starts neither as that does, nor as gzip does.
  const bare = coding === 'deflate' && (first & 0x0f) !== 8 && first !== 0x1f;
  return zlibLayer(bare ? zlib.createInflateRaw() : zlib.createUnzip());
}

/** In the order in which they are undone. */
const codingsOf = (headers: Header[]): string[] =>
  ['content-encoding', 'transfer-encoding']
    .flatMap((name) => headerItems(headers, name))
    .filter((coding) => !PLAIN.test(coding))
    .reverse();

/** Its reader bounds the output, since only that knows where a message ends. After an error it must not be used. */
export class BodyDecoder {
  /** Each is opened by its first bytes, so an empty body is valid in any encoding. */
  readonly #layers: Layer[] = [];
  /** By how many bytes the input of each inner layer exceeds the final output. */
  #surplus: number[];

  /** `undefined` for a body that is not encoded. */
  static for(headers: Header[]): BodyDecoder | undefined {
    const codings = codingsOf(headers);
    return codings.length > 0 ? new BodyDecoder(codings) : undefined;
  }

  private constructor(private readonly codings: string[]) {
    this.#surplus = codings.map(() => 0);
  }

  /** All that `chunk` completes. Throws a `DecodingError`. */
  async *push(chunk: Buffer): AsyncGenerator<Buffer> {
    if (this.codings.length > MAX_LAYERS) throw new DecodingError(`has more than ${MAX_LAYERS} encodings`);
    yield* this.#pass(0, chunk);
  }

  async *end(): AsyncGenerator<Buffer> {
    for (const depth of this.#layers.keys()) yield* this.#pass(depth, undefined);
  }

  async *#pass(depth: number, chunk: Buffer | undefined): AsyncGenerator<Buffer> {
    if (chunk?.length === 0) return;
    const coding = this.codings[depth];
    if (chunk) this.#count(depth, chunk.length);
    if (coding === undefined) return chunk && (yield chunk);
    try {
      const layer = (this.#layers[depth] ??= await openLayer(coding, chunk ?? Buffer.alloc(0)));
      for await (const decoded of layer(chunk)) yield* this.#pass(depth + 1, decoded);
    } catch (error) {
      if (error instanceof DecodingError) throw error;
      throw new DecodingError(`is not valid ${coding}`, errorCode(error) === 'Z_BUF_ERROR');
    }
  }

  /** An outer layer can expand without end into padding, of which the reader would see nothing. */
  #count(depth: number, bytes: number): void {
    if (depth === this.codings.length) this.#surplus = this.#surplus.map((surplus) => surplus - bytes);
    else if (depth > 0 && (this.#surplus[depth] = (this.#surplus[depth] ?? 0) + bytes) > limits.messageBytes)
      throw new DecodingError('is too large to decode');
  }
}
