import { isUtf8 } from 'node:buffer';
import { limits } from '#shared/limits';
import { bytesPayload, textPayload, type Payload } from '../../recording/records';
import { Pending } from '../pending';

const NEWLINE = 0x0a;
const RETURN = 0x0d;

function linePayload(line: Buffer): Payload {
  return line.at(-1) === RETURN ? bytesPayload(line.subarray(0, -1), '\r\n') : bytesPayload(line, '\n');
}

/** Cuts a byte stream into whole lines, however it is chunked. */
export class LineSplitter {
  readonly #pending: Pending;

  constructor(
    private readonly onLine: (line: Payload) => void,
    onTooLarge: () => void,
    maxBytes: number = limits.messageBytes,
  ) {
    this.#pending = new Pending(maxBytes, onTooLarge);
  }

  push(chunk: Buffer): void {
    const first = chunk.indexOf(NEWLINE);
    if (first < 0) return this.#pending.add(chunk);
    const line = this.#pending.take(chunk.subarray(0, first));
    if (line) this.onLine(linePayload(line));
    const last = chunk.lastIndexOf(NEWLINE);
    if (last > first) this.#emitAll(chunk.subarray(first + 1, last));
    this.#pending.add(chunk.subarray(last + 1));
  }

  #emitAll(lines: Buffer): void {
    // Decoding a chunk at once is several times faster than a line at a time.
    if (isUtf8(lines)) {
      const text = lines.toString();
      const ascii = text.length === lines.length;
      for (const line of text.split('\n')) {
        this.onLine(
          line.endsWith('\r') ? textPayload(line.slice(0, -1), '\r\n', ascii) : textPayload(line, '\n', ascii),
        );
      }
    } else
      for (const line of lines.toString('latin1').split('\n')) this.onLine(linePayload(Buffer.from(line, 'latin1')));
  }

  /** The line that has no newline yet. */
  get unfinished(): string {
    return this.#pending.peek().toString();
  }

  end(): void {
    const rest = this.#pending.take();
    if (rest?.length) this.onLine(bytesPayload(rest, ''));
  }
}
