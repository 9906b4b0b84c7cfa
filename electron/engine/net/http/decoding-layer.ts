/** Takes the next chunk, or `undefined` at the end. It decodes no faster than its output is taken. */
export type Layer = (chunk: Buffer | undefined) => AsyncIterable<Buffer>;

/** The message continues a sentence about the body, such as "is not valid gzip". */
export class DecodingError extends Error {
  constructor(
    message: string,
    /** The bytes were sound as far as they went, and all that they held has been given. */
    readonly cutShort = false,
  ) {
    super(message);
  }
}
