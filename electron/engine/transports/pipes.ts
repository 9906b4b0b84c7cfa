import type { Readable, Writable } from 'node:stream';
import { formatBytes, formatCount } from '#shared/format';
import { asString, dig } from '#shared/json/value';
import { limits } from '#shared/limits';
import { FailureError } from '../failure';
import { contentOf, textPayload, type Payload, type TrafficEntry } from '../recording/records';
import type { Tape } from '../recording/tape';
import { LineSplitter } from './lines';
import { StderrTail } from './stderr-tail';
import { tooLarge, type Delivery, type Outgoing, type Receiver } from './transport';

const NOT_READING = {
  message: `The server does not read its stdin, where ${formatCount(limits.waitingMessages)} messages or ${formatBytes(limits.messageBytes)} already wait, so no more are sent.`,
  hint: 'It may be stuck in a loop, or blocked on a write. Restart it.',
};

export const lineEntry = (
  type: 'line' | 'stderr',
  direction: 'in' | 'out',
  { form, text, after, value, ascii }: Payload,
): TrafficEntry => ({
  type,
  direction,
  form,
  text,
  after,
  value,
  ascii,
});

/** Newline-delimited messages over a pair of streams, with every line recorded before it is read. */
export class Pipes {
  hasSpoken = false;
  readonly #stderr = new StderrTail();
  #sinceRequest: StderrTail | undefined;
  #unread = 0;
  #blocked = false;
  readonly #drained: Promise<unknown>[] = [];

  constructor(
    private readonly tape: Tape,
    receiver: Receiver,
    private readonly input: Writable,
    output: Readable,
  ) {
    // A server that has gone is reported by its exit, not by the broken pipe.
    input.on('error', () => {});
    this.#read(
      output,
      (line) => {
        const entry = lineEntry('line', 'in', line);
        tape.record(entry);
        this.hasSpoken ||= entry.form === 'json';
        receiver.onMessage(contentOf(entry));
      },
      () => {
        const failure = tooLarge('A line on stdout');
        tape.record({ type: 'event', event: 'error', message: failure.message });
        receiver.onLoss(failure);
      },
    );
  }

  readStderr(stream: Readable): void {
    this.#read(
      stream,
      (line) => {
        this.tape.record(lineEntry('stderr', 'in', line));
        this.#stderr.add(line);
        (this.#sinceRequest ??= new StderrTail()).add(line);
      },
      () => this.tape.record({ type: 'event', event: 'error', message: tooLarge('A line on stderr').message }),
    );
  }

  #read(stream: Readable, onLine: (line: Payload) => void, onTooLarge: () => void): void {
    const splitter = new LineSplitter(onLine, onTooLarge);
    stream.on('data', (chunk: Buffer) => splitter.push(chunk));
    if (stream.closed) return;
    this.#drained.push(new Promise((done) => stream.once('end', done).once('close', done)).then(() => splitter.end()));
  }

  /** Resolves when the streams have ended and their last lines are recorded. */
  drained(): Promise<unknown> {
    return Promise.all(this.#drained);
  }

  readonly #mask = (text: string): string => this.tape.vault.mask(text);

  get lastStderr(): string {
    return this.#stderr.text(this.#mask);
  }

  get stderrSinceRequest(): string {
    return this.#sinceRequest?.text(this.#mask) ?? '';
  }

  readonly #written = (): void => {
    this.#unread--;
  };

  send({ text, value, onRow }: Outgoing): Promise<Delivery> {
    if (this.#unread >= limits.waitingMessages || this.input.writableLength > limits.messageBytes) {
      if (!this.#blocked) this.tape.record({ type: 'event', event: 'error', message: NOT_READING.message });
      this.#blocked = true;
      return Promise.reject(new FailureError(NOT_READING));
    }
    // A task's polls and a cancellation belong to the call before them.
    if (!/^(?:tasks\/|notifications\/|$)/.test(asString(dig(value, 'method')) ?? '')) this.#sinceRequest = undefined;
    // A hand-written message may span lines. The server sees several, and so does the log.
    const lines: Payload[] =
      text.includes('\n') || value === undefined
        ? text.split('\n').map((line) => textPayload(line, '\n'))
        : [{ form: 'json', text, value, after: '\n' }];
    for (const line of lines) {
      const row = this.tape.record(lineEntry('line', 'out', line));
      onRow?.(row);
    }
    this.#unread++;
    this.input.write(`${text}\n`, this.#written);
    return Promise.resolve({ open: true });
  }
}
