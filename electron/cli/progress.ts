import { fstatSync } from 'node:fs';
import type { Work } from '#shared/work';
import { Job } from '../engine/system/jobs';
import { ERASE_LINE, oneLine } from './output';

const QUIET_MS = 500;
const REDRAW_MS = 100;

/** A line on a terminal that says how far long work has come. Quick work, and a script, get none. */
export class Progress {
  #dueAt = process.stderr.isTTY ? performance.now() + QUIET_MS : Infinity;
  #drawn = false;

  /** `describe` is called only when the line is drawn. */
  show(describe: () => string): void {
    if (this.#dueAt === Infinity || performance.now() < this.#dueAt) return;
    // A line that wraps could not be erased.
    process.stderr.write(ERASE_LINE + oneLine(describe()).slice(0, (process.stderr.columns || 80) - 1));
    this.#dueAt = performance.now() + REDRAW_MS;
    this.#drawn = true;
  }

  showShare(title: string, share: number): void {
    this.show(() => `${title}: ${Math.floor(share * 100)}%`);
  }

  erase(): void {
    if (this.#drawn) process.stderr.write(ERASE_LINE);
    this.#drawn = false;
  }
}

/** The steps are paced, so that a signal's handler gets its turn. */
export function finishShowing<Result>(title: string, steps: Work<Result>): Promise<Result> {
  const progress = new Progress();
  return new Job().pace(steps, (share) => progress.showShare(title, share)).finally(() => progress.erase());
}

/** For a wait, during which nothing is printed. What `describe` gives follows the time. */
export function awaitShowing<Result>(title: string, work: Promise<Result>, describe: () => string): Promise<Result> {
  if (!process.stderr.isTTY) return work;
  const progress = new Progress();
  const began = performance.now();
  const line = () =>
    [`${title}: ${Math.floor((performance.now() - began) / 1000)} s`, describe()].filter(Boolean).join(' · ');
  const timer = setInterval(() => progress.show(line), REDRAW_MS);
  return work.finally(() => {
    clearInterval(timer);
    progress.erase();
  });
}

/** There is none if the output goes to the terminal, or into a pipe, at whose end a pager may be using it. */
export function progressBesideOutput(): Progress | undefined {
  const output = process.stderr.isTTY && !process.stdout.isTTY ? fstatSync(process.stdout.fd) : undefined;
  return output?.isFile() || output?.isCharacterDevice() ? new Progress() : undefined;
}

/** Passes `lines` on. */
export function* writing(
  lines: Iterable<string>,
  share: () => number,
  progress = progressBesideOutput(),
): Generator<string> {
  try {
    for (const line of lines) {
      progress?.showShare('Writing', share());
      yield line;
    }
  } finally {
    progress?.erase();
  }
}
