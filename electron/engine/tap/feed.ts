import type { Readable, Writable } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { errorMessage } from '#shared/format';
import { clockOrigin } from '../recording/clock';
import type { Batch, Lane, Receipt, Sighting, TapStart } from './sightings';

const INSTANT_MS = 0.5;
const BATCH_MS = 30;
const BATCH_BYTES = 1 << 20;
/** How far the recording may fall behind before the traffic waits for it. */
const BACKLOG_BYTES = 64 << 20;
/** How long the traffic, or the exit, waits for a recording that does not move. */
const STALL_MS = 20_000;

/** Hands what the tap has forwarded to a thread that records it. Nothing that goes wrong there stops the traffic. */
export class Feed {
  #sightings: Sighting[] = [];
  #times: number[] = [];
  #chunks: Buffer[] = [];
  #batched = 0;
  #backlog = 0;
  #timer: NodeJS.Timeout | undefined;
  #stall: NodeJS.Timeout | undefined;
  #worker: Worker | undefined;
  #over = false;
  #closing = false;
  #waiting: (() => void)[] = [];

  constructor(
    private readonly start: TapStart,
    private readonly warn: (message: string) => void,
  ) {}

  add(sighting: Sighting): void {
    if (this.#over || this.#closing) return;
    this.#sightings.push(sighting);
    this.#times.push(performance.now());
    this.#timer ??= setTimeout(() => this.#send(), BATCH_MS);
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
    const last = this.#sightings.at(-1);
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
    void this.#worker?.terminate();
  }

  #receive({ bytes, warnings, last }: Receipt): void {
    warnings.forEach((warning) => this.warn(warning));
    this.#backlog -= bytes;
    this.#stall?.refresh();
    if (last) this.#end();
    else if (!this.#closing && this.#backlog <= BACKLOG_BYTES) this.#release();
  }

  #send(): void {
    clearTimeout(this.#timer);
    const bytes = new Uint8Array(this.#batched);
    this.#chunks.reduce((offset, chunk) => offset + chunk.copy(bytes, offset), 0);
    const times = this.#times.map((time) => clockOrigin() + time);
    const batch: Batch = { sightings: this.#sightings, times, bytes: bytes.buffer, last: this.#closing };
    this.#backlog += this.#batched;
    [this.#timer, this.#sightings, this.#times, this.#chunks, this.#batched] = [undefined, [], [], [], 0];
    if (this.#over) return;
    try {
      this.#worker ??= new Worker(new URL('./tap-worker.mjs', import.meta.url), {
        workerData: this.start,
        stdout: true,
      })
        .on('message', (receipt: Receipt) => this.#receive(receipt))
        .on('error', (error) => this.#end(errorMessage(error)));
      this.#worker.postMessage(batch, [batch.bytes]);
    } catch (error) {
      this.#end(errorMessage(error));
    }
  }

  /** Resolves when all is on disk. */
  close(): Promise<void> {
    this.#closing = true;
    this.#send();
    return new Promise((done) => this.#wait(done));
  }
}
