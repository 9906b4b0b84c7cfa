import { once } from 'node:events';
import { fstatSync, writeFileSync } from 'node:fs';
import { describeFileError, errorCode } from '../engine/system/files';

/** The server answered, and something is wrong. */
export const EXIT_PROBLEM = 1;
/** Bad usage, an unreadable file, or no answer. */
export const EXIT_FAILURE = 2;

export const ERASE_LINE = '\r\x1b[K';

const unicodeEscape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Keeps a server's text from driving the terminal. Inside a JSON string the escapes mean the same as the text. */
export const printable = (text: string): string =>
  text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, unicodeEscape);

export const oneLine = (text: string): string =>
  /[\n\t]/.test(text) ? printable(text).replace(/\s+/g, (gap) => (/[\n\t]/.test(gap) ? ' ' : gap)) : printable(text);

/** Ends a command whose output has nowhere to go. The person has been told why, if it matters. */
export class OutputClosed extends Error {}

let outputRefused = false;

function onOutputError(error: unknown): void {
  // A reader such as `head` may stop early.
  if (outputRefused || errorCode(error) === 'EPIPE') return;
  outputRefused = true;
  warn(describeFileError(error, 'the output'));
  process.once('exit', () => (process.exitCode = EXIT_FAILURE));
}

export function watchOutput(): void {
  process.stdout.on('error', onOutputError);
  // There is nowhere left to say that this one failed.
  process.stderr.on('error', () => {});
}

let outputIsFile: boolean | undefined;

export async function print(text: string): Promise<void> {
  const line = `${printable(text)}\n`;
  try {
    // Node's stream takes a short write to a file for a whole one, so a disk that fills would cut the end off unseen.
    if ((outputIsFile ??= fstatSync(1).isFile())) writeFileSync(1, line);
    else if (!process.stdout.write(line)) await once(process.stdout, 'drain');
  } catch (error) {
    onOutputError(error);
    throw new OutputClosed('The output could not be written.', { cause: error });
  }
}

/** Prints in batches, and waits for a slow reader. */
export async function printAll(lines: Iterable<string>): Promise<void> {
  let batch = '';
  for (const line of lines) {
    if (batch.length > 1 << 16) {
      await print(batch.slice(0, -1));
      batch = '';
    }
    batch += `${line}\n`;
  }
  if (batch) await print(batch.slice(0, -1));
}

export function warn(text: string): void {
  process.stderr.write(`wirelens: ${printable(text)}\n`);
}

export function reportProblem(text: string, exitCode = EXIT_PROBLEM): void {
  warn(text);
  process.exitCode = exitCode;
}
