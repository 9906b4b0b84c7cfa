import type { Readable, Writable } from 'node:stream';
import { clip } from '#shared/format';
import { contentOf, decodedText, textPayload, type Payload, type TrafficEntry } from '../recording/records';
import type { Tape } from '../recording/tape';
import { LineSplitter } from './lines';
import { tooLarge, type Delivery, type Outgoing, type Receiver } from './transport';

const STDERR_LINES_KEPT = 12;

export const lineEntry = (
  type: 'line' | 'stderr',
  direction: 'in' | 'out',
  { form, text, after, value }: Payload,
): TrafficEntry => ({
  type,
  direction,
  form,
  text,
  after,
  value,
});

/** Newline-delimited messages over a pair of streams, with every line recorded before it is read. */
export class Pipes {
  readonly #lastStderr: Payload[] = [];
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
        if (this.#lastStderr.push(line) > STDERR_LINES_KEPT) this.#lastStderr.shift();
      },
      () => this.tape.record({ type: 'event', event: 'error', message: tooLarge('A line on stderr').message }),
    );
  }

  #read(stream: Readable, onLine: (line: Payload) => void, onTooLarge: () => void): void {
    const splitter = new LineSplitter(onLine, onTooLarge);
    stream.on('data', (chunk: Buffer) => splitter.push(chunk));
    this.#drained.push(new Promise((done) => stream.once('end', done).once('close', done)).then(() => splitter.end()));
  }

  /** Resolves when the streams have ended and their last lines are recorded. */
  drained(): Promise<unknown> {
    return Promise.all(this.#drained);
  }

  get lastStderr(): string {
    return this.#lastStderr
      .map((line) => clip(this.tape.vault.mask(decodedText(line)), 500))
      .join('\n')
      .trim();
  }

  send({ text, value, onRow }: Outgoing): Promise<Delivery> {
    // A hand-written message may span lines. The server sees several, and so does the log.
    const lines: Payload[] =
      text.includes('\n') || value === undefined
        ? text.split('\n').map((line) => textPayload(line, '\n'))
        : [{ form: 'json', text, value, after: '\n' }];
    for (const line of lines) {
      const row = this.tape.record(lineEntry('line', 'out', line));
      onRow?.(row);
    }
    this.input.write(`${text}\n`);
    return Promise.resolve({ open: true });
  }
}
