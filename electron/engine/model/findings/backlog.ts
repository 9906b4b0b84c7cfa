import { setImmediate as yieldToEvents } from 'node:timers/promises';

/** Long enough for a window to ask for, and paint, what has just arrived. */
const START_DELAY_MS = 200;
const SLICE_MS = 10;
const HELD_CHARS = 128 * 1024 * 1024;

/** Awaits `pause` between its steps, which lets traffic and windows have their turn. */
export type DeferredCheck = (pause: () => Promise<void> | undefined) => Promise<void>;

/** Checks that are too heavy for the path of a message. Waiting ones keep no process alive. */
export class Backlog {
  /** Called when some checks are done. */
  onProgress: () => void = () => {};
  /** What must be over before any check runs. */
  blocker: () => Promise<void> | undefined = () => undefined;
  /** For a command that shows no findings: nothing runs before `finish` is called. */
  waitsToBeAsked = false;
  #heldChars = 0;
  #checks: DeferredCheck[] = [];
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #sliceEnd = 0;

  /** Keeps a value in memory until it is taken, if there is room. */
  hold<Value>(value: Value, chars: number): (() => Value | undefined) | undefined {
    if (this.#heldChars > HELD_CHARS) return undefined;
    this.#heldChars += chars;
    const box = [value];
    return () => {
      this.#heldChars -= chars;
      return box.pop();
    };
  }

  add(check: DeferredCheck): void {
    this.#checks.push(check);
    if (!this.waitsToBeAsked) this.#timer ??= setTimeout(() => void this.finish(), START_DELAY_MS).unref();
  }

  finish(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return (this.#running ??= this.#run());
  }

  readonly #pause = (): Promise<void> | undefined => {
    if (performance.now() < this.#sliceEnd) return undefined;
    this.onProgress();
    return yieldToEvents().then(() => void (this.#sliceEnd = performance.now() + SLICE_MS));
  };

  async #run(): Promise<void> {
    do {
      await this.blocker()?.catch(() => {});
      // A check that cannot finish, on a value nested too deeply or a file that has closed, finds nothing.
      for (const check of this.#checks.splice(0)) await check(this.#pause).catch(() => {});
      await this.#pause();
    } while (this.#checks.length > 0);
    this.#running = undefined;
    this.onProgress();
  }
}
