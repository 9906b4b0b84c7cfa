import { decodedText, type Payload } from '../../recording/records';
import { excerpt, type Masker } from '../../system/failure';

const LINES_KEPT = 12;
/** An error's own line, and the frames that say where. */
const ERROR_LINES_KEPT = 4;
/** How Node, Python (also inside an exception group), Java, Go and Rust announce a crash. */
const ERROR_LINE =
  /^[ |]{0,40}(?:Uncaught )?[\w.$]{0,80}(?:Error|Exception)(?::| \[| in thread|$)|^panic: |^thread .{1,80} panicked/;

/** The last lines of stderr, with the last error even if its stack has pushed it out of them. */
export class StderrTail {
  readonly #last: Payload[] = [];
  #error: Payload[] = [];

  add(line: Payload): void {
    if (this.#last.push(line) > LINES_KEPT) this.#last.shift();
    if (ERROR_LINE.test(line.text)) this.#error = [line];
    else if (this.#error.length > 0 && this.#error.length < ERROR_LINES_KEPT) this.#error.push(line);
  }

  text(mask: Masker): string {
    const shown = (line: Payload) => excerpt(decodedText(line), 500, mask);
    const pushedOut = this.#error.filter((line) => !this.#last.includes(line)).map(shown);
    const gap = pushedOut.length === ERROR_LINES_KEPT ? ['…'] : [];
    return [...pushedOut, ...gap, ...this.#last.map(shown)].join('\n').trim();
  }
}
