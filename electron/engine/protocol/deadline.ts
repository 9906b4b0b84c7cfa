import { formatDuration } from '#shared/format';
import type { ServerOptions } from '#shared/servers/config';
import { MAX_TIMER_MS } from '../waiting';

/** A request's two clocks: one that progress resets, and one that nothing does. Both stop while a person is asked. */
export class Deadline {
  #timer: NodeJS.Timeout | undefined;
  #latest: number;
  #heldSince: number | undefined;
  readonly #capMs: number;

  constructor(
    private readonly options: Pick<ServerOptions, 'timeoutMs' | 'maxTimeoutMs'>,
    private readonly onExpiry: (message: string) => void,
  ) {
    this.#capMs = Math.max(options.maxTimeoutMs, options.timeoutMs);
    this.#latest = performance.now() + this.#capMs;
    this.#arm(false);
  }

  #arm(capped = this.#latest - performance.now() < this.options.timeoutMs): void {
    this.clear();
    const expire = () =>
      this.onExpiry(
        capped
          ? `The request timed out: it was still running after the overall limit of ${formatDuration(this.#capMs)}.`
          : `The request timed out: no answer came in ${formatDuration(this.options.timeoutMs)}.`,
      );
    this.#timer = setTimeout(
      expire,
      Math.min(capped ? this.#latest - performance.now() : this.options.timeoutMs, MAX_TIMER_MS),
    );
  }

  progressed(): void {
    if (this.#heldSince === undefined) this.#arm();
  }

  hold(): void {
    this.clear();
    this.#heldSince ??= performance.now();
  }

  release(): void {
    if (this.#heldSince === undefined) return;
    this.#latest += performance.now() - this.#heldSince;
    this.#heldSince = undefined;
    this.#arm();
  }

  clear(): void {
    clearTimeout(this.#timer);
  }
}
