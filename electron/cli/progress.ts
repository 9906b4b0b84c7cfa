import { fstatSync } from 'node:fs';
import type { Steps } from '#shared/steps';
import { Job } from '../engine/jobs';
import { ERASE_LINE } from './output';

const QUIET_MS = 500;
const REDRAW_MS = 100;

/** A line on a terminal that says how far long work has come. Quick work, and a script, get none. */
export class Progress {
  #dueAt = process.stderr.isTTY ? performance.now() + QUIET_MS : Infinity;
  #drawn = false;

  /** `describe` is called only when the line is drawn. */
  show(describe: () => string): void {
    if (this.#dueAt === Infinity || performance.now() < this.#dueAt) return;
    process.stderr.write(ERASE_LINE + describe());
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
export function finishShowing<Result>(title: string, steps: Steps<Result>): Promise<Result> {
  const progress = new Progress();
  return new Job().pace(steps, (share) => progress.showShare(title, share)).finally(() => progress.erase());
}

/** There is none unless the output goes to a file, since it or a pager may be using the terminal. */
export const progressBesideOutput = (): Progress | undefined =>
  process.stderr.isTTY && fstatSync(process.stdout.fd).isFile() ? new Progress() : undefined;

/** Passes `lines` on. */
export function* writing(lines: Iterable<string>, share: () => number): Generator<string> {
  const progress = progressBesideOutput();
  try {
    for (const line of lines) {
      progress?.showShare('Writing', share());
      yield line;
    }
  } finally {
    progress?.erase();
  }
}
