import { fstatSync } from 'node:fs';
import type { Progress } from '#shared/api/operations';
import { ERASE_LINE, oneLine } from './output';

const QUIET_MS = 500;
const REDRAW_MS = 100;

/** A line on a terminal that says how far long work has come. Quick work, and a script, get none. */
export class ProgressLine {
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
    this.show(() => shareLine(title, share));
  }

  erase(): void {
    if (this.#drawn) process.stderr.write(ERASE_LINE);
    this.#drawn = false;
  }
}

const shareLine = (title: string, share: number): string => `${title}: ${Math.floor(share * 100)}%`;

type Describe = (progress: Progress | undefined, seconds: number) => string | undefined;

const describeShare: Describe = (now) => now?.message && shareLine(now.message, now.progress / (now.total ?? 1));

/** For a wait of unknown length. What `describe` gives follows the time. */
export const waiting =
  (title: string, describe: (progress: Progress) => string): Describe =>
  (now, seconds) =>
    [`${title}: ${seconds} s`, now && describe(now)].filter(Boolean).join(' · ');

/** Shows how far the command's operation has come while `work` lasts, during which nothing is printed. */
export function showing<Result>(
  api: { progress(): Progress | undefined },
  work: Promise<Result>,
  describe = describeShare,
  line: ProgressLine | null = new ProgressLine(),
): Promise<Result> {
  if (!line || !process.stderr.isTTY) return work;
  const began = performance.now();
  const draw = () => line.show(() => describe(api.progress(), Math.floor((performance.now() - began) / 1000)) ?? '');
  const timer = setInterval(draw, REDRAW_MS);
  return work.finally(() => {
    clearInterval(timer);
    line.erase();
  });
}

/** There is none if the output goes to the terminal, or into a pipe, at whose end a pager may be using it. */
export function lineBesideOutput(): ProgressLine | null {
  const output = process.stderr.isTTY && !process.stdout.isTTY ? fstatSync(process.stdout.fd) : undefined;
  return output?.isFile() || output?.isCharacterDevice() ? new ProgressLine() : null;
}
