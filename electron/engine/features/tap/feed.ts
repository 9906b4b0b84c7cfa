import { fork, type ChildProcess } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { errorMessage } from '#shared/format';
import { clockOrigin } from '../../recording/clock';
import type { Batch, Lane, Receipt, TapEvent, TapStart } from './messages';

const INSTANT_MS = 0.5;
const BATCH_MS = 30;
const BATCH_BYTES = 1 << 20;
/** How far the recording may fall behind before the traffic waits for it. */
const BACKLOG_BYTES = 64 << 20;
/** How long the traffic, or the exit, waits for a recording that does not move. */
const STALL_MS = 20_000;

/** A send fails when the recorder has ended, and its exit says more. */
const toldByClose = () => {};

/**
 * Hands what the tap has forwarded to a process that records it. Nothing that goes wrong there stops the traffic.
 * A thread would not do: one large allocation that fails aborts its whole process.
 */
export class Feed {
  #events: TapEvent[] = [];
  #times: number[] = [];
  #chunks: Buffer[] = [];
  #batched = 0;
  #backlog = 0;
  #timer: NodeJS.Timeout | undefined;
  #stall: NodeJS.Timeout | undefined;
  #recorder: ChildProcess | undefined;
  #report: Receipt['report'];
  #complete = false;
  #over = false;
  #closing = false;
  #waiting: (() => void)[] = [];

  constructor(
    private readonly start: TapStart,
    private readonly warn: (message: string) => void,
  ) {}

  add(event: TapEvent): void {
    if (this.#over || this.#closing) return;
    this.#events.push(event);
    this.#times.push(performance.now());
    this.#timer ??= setTimeout(() => this.#send(), BATCH_MS);
  }

  note(message: string): void {
    this.add({ type: 'event', event: 'note', message });
  }

  /** Forwards first and records after. `source` waits for whichever of the two is behind. */
  relay(source: Readable, sink: Writable, lane: Lane, exchange = 0): void {
    let holds = 0;
    const hold = () => {
      holds++;
      source.pause();
      return () => {
        if (--holds === 0) source.resume();
      };
    };
    let resume: (() => void) | undefined;
    const unblock = () => {
      resume?.();
      resume = undefined;
    };
    sink.on('drain', unblock).on('close', unblock);
    source.on('data', (chunk: Buffer) => {
      if (!sink.destroyed && !sink.write(chunk)) resume ??= hold();
      // Node resumes a child's output when the child exits.
      if (holds > 0) source.pause();
      if (this.#over || this.#closing) return;
      this.#addBytes(lane, exchange, chunk.length);
      this.#chunks.push(chunk);
      this.#batched += chunk.length;
      if (this.#batched >= BATCH_BYTES) this.#send();
      if (this.#backlog > BACKLOG_BYTES) this.#wait(hold());
    });
  }

  /** A flood comes in many small chunks, and those of one instant are told as one. */
  #addBytes(lane: Lane, exchange: number, length: number): void {
    const last = this.#events.at(-1);
    const continues = last?.type === 'bytes' && last.lane === lane && last.exchange === exchange;
    if (continues && performance.now() - (this.#times.at(-1) ?? 0) < INSTANT_MS) last.length += length;
    else this.add({ type: 'bytes', lane, exchange, length });
  }

  #wait(then: () => void): void {
    if (this.#over) return then();
    this.#waiting.push(then);
    this.#stall ??= setTimeout(() => this.#end('It has stalled.'), STALL_MS);
  }

  #release(): void {
    clearTimeout(this.#stall);
    this.#stall = undefined;
    for (const then of this.#waiting.splice(0)) then();
  }

  #end(reason?: string): void {
    if (reason && !this.#over) this.warn(`The recording has stopped, and the traffic goes on. ${reason}`);
    this.#over = true;
    this.#release();
    if (this.#recorder?.pid !== undefined) this.#recorder.kill('SIGKILL');
  }

  #receive({ bytes, warnings, last, report, failure }: Receipt): void {
    this.#report = report;
    warnings.forEach((warning) => this.warn(warning));
    this.#backlog -= bytes;
    this.#stall?.refresh();
    this.#complete = last;
    if (failure !== undefined) this.#end(failure);
    else if (last) this.#recorder?.kill('SIGKILL');
    else if (!this.#closing && this.#backlog <= BACKLOG_BYTES) this.#release();
  }

  #startRecorder(): ChildProcess {
    const recorder = fork(fileURLToPath(new URL(/* @vite-ignore */ './tap-recorder.mjs', import.meta.url)), {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      // It finishes the recording also when the host kills the tap's whole group.
      detached: true,
    })
      .on('message', (receipt: Receipt) => this.#receive(receipt))
      .on('error', (error) => this.#end(errorMessage(error)))
      .on('close', (code, signal) =>
        this.#end(this.#complete ? undefined : `Its process ended with ${signal ?? `code ${code}`}.`),
      );
    recorder.send(this.start, toldByClose);
    return recorder;
  }

  #send(): void {
    clearTimeout(this.#timer);
    const bytes = Buffer.concat(this.#chunks, this.#batched);
    const times = this.#times.map((time) => clockOrigin() + time);
    const batch: Batch = { events: this.#events, times, bytes, last: this.#closing };
    this.#backlog += this.#batched;
    [this.#timer, this.#events, this.#times, this.#chunks, this.#batched] = [undefined, [], [], [], 0];
    if (this.#over) return;
    try {
      (this.#recorder ??= this.#startRecorder()).send(batch, toldByClose);
    } catch (error) {
      this.#end(errorMessage(error));
    }
  }

  /** Resolves when all is on disk. */
  close(): Promise<Receipt['report']> {
    this.#closing = true;
    this.#send();
    return new Promise((done) => this.#wait(() => done(this.#report)));
  }
}
