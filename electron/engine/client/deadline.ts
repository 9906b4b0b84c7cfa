import { formatDuration } from '#shared/format';
import type { ServerOptions } from '#shared/servers/config';

/** The clocks advance in steps. One that ends this much late was slept through, and does not count. */
const STEP_MS = 1000;

/**
 * A request's two clocks: one that progress resets, and one that nothing does. Both stop while a person is asked, and
 * while the machine sleeps.
 */
export class Deadline {
  #timer: NodeJS.Timeout | undefined;
  #expiry: NodeJS.Immediate | undefined;
  /** When the running step began. */
  #since: number | undefined;
  #stepMs = 0;
  #quietMs = 0;
  #totalMs = 0;
  readonly #capMs: number;

  constructor(
    private readonly options: Pick<ServerOptions, 'timeoutMs' | 'maxTimeoutMs'>,
    private readonly onExpiry: (message: string) => void,
  ) {
    this.#capMs = Math.max(options.maxTimeoutMs, options.timeoutMs);
    this.#step();
  }

  #step(): void {
    this.hold();
    const { timeoutMs } = this.options;
    this.#since = performance.now();
    this.#stepMs = Math.min(STEP_MS, timeoutMs - this.#quietMs, this.#capMs - this.#totalMs);
    if (this.#stepMs > 0) return void (this.#timer = setTimeout(() => this.#step(), this.#stepMs));
    const message =
      this.#quietMs < timeoutMs
        ? `The request timed out: it was still running after the overall limit of ${formatDuration(this.#capMs)}.`
        : `The request timed out: no answer came in ${formatDuration(timeoutMs)}.`;
    // A timer runs before waiting input is read, and the answer may be in that.
    this.#expiry = setImmediate(this.onExpiry, message);
  }

  progressed(): void {
    // Progress must not put off the overall limit, even by a turn.
    if (this.#since === undefined || this.#totalMs >= this.#capMs) return;
    this.hold();
    this.#quietMs = 0;
    this.#step();
  }

  hold(): void {
    this.clear();
    const elapsed = this.#since === undefined ? 0 : performance.now() - this.#since;
    this.#since = undefined;
    if (elapsed > this.#stepMs + STEP_MS) return;
    this.#quietMs += elapsed;
    this.#totalMs += elapsed;
  }

  release(): void {
    if (this.#since !== undefined) return;
    this.#quietMs = 0;
    this.#step();
  }

  clear(): void {
    clearTimeout(this.#timer);
    clearImmediate(this.#expiry);
  }
}
