import type { Readable, Writable } from 'node:stream';
import { formatBytes, formatCount } from '#shared/format';
import { asString, dig, tryParse } from '#shared/json/value';
import { limits } from '#shared/limits';
import { CARRIER_FLAWS, isLengthHeader } from '#shared/wire/flaws';
import { messagesIn } from '#shared/wire/message';
import type { Recorder } from '../../recording/recorder';
import { contentOf, textPayload, type Payload, type TrafficData } from '../../recording/records';
import { FailureError } from '../../system/failure';
import { tooLarge } from '../pending';
import { LineSplitter } from './lines';
import { StderrTail } from './stderr-tail';
import type { Delivery, Outgoing, Receiver } from './transport';

/** How long stdout must rest on a closing brace before the line is looked at without its newline. */
const UNFINISHED_MS = 500;
const CLOSING_BRACE = 0x7d;

const NOT_READING = {
  message: `The server does not read its stdin, where ${formatCount(limits.waitingMessages)} messages or ${formatBytes(limits.messageBytes)} already wait, so no more are sent.`,
  hint: 'It may be stuck in a loop, or blocked on a write. Restart it.',
};

export const lineData = (
  type: 'line' | 'stderr',
  direction: 'in' | 'out',
  { form, text, after, value, ascii }: Payload,
): TrafficData => ({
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
    private readonly recorder: Recorder,
    private readonly receiver: Receiver,
    private readonly input: Writable,
    output: Readable,
  ) {
    // A server that has gone is reported by its exit, not by the broken pipe.
    input.on('error', () => {});
    let framed = false;
    const lines = this.#read(
      output,
      (line) => {
        const traffic = lineData('line', 'in', line);
        recorder.record(traffic);
        this.hasSpoken ||= messagesIn(traffic.value).length > 0;
        framed =
          traffic.form !== 'json' &&
          (isLengthHeader(traffic.text) || (framed && /^(?:Content-Type:|$)/i.test(traffic.text)));
        receiver.onMessage(contentOf(traffic));
      },
      () => {
        const failure = tooLarge('A line on stdout');
        recorder.record({ type: 'event', event: 'error', message: failure.message });
        receiver.onLoss(failure);
      },
    );
    const lookAtRest = () => {
      const text = lines.unfinished;
      receiver.onAside({ text, value: tryParse(text) }, framed ? CARRIER_FLAWS.lengthHeader : CARRIER_FLAWS.noNewline);
    };
    let resting: NodeJS.Timeout | undefined;
    output.on('data', (chunk: Buffer) => {
      clearTimeout(resting);
      resting = chunk.at(-1) === CLOSING_BRACE ? setTimeout(lookAtRest, UNFINISHED_MS).unref() : undefined;
    });
  }

  readStderr(stream: Readable): void {
    this.#read(
      stream,
      (line) => {
        this.recorder.record(lineData('stderr', 'in', line));
        // Once stdout has carried a message, a reply on stderr is only a log of it.
        if (!this.hasSpoken) this.receiver.onAside({ text: line.text, value: line.value }, CARRIER_FLAWS.stderr);
        this.#stderr.add(line);
        (this.#sinceRequest ??= new StderrTail()).add(line);
      },
      () => this.recorder.record({ type: 'event', event: 'error', message: tooLarge('A line on stderr').message }),
    );
  }

  #read(stream: Readable, onLine: (line: Payload) => void, onTooLarge: () => void): LineSplitter {
    const splitter = new LineSplitter(onLine, onTooLarge);
    stream.on('data', (chunk: Buffer) => splitter.push(chunk));
    if (stream.closed) return splitter;
    this.#drained.push(new Promise((done) => stream.once('end', done).once('close', done)).then(() => splitter.end()));
    return splitter;
  }

  /** Resolves when the streams have ended and their last lines are recorded. */
  drained(): Promise<unknown> {
    return Promise.all(this.#drained);
  }

  get lastStderr(): string {
    return this.#stderr.text(this.recorder.vault.mask);
  }

  get stderrSinceRequest(): string {
    return this.#sinceRequest?.text(this.recorder.vault.mask) ?? '';
  }

  readonly #written = (): void => {
    this.#unread--;
  };

  send({ text, value, onRow }: Outgoing): Promise<Delivery> {
    if (this.#unread >= limits.waitingMessages || this.input.writableLength > limits.messageBytes) {
      if (!this.#blocked) this.recorder.record({ type: 'event', event: 'error', message: NOT_READING.message });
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
    for (const line of lines) onRow(this.recorder.record(lineData('line', 'out', line)));
    this.#unread++;
    this.input.write(`${text}\n`, this.#written);
    return Promise.resolve({ open: true });
  }
}
