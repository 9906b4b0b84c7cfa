import { limits } from '#shared/limits';
import { ssePayload, type Payload } from '../../recording/records';
import { Pending } from '../pending';

/** Cuts an event stream into events and comments, however it is chunked. Every byte ends up in exactly one. */
export class SseSplitter {
  readonly #pending: Pending;
  #holds: 'nothing' | 'comments' | 'fields' = 'nothing';
  #atLineStart = true;
  #afterReturn = false;

  constructor(
    private readonly onBlock: (block: Payload) => void,
    onTooLarge: () => void,
    maxBytes: number = limits.messageBytes,
  ) {
    this.#pending = new Pending(maxBytes, onTooLarge);
  }

  push(chunk: Buffer): void {
    if (chunk.length === 0) return;
    const text = chunk.toString('latin1');
    const lineEnd = /\r\n?|\n/g;
    let blockStart = 0;
    let at = this.#afterReturn && text[0] === '\n' ? 1 : 0;
    this.#afterReturn = text.endsWith('\r');
    while (at < text.length) {
      lineEnd.lastIndex = at;
      const match = lineEnd.exec(text);
      const blank = this.#atLineStart && match?.index === at;
      if (this.#atLineStart && !blank && this.#holds !== 'fields')
        this.#holds = text[at] === ':' ? 'comments' : 'fields';
      this.#atLineStart = match !== null;
      at = match ? lineEnd.lastIndex : text.length;
      // A keep-alive comment need not be followed by a blank line, and should show when it arrives.
      const loneComment = this.#holds === 'comments' && this.#atLineStart && at === text.length;
      if (!loneComment && (!blank || this.#holds === 'nothing')) continue;
      this.#emit(chunk.subarray(blockStart, at));
      blockStart = at;
    }
    this.#pending.add(chunk.subarray(blockStart));
  }

  #emit(last?: Buffer): void {
    const block = this.#pending.take(last);
    this.#holds = 'nothing';
    if (block?.length) this.onBlock(ssePayload(block));
  }

  end(): void {
    this.#emit();
  }
}
