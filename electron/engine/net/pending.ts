import type { Failure } from '#shared/api/servers';
import { formatBytes } from '#shared/format';
import { limits } from '#shared/limits';

export const tooLarge = (what: string): Failure => ({
  message: `${what} is larger than the limit of ${formatBytes(limits.messageBytes)} for one message, so it was refused.`,
  hint: 'Have the server return less at a time, or a link to a resource.',
});

/** The bytes of a message that is still arriving. Past `maxBytes` it is reported once and dropped as it comes. */
export class Pending {
  #chunks: Buffer[] = [];
  #bytes = 0;

  constructor(
    private readonly maxBytes: number,
    private readonly onTooLarge: () => void,
  ) {}

  add(chunk: Buffer): void {
    if (chunk.length === 0 || this.#bytes > this.maxBytes) return;
    this.#bytes += chunk.length;
    this.#chunks.push(chunk);
    if (this.#bytes <= this.maxBytes) return;
    this.#chunks = [];
    this.onTooLarge();
  }

  /** What has arrived so far. */
  peek(): Buffer {
    return Buffer.concat(this.#chunks);
  }

  /** The whole message, or `undefined` if it was too large. */
  take(last: Buffer = Buffer.alloc(0)): Buffer | undefined {
    if (this.#bytes === 0 && last.length <= this.maxBytes) return last;
    this.add(last);
    const whole = this.#bytes > this.maxBytes ? undefined : Buffer.concat(this.#chunks);
    this.#chunks = [];
    this.#bytes = 0;
    return whole;
  }
}
